package scenarios

import (
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/file"

	"github.com/headway/headway/internal/spelling"
	"github.com/headway/headway/internal/yamlfile"
)

// A formula is a value of a file that must be worked out. It is given the values
// of the matrix's parameters, as written.
type formula func(values []string) string

var (
	loneParameter = regexp.MustCompile(`^\$(\w+|\{\w+\})$`)
	withUnit      = regexp.MustCompile(`[\d.]+ *(%|[a-df-z][a-z]*(/[sh](\^?[23²³])?)?)`)
	hasOperator   = regexp.MustCompile(`[+*^(]|.[-/] *[\d.]`)
	// arithmetic is what may be left of a formula once parameters and units are gone.
	arithmetic = regexp.MustCompile(`^([\d\s+*/^(),e-]|\.\d|p\[\d+\]|min|max|abs)*$`)
)

// compile finds the formulas of a file, and checks that they use each parameter.
func (m *matrix) compile(root yamlfile.Node) error {
	m.formulas = map[string]formula{}
	used := map[string]bool{}
	entries, err := root.Entries()
	for _, e := range entries {
		switch strings.ToLower(e.Key) {
		case "matrix", "description":
		case "name":
			os.Expand(e.Value.Text(), func(name string) string { used[name] = true; return "" })
		default:
			err = errors.Join(err, m.compileAll(e.Value, used))
		}
		if err != nil {
			return err
		}
	}
	for _, a := range m.axes {
		for _, name := range a.names {
			if !used[name] {
				return a.node.Errorf("parameter %q is never used; name it with letters, digits and _, and write $ and that name where its value goes", name)
			}
		}
	}
	return err
}

func (m *matrix) compileAll(node yamlfile.Node, used map[string]bool) error {
	inside, _ := node.Items() // faults of layout are for the decoder to report
	entries, _ := node.Entries()
	for _, e := range entries {
		// The name of a car is text, though it may be a parameter's value.
		if key := strings.ToLower(e.Key); key != "name" && key != "car" || strings.Contains(e.Value.Text(), "$") {
			inside = append(inside, e.Value)
		}
	}
	for _, inner := range inside {
		if err := m.compileAll(inner, used); err != nil {
			return err
		}
	}
	if text := node.Text(); m.isFormula(text) && m.formulas[text] == nil {
		f, err := m.newFormula(text, used)
		if err != nil {
			return node.Errorf("in %.80q: %w", text, err)
		}
		m.formulas[text] = f
	}
	return nil
}

// isFormula says whether a value uses a parameter, or is arithmetic and no plain quantity.
func (m *matrix) isFormula(text string) bool {
	if strings.Contains(text, "$") {
		return len(m.axes) > 0
	}
	return strings.ContainsAny(text, "+-*/^(") && math.IsNaN(inSI(text)) && hasOperator.MatchString(text)
}

// evaluated returns the result of a parameter's value that is a formula, and any other as it is.
func evaluated(text string) string {
	if m := new(matrix); m.isFormula(text) {
		if f, err := m.newFormula(text, nil); err == nil {
			return f(nil)
		}
	}
	return text
}

// newFormula compiles "$speed", which keeps the value's unit, or arithmetic such
// as "4 + 1.5 * ($speed - 10 km/h)", which is in SI.
func (m *matrix) newFormula(text string, used map[string]bool) (formula, error) {
	var needs []int
	var err error
	code := os.Expand(text, func(name string) string {
		i := slices.Index(m.names, name)
		if i < 0 {
			err = fmt.Errorf("the matrix has no parameter %q%s", name, spelling.Hint(name, m.names))
		}
		used[name], needs = true, append(needs, i)
		return fmt.Sprintf("p[%d]", len(needs)-1)
	})
	if err != nil {
		return nil, err
	}
	if loneParameter.MatchString(text) {
		return func(values []string) string { return values[needs[0]] }, nil
	}

	code = withUnit.ReplaceAllStringFunc(code, func(quantity string) string { return formatNumber(inSI(quantity)) })
	if !arithmetic.MatchString(code) {
		return nil, errors.New("a formula may hold only parameters, numbers with known units, + - * / ^, brackets, min, max and abs")
	}
	program, err := expr.Compile(code, expr.Env(operands{}), expr.AsFloat64())
	if e, ok := errors.AsType[*file.Error](err); ok {
		err = errors.New(e.Message) // without the picture of code that the user never wrote
	}
	return func(values []string) string {
		in := operands{P: make([]float64, len(needs))}
		for k, i := range needs {
			in.P[k] = inSI(values[i])
		}
		out, err := expr.Run(program, in)
		if err != nil {
			return "NaN"
		}
		return formatNumber(out.(float64))
	}, err
}

// operands are the values that one formula needs.
type operands struct {
	P []float64 `expr:"p"`
}

// inSI returns the value of a quantity of any kind, or NaN if it is none.
func inSI(text string) float64 {
	q, err := parseQuantity(text, "")
	if err != nil {
		return math.NaN()
	}
	return q.si()
}

func formatNumber(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }
