package headway_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mayImport is docs/architecture.md's table: each part of the tree, and the parts that
// it may import besides itself and internal. A package belongs to its longest prefix.
var mayImport = map[string][]string{
	"internal":              {},
	"vehicle":               {},
	"safety/internal/proof": {"vehicle"},
	"safety":                {"vehicle", "safety/internal/proof"},
	"nn":                    {},
	"agent/policy":          {"vehicle", "safety", "nn"},
	"td3":                   {"nn"},
	"sim":                   {"vehicle", "safety"},
	"scenarios":             {"vehicle", "safety", "sim"},
	"agent":                 {"vehicle", "safety", "nn", "agent/policy", "td3", "sim", "scenarios"},
	"viz":                   {"vehicle", "safety", "sim", "scenarios"},
}

func part(pkg string) string {
	for ; ; pkg = pkg[:strings.LastIndex(pkg, "/")] {
		if _, ok := mayImport[pkg]; ok || !strings.Contains(pkg, "/") {
			return pkg
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/headway/headway/"
	listing, err := exec.Command("go", "list", "-tags=viewer", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	require.NoError(t, err)
	checked := 0
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		pkg, inside := strings.CutPrefix(paths[0], module)
		if !inside || part(pkg) == "cmd" || part(pkg) == "examples" || strings.HasSuffix(pkg, "test") { // the last helps tests only
			continue
		}
		allowed, ok := mayImport[part(pkg)]
		require.True(t, ok, "%s has no place in the layout", pkg)
		for _, path := range paths[1:] {
			if other, ours := strings.CutPrefix(path, module); ours {
				checked++
				assert.True(t, slices.Contains(append(allowed, part(pkg), "internal"), part(other)), "%s must not import %s", pkg, other)
			}
		}
	}
	assert.Positive(t, checked)
}
