package scenarios

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/headway/headway/internal/yamlfile"
)

// Limits of one file's matrix.
const (
	maxCases      = 1_000_000
	maxParameters = 100
)

// A matrix is the parameters of a scenario file. Its first axis varies slowest.
type matrix struct {
	axes     []axis
	size     int
	names    []string           // of the parameters, axis by axis
	formulas map[string]formula // by the text that the file has
}

// An axis is one key of a matrix: one parameter, or several that vary together.
type axis struct {
	node   yamlfile.Node
	names  []string
	size   int
	values func(i int) []string // as written, one for each name
}

func newMatrix(root yamlfile.Node) (*matrix, error) {
	m := &matrix{size: 1}
	node, found := root.Find("matrix")
	if !found {
		return m, m.compile(root)
	}
	entries, err := node.Entries()
	if err != nil {
		return nil, err
	}
	size := 1.0
	for _, e := range entries {
		a, err := newAxis(e)
		if err != nil {
			return nil, err
		}
		for _, name := range a.names {
			if slices.Contains(m.names, name) {
				return nil, a.node.Errorf("the matrix has two parameters called %q", name)
			}
			m.names = append(m.names, name)
		}
		if len(m.names) > maxParameters {
			return nil, a.node.Errorf("the matrix has more than %d parameters", maxParameters)
		}
		m.axes, size = append(m.axes, a), size*float64(a.size)
	}
	if size > maxCases {
		return nil, tooLarge(node, size)
	}
	m.size = int(size)
	return m, m.compile(root)
}

func tooLarge(node yamlfile.Node, cases float64) error {
	return node.Errorf("the matrix is too large to run: it makes %.15g cases, and the limit is %d", cases, maxCases)
}

func newAxis(e yamlfile.Entry) (axis, error) {
	a := axis{node: e.Value, names: []string{e.Key}}
	if e.Value.IsMapping() {
		return a, a.readRange()
	}
	items := []yamlfile.Node{e.Value} // a constant
	if e.Value.IsList() {
		items, _ = e.Value.Items()
	}
	if len(items) == 0 {
		return a, e.Value.Errorf("parameter %q has no values", e.Key)
	}
	rows := make([][]string, len(items))
	a.size, a.values = len(rows), func(i int) []string { return rows[i] }
	if items[0].IsMapping() {
		return a, a.readRows(items, rows)
	}
	for i, item := range items {
		rows[i] = make([]string, 1)
		if err := item.Decode(&rows[i][0]); err != nil {
			return a, err
		}
		rows[i][0] = evaluated(rows[i][0])
	}
	return a, nil
}

// readRows fills rows from mappings that all have the keys of the first.
func (a *axis) readRows(items []yamlfile.Node, rows [][]string) error {
	a.names = nil
	for i, item := range items {
		entries, err := item.Entries()
		if err != nil {
			return err
		}
		if len(entries) > maxParameters {
			return item.Errorf("the matrix has more than %d parameters", maxParameters)
		}
		rows[i] = make([]string, len(entries))
		for _, e := range entries {
			if i == 0 {
				a.names = append(a.names, e.Key)
			}
			k := slices.Index(a.names, e.Key)
			if k < 0 || len(entries) != len(rows[0]) {
				return item.Errorf("each row needs the keys of the first: %s", strings.Join(a.names, ", "))
			}
			if err := e.Value.Decode(&rows[i][k]); err != nil {
				return err
			}
			rows[i][k] = evaluated(rows[i][k])
		}
		if len(entries) == 0 {
			return item.Errorf("the row is empty")
		}
	}
	return nil
}

// steps is a range of values, both ends included.
type steps struct {
	From quantity `yaml:"from" jsonschema:"required"`
	To   quantity `yaml:"to" jsonschema:"required"`
	Step quantity `yaml:"step" jsonschema:"required"`
}

func (a *axis) readRange() error {
	var r steps
	if err := a.node.Decode(&r); err != nil {
		return err
	}
	if r.To.unit != r.From.unit || r.Step.unit != r.From.unit {
		return a.node.Errorf("from, to and step need the same unit")
	}
	const slack = 1e-9 // of a step, so that rounding does not lose the last value
	size := math.Floor((r.To.number-r.From.number)/r.Step.number+slack) + 1
	switch {
	case r.Step.number == 0 || size < 1:
		return a.node.Errorf("a step of %v does not lead from %v to %v", r.Step.number, r.From.number, r.To.number)
	case size > maxCases:
		return tooLarge(a.node, size)
	}
	a.size = int(size)
	a.values = func(i int) []string {
		value := math.Round((r.From.number+float64(i)*r.Step.number)*1e9) / 1e9 // 0.3, not 0.30000000000000004
		return []string{strings.TrimSpace(strconv.FormatFloat(value, 'f', -1, 64) + " " + r.From.name)}
	}
	return nil
}

// samples returns cases that use, between them, both ends of each axis and every
// value of a short one.
func (m *matrix) samples() []int {
	const short = 100
	cases, stride := []int{0}, m.size
	for _, a := range m.axes {
		stride /= a.size
		for i := max(1, a.size-short); i < a.size; i++ {
			cases = append(cases, i*stride)
		}
	}
	return cases
}

// A point is one combination of a matrix's values.
type point struct {
	*matrix
	values []string // one for each name
}

func (m *matrix) at(i int) point {
	p, stride := point{matrix: m}, m.size
	for _, a := range m.axes {
		stride /= a.size
		p.values = append(p.values, a.values(i/stride%a.size)...)
	}
	return p
}

// expand returns a value of the file as it is at this point.
func (p point) expand(text string) string {
	if f, ok := p.formulas[text]; ok {
		return f(p.values)
	}
	return text
}

// name fills the parameters into a scenario's name, and appends those that vary
// and that it does not mention.
func (p point) name(template string) string {
	if len(p.axes) == 0 {
		return template
	}
	var mentioned []string
	name := os.Expand(template, func(word string) string {
		if i := slices.Index(p.names, word); i >= 0 {
			mentioned = append(mentioned, word)
			return p.values[i]
		}
		return "$" + word
	})
	if label := p.label(mentioned); label != "" {
		return name + " (" + label + ")"
	}
	return name
}

// label lists the values of the axes that vary, but for those of which a
// parameter is mentioned already.
func (p point) label(mentioned []string) string {
	var parts []string
	values := p.values
	for _, a := range p.axes {
		if a.size > 1 && !slices.ContainsFunc(a.names, func(name string) bool { return slices.Contains(mentioned, name) }) {
			for i, name := range a.names {
				parts = append(parts, name+"="+values[i])
			}
		}
		values = values[len(a.names):]
	}
	return strings.Join(parts, ", ")
}
