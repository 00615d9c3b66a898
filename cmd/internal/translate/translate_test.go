package translate

import (
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/cmd/internal/translate/testdata/sample"
)

var numbers = []float64{-2.5, -1, 0, 0.25, 0.75, 1, 3, 9, math.Inf(1), math.NaN()}

func samples() *Source { return NewSource("m", os.DirFS("testdata")) }

func requireSame(t *testing.T, name string, x, y, got float64) {
	t.Helper()
	want := sample.All[name].Run(x, y)
	require.True(t, got == want || math.Abs(got-want) < 1e-12 || math.IsNaN(got) && math.IsNaN(want), "%s(%v, %v) is %v, not %v", name, x, y, got, want)
}

func TestCComputesWhatGoDoes(t *testing.T) {
	if _, err := exec.LookPath("gcc"); err != nil {
		t.Skip("needs gcc")
	}
	names, roots, calls := slices.Sorted(maps.Keys(sample.All)), []string(nil), ""
	for _, name := range names {
		roots = append(roots, "sample."+name)
		for _, x := range numbers {
			for _, y := range numbers {
				calls += fmt.Sprintf("printf(\"%%.17g \", sample_%s(%s, %s));\n", Snake(name), Float(x, 64), Float(y, 64))
			}
		}
	}
	c := NewC(samples(), "t_", "sample")
	functions, err := c.Functions(roots...)
	require.NoError(t, err)
	assert.Contains(t, functions, "x * HALF + y * THIRD", "names are kept")
	assert.Contains(t, functions, "n += 1; // the range was fixed", "and comments")

	program := filepath.Join(t.TempDir(), "sample.exe")
	gcc := exec.Command("gcc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-o", program, "-xc", "-", "-lm")
	gcc.Stdin = strings.NewReader("#include <stdio.h>\n" + Prelude + c.Types() + functions + "int main(void) {" + calls + "}\n")
	out, err := gcc.CombinedOutput()
	require.NoError(t, err, "%s\n%s", out, functions)
	out, err = exec.Command(program).Output()
	require.NoError(t, err)

	answers, n := strings.Fields(strings.ReplaceAll(string(out), "-nan", "nan")), len(numbers)
	require.Len(t, answers, len(names)*n*n)
	for i, answer := range answers {
		got, err := strconv.ParseFloat(answer, 64)
		require.NoError(t, err)
		requireSame(t, names[i/n/n], numbers[i/n%n], numbers[i%n], got)
	}
}

// evaluate returns a node's value, given those of the inputs.
func evaluate(n *Node, known map[*Node]*Node) *Node {
	if n.Constant() {
		return n
	}
	if known[n] == nil {
		args := make([]*Node, len(n.Args))
		for i, arg := range n.Args {
			args[i] = evaluate(arg, known)
		}
		switch n.Op {
		case "Where":
			known[n] = args[2-int(args[0].Number)]
		case "And":
			known[n] = truth(args[0] == yes && args[1] == yes)
		case "Or":
			known[n] = truth(args[0] == yes || args[1] == yes)
		case "Not":
			known[n] = truth(args[0] == no)
		default:
			known[n] = Apply(n.Op, args...)
		}
	}
	return known[n]
}

func TestGraphsComputeWhatGoDoes(t *testing.T) {
	for name, function := range sample.All {
		a, b := &Node{Input: "x"}, &Node{Input: "y"}
		results, err := samples().Trace("sample."+name, &Value{Node: a}, &Value{Node: b})
		if !function.Graph {
			assert.ErrorContains(t, err, "sample/sample.go:", name)
			continue
		}
		require.NoError(t, err)
		for _, x := range numbers {
			for _, y := range numbers {
				requireSame(t, name, x, y, evaluate(results[0].Node, map[*Node]*Node{a: {Number: x}, b: {Number: y}}).Number)
			}
		}
	}
}

func TestWhatIsOutsideTheSubsetIsRefusedWithItsLine(t *testing.T) {
	const declarations = `package p; import ("fmt"; "math"); var global int; type T struct{ n int }; func g[A any](a A) {}; func (t *T) next() int { t.n++; return t.n }`
	for code, want := range map[string]string{
		"var s []int; _ = s":                      "the type []int",
		"var n int32; n++":                        "the type int32",
		"m := map[int]int{}; _ = m":               "the type map[int]int",
		"h := func() {}; h()":                     "(func() literal)",
		"global++":                                "global, which is neither local nor constant",
		"fmt.Println()":                           "this call of fmt.Println",
		"_ = math.Sin(1)":                         "this call of math.Sin",
		"g(1)":                                    "this call of g",
		"defer t.next()":                          "this statement",
		"for { switch { default: break } }":       "this statement",
		"_ = *t == T{}":                           "== on m/p.T",
		"var a [2]int; a[t.next()] = t.next()":    "a call with effects beside another",
		"for i := range 3 { i++ }":                "a change to the index of a range",
		"var a [2]int; t.n, a[t.n] = 1, 2; _ = a": "an index that the same assignment changes",
	} {
		files := fstest.MapFS{"p/p.go": {Data: []byte(declarations + "\nfunc F(t *T) {\n" + code + "\n}")}}
		_, err := NewC(NewSource("m", files), "t_", "p").Functions("p.F")
		assert.ErrorContains(t, err, "p/p.go:3:", code)
		assert.ErrorContains(t, err, want, code)
	}
}
