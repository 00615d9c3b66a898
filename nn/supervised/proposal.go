package supervised

import "github.com/headway/headway/nn/guard"

// A proposal is a raw output that a guard corrects into one of its own outputs.
type proposal struct{ raw, output int }

// findProposals lists those of a guard whose z and y start at the given indices.
// A guard of the user's own is taken to have its proposal first, as CAffNet does.
func findProposals(g guard.Guard, raw, output int) (found []proposal) {
	switch g := g.(type) {
	case guard.Polytope, *guard.Polytope, guard.Sector, *guard.Sector: // these parametrise their sets
	case *guard.Product:
		return findProposals(*g, raw, output)
	case guard.Product:
		for _, part := range g {
			found = append(found, findProposals(part, raw, output)...)
			raw, output = raw+part.Dims().In, output+part.Dims().Out
		}
	default:
		for j := 0; j < g.Dims().Out && g.Dims().Out <= g.Dims().In; j++ {
			found = append(found, proposal{raw + j, output + j})
		}
	}
	return found
}
