// Mutate checks that a file's tests notice small slips in it.
//
//	go run ./internal/mutate [-all] [-run TESTS] FILE LIST
//
// Each line of LIST is "old → new", for a slip that a test must notice, or
// "old ≡ new", for one that changes nothing; a line that starts with # gives the
// reason. With -all it also tries every slip of the kinds in [slips], and only the
// listed equivalents may survive. Mutation tools for Go swap operators, but neither
// exchange min and max nor drop a term, which is how a bound goes wrong.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
)

// A mutant replaces the text old, at an offset into the file.
type mutant struct {
	at       int
	old, new string
}

var swaps = map[token.Token]string{
	token.ADD: "-", token.SUB: "+", token.MUL: "/", token.QUO: "*",
	token.LSS: ">=", token.GTR: "<=", token.LEQ: ">", token.GEQ: "<", token.LAND: "||", token.LOR: "&&",
}

// slips returns what a node may be mistaken for: another operator, min for max, one of
// its operands alone, or, for an assignment, nothing at all.
func slips(node ast.Node, text func(ast.Node) string) (others []string) {
	switch n := node.(type) {
	case *ast.BinaryExpr:
		others = []string{text(n.X), text(n.Y)}
		if op, ok := swaps[n.Op]; ok {
			others = append(others, text(n.X)+" "+op+" "+text(n.Y))
		}
	case *ast.UnaryExpr:
		others = []string{text(n.X)}
	case *ast.CallExpr:
		if other, ok := map[string]string{"min": "max", "max": "min"}[text(n.Fun)]; ok {
			others = []string{other + text(n)[len(other):]}
			for i := range n.Args {
				var rest []string
				for j, arg := range n.Args {
					if j != i {
						rest = append(rest, text(arg))
					}
				}
				others = append(others, text(n.Fun)+"("+strings.Join(rest, ", ")+")")
			}
		}
	case *ast.AssignStmt:
		if n.Tok != token.DEFINE {
			others = []string{"_ = 0"}
		}
	}
	return others
}

func mutants(source string) (all []mutant, err error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		return nil, err
	}
	text := func(n ast.Node) string { return source[n.Pos()-1 : n.End()-1] }
	for node := range ast.Preorder(file) {
		for _, other := range slips(node, text) {
			all = append(all, mutant{int(node.Pos()) - 1, text(node), other})
		}
	}
	return all, nil
}

// test runs the tests of a file's package with another source in its place.
func test(path, source, tests string) (output string, passed bool, err error) {
	dir, err := os.MkdirTemp("", "mutant")
	if err != nil {
		return "", false, err
	}
	defer os.RemoveAll(dir)
	changed, overlay := filepath.Join(dir, "mutant.go"), filepath.Join(dir, "overlay.json")
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {path: changed}})
	if err = errors.Join(err, os.WriteFile(changed, []byte(source), 0o600), os.WriteFile(overlay, replace, 0o600)); err != nil {
		return "", false, err
	}
	out, failure := exec.Command("go", "test", "-vet=off", "-overlay", overlay, "-failfast", "-timeout=60s", "-run", tests, "./"+filepath.Dir(path)).CombinedOutput()
	return string(out), failure == nil, nil
}

func run(path, list, tests string, every bool) error {
	bytes, err := os.ReadFile(path)
	lines, listErr := os.ReadFile(list)
	if err = errors.Join(err, listErr); err != nil {
		return err
	}
	source, equivalent := string(bytes), map[[2]string]bool{}
	if output, passed, err := test(path, source, tests); !passed {
		return errors.Join(err, fmt.Errorf("the tests fail with no mutant:\n%s", output))
	}
	var all []mutant
	if every {
		if all, err = mutants(source); err != nil {
			return err
		}
	}
	generated := len(all)
	for line := range strings.Lines(string(lines)) {
		if old, other, ok := strings.Cut(strings.TrimSpace(line), " ≡ "); ok {
			equivalent[[2]string{old, other}] = true
		} else if old, other, ok = strings.Cut(strings.TrimSpace(line), " → "); ok {
			if !strings.Contains(source, old) {
				return fmt.Errorf("%s: %s has no %q", list, path, old)
			}
			all = append(all, mutant{strings.Index(source, old), old, other})
		}
	}

	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	faults, verdicts := make([]error, len(all)), make([]string, len(all))
	for i, m := range all {
		group.Go(func() error {
			output, passed, err := test(path, source[:m.at]+m.new+source[m.at+len(m.old):], tests)
			switch broken := strings.Contains(output, "[build failed]"); {
			case broken && i < generated:
				verdicts[i] = "did not build"
			case passed && equivalent[[2]string{m.old, m.new}]:
				verdicts[i] = "equivalent"
			case passed || broken:
				faults[i] = fmt.Errorf("%s:%d: no test notices: %s → %s", path, 1+strings.Count(source[:m.at], "\n"), m.old, m.new)
			default:
				verdicts[i] = "killed"
			}
			return err
		})
	}
	err = group.Wait()
	counts := strings.Join(verdicts, " ")
	fmt.Printf("%s: %d mutants killed, %d equivalent\n", path, strings.Count(counts, "killed"), strings.Count(counts, "equivalent"))
	return errors.Join(err, errors.Join(faults...))
}

func main() {
	every, tests := flag.Bool("all", false, "try every slip"), flag.String("run", ".", "the tests to run")
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() != 2 {
		log.Fatal("usage: mutate [-all] [-run TESTS] FILE LIST")
	}
	if err := run(flag.Arg(0), flag.Arg(1), *tests, *every); err != nil {
		log.Fatal(err)
	}
}
