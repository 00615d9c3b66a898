package openscenario

import (
	"math"
	"slices"
	"strings"
)

// maxChain bounds the parameters that wait for one another.
const maxChain = 100

// A scope holds the parameters that one element declares.
type scope struct {
	*fault
	outer      *scope
	parameters map[string]*parameter
	resolving  []string // the chain of parameters being computed
}

func newScope() *scope { return &scope{fault: &fault{}} }

// A parameter is computed when first needed, so that declarations may come in any order.
type parameter struct {
	value
	declaration element
	known       bool
}

// An assignment replaces a parameter's declared value.
type assignment struct {
	name  string
	value value
	place *node
}

// assignments reads the ParameterAssignment children.
func (e element) assignments() (list []assignment) {
	for a := range e.only("ParameterAssignment").children() {
		list = append(list, assignment{a.parameterName("parameterRef"), a.value("value"), a.node})
	}
	return list
}

// parameterName returns an attribute that names a parameter. Files of version 1.0 put "$" before it.
func (e element) parameterName(name string) string {
	if a := e.attribute(name); a != nil {
		return strings.TrimPrefix(a.text, "$")
	}
	return e.text(name)
}

func (e element) sameValue(other element) bool {
	a, b := e.attribute("value"), other.attribute("value")
	return a != nil && b != nil && a.text == b.text
}

// declare returns the element in the scope of its own ParameterDeclarations.
func (e element) declare(assigned []assignment) element {
	if _, ok := e.optional("ParameterDeclarations"); !ok && assigned == nil {
		return e
	}
	declarations := e.within("ParameterDeclarations")
	inner := &scope{fault: e.fault, outer: e.scope, parameters: make(map[string]*parameter, len(declarations.nodes))}
	declarations.scope = inner
	for d := range declarations.only("ParameterDeclaration").children() {
		name := d.parameterName("name")
		if p := inner.parameters[name]; p != nil && !p.declaration.sameValue(d) {
			d.fail("the parameter %s is declared twice, with different values", name)
		}
		inner.parameters[name] = &parameter{declaration: d}
	}
	for _, a := range assigned {
		if p := inner.parameters[a.name]; p != nil {
			p.value, p.known = a.value, true
		} else {
			element{a.place, inner}.fail("%s:%d declares no parameter %s%s", e.file, e.line, a.name, suggestion(a.name, inner.parameters))
		}
	}

	// Constraints first: a combination that breaks them may leave other values undefined.
	for d := range declarations.children() {
		if _, ok := d.optional("ConstraintGroup"); ok {
			d.checkConstraints()
		}
	}
	for d := range declarations.children() {
		name := d.parameterName("name")
		d.checkType("parameterType", name, d.parameter(name))
	}
	return element{e.node, inner}
}

// find returns the nearest parameter of a name, computed.
func (e element) find(name string) *parameter {
	for s := e.scope; s != nil; s = s.outer {
		p := s.parameters[name]
		switch first := slices.Index(s.resolving, name); {
		case p == nil:
		case p.known:
			return p
		case first >= 0 && first == len(s.resolving)-1 && s.outer.declares(name): // it is defined by its namesake outside
		case first >= 0:
			p.declaration.fail("parameters refer to each other in a cycle: $%s → $%s", strings.Join(s.resolving[first:], " → $"), name)
			return p
		case len(s.resolving) == maxChain:
			p.declaration.fail("more than %d parameters each refer to a later one", maxChain)
			return p
		default:
			s.resolving = append(s.resolving, name)
			p.value, p.known = p.declaration.value("value"), true
			s.resolving = s.resolving[:len(s.resolving)-1]
			return p
		}
	}
	e.fail("no parameter %s is declared%s", name, suggestion(name, e.parameters))
	return &parameter{}
}

func (e element) parameter(name string) value { return e.find(name).value }

func (s *scope) declares(name string) bool {
	return s != nil && (s.parameters[name] != nil || s.outer.declares(name))
}

// checkType fails unless the value has the type that an attribute names.
func (e element) checkType(attribute, name string, v value) {
	whole := v.number == math.Trunc(v.number)
	kind := e.oneOf(attribute, "string", "dateTime", "double", "boolean", "int", "integer", "unsignedInt", "unsignedShort")
	fits := true
	switch kind {
	case "double":
		fits = v.isNumber()
	case "boolean":
		fits = v.number == 0 || v.number == 1
	case "int", "integer":
		fits = whole
	case "unsignedInt", "unsignedShort":
		fits = whole && v.number >= 0
	}
	if !fits {
		e.fail("%s has the type %s, which %.40q does not fit", name, kind, v.text)
	}
}

// checkConstraints requires a parameter to meet every constraint of at least one group.
func (e element) checkConstraints() {
	name := e.parameterName("name")
	v := e.parameter(name)
	e.checkType("parameterType", name, v)
	for group := range e.children("ConstraintGroup") {
		met := true
		for c := range group.only("ValueConstraint").children() {
			met = c.rule().relates(v, c.value("value")) && met
		}
		if met {
			return
		}
	}
	e.fail("%s is %.40s, which %w", name, v.text, ErrConstraint)
}

// A rule is the set of orders between two values that satisfy a comparison.
type rule struct{ less, equal, greater bool }

func (e element) rule() rule {
	name := e.oneOf("rule", "equalTo", "notEqualTo", "lessThan", "lessOrEqual", "greaterThan", "greaterOrEqual")
	return rule{
		less:    name == "notEqualTo" || strings.HasPrefix(name, "less"),
		equal:   name == "equalTo" || strings.HasSuffix(name, "OrEqual"),
		greater: name == "notEqualTo" || strings.HasPrefix(name, "greater"),
	}
}

// rounding is the difference below which two quantities count as equal.
const rounding = 1e-9

// holds compares two numbers. Nothing holds of NaN.
func (r rule) holds(a, b float64) bool {
	if math.Abs(a-b) <= rounding {
		return r.equal
	}
	return r.less && a < b || r.greater && a > b
}

func (r rule) relates(a, b value) bool {
	if a.isNumber() && b.isNumber() {
		return r.holds(a.number, b.number)
	}
	return r.holds(float64(strings.Compare(a.text, b.text)), 0)
}
