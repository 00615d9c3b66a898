package openscenario

import (
	"iter"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

// A fault holds the first error of one scenario. Reading goes on after it, with
// zero values, so that the code follows the format instead of checking each step.
type fault struct{ err error }

// An element is a node, seen with the parameters that its attributes may refer to.
type element struct {
	*node
	*scope
}

func (e element) fail(format string, args ...any) {
	if e.err == nil {
		e.err = e.errorf(format, args...)
	}
}

// refuse fails on an element that could change the motion and is not supported.
func (e element) refuse() { e.fail("%s is not supported", e.name) }

// holds says whether an element of that name lies anywhere within.
func (e element) holds(name string) bool {
	for child := range e.children() {
		if child.name == name || child.holds(name) {
			return true
		}
	}
	return false
}

// children yields the child elements that have one of the names, or all if none is given.
func (e element) children(names ...string) iter.Seq[element] {
	return func(yield func(element) bool) {
		for _, n := range e.nodes {
			if e.err != nil || (names == nil || slices.Contains(names, n.name)) && !yield(element{n, e.scope}) {
				return
			}
		}
	}
}

// optional returns the first child of a name. Without one, the element is of no use.
func (e element) optional(name string) (element, bool) {
	for _, n := range e.nodes {
		if n.name == name {
			return element{n, e.scope}, true
		}
	}
	return element{}, false
}

// within returns the first child of a name, or an empty element.
func (e element) within(name string) element {
	if child, ok := e.optional(name); ok {
		return child
	}
	return element{&node{file: e.file, line: e.line}, e.scope}
}

// child returns the child of a name, which must exist.
func (e element) child(name string) element {
	child, ok := e.optional(name)
	if !ok {
		e.fail("%s lacks its %s", e.name, name)
		return e.within(name)
	}
	return child
}

// choice returns the only child.
func (e element) choice() element {
	if len(e.nodes) != 1 {
		e.fail("%s must hold one element, not %d", e.name, len(e.nodes))
		return e.within("")
	}
	return element{e.nodes[0], e.scope}
}

// only refuses children of other names, so that none is silently left out.
func (e element) only(names ...string) element {
	for child := range e.children() {
		if !slices.Contains(names, child.name) {
			child.fail("%s is not supported in %s, which may hold %s", child.name, e.name, strings.Join(names, ", "))
		}
	}
	return e
}

func (e element) attribute(name string) *attribute {
	for i := range e.attributes {
		if e.attributes[i].name == name {
			return &e.attributes[i]
		}
	}
	return nil
}

func (e element) has(name string) bool { return e.attribute(name) != nil }

// value returns an attribute, which must exist, with parameters and expressions resolved.
func (e element) value(name string) value {
	switch a := e.attribute(name); {
	case e.err != nil:
	case a == nil:
		e.fail("%s lacks the attribute %s", e.name, name)
	case a.expression != nil:
		v, err := a.expression.evaluate(e.parameter)
		if err != nil {
			e.fail("cannot compute %s=%.80q: %w", name, a.text, err)
		}
		return v
	case strings.HasPrefix(a.text, "$"):
		return e.parameter(a.text[1:])
	default:
		return a.value
	}
	return value{}
}

func (e element) text(name string) string { return e.value(name).text }

// A link names a file or directory, relative to the file that holds it.
type link struct{ from, to string }

func (e element) link(name string) link { return link{e.file, e.text(name)} }

func (l link) String() string {
	path := filepath.FromSlash(strings.ReplaceAll(l.to, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(l.from), path)
}

// largest bounds every quantity, so that no sum or product of a few overflows.
const largest = 1e12

func (e element) number(name string) float64 { return e.between(name, -largest, largest) }
func (e element) size(name string) float64   { return e.between(name, 0, largest) }

func (e element) between(name string, lo, hi float64) float64 {
	switch v := e.value(name); {
	case !v.isNumber():
		e.fail("%s of %s is %.40q, which is not a number", name, e.name, v.text)
	case v.number < lo || v.number > hi:
		e.fail("%s of %s must be from %g to %g, not %g", name, e.name, lo, hi, v.number)
	default:
		return v.number
	}
	return 0
}

func (e element) numberOr(name string, otherwise float64) float64 {
	if !e.has(name) {
		return otherwise
	}
	return e.number(name)
}

func (e element) integer(name string) int {
	n := e.number(name)
	if n != math.Trunc(n) {
		e.fail("%s of %s must be a whole number, not %g", name, e.name, n)
	}
	return int(min(max(n, math.MinInt32), math.MaxInt32))
}

func (e element) boolean(name string) bool {
	v := e.value(name)
	if v.number != 0 && v.number != 1 {
		e.fail("%s of %s must be true or false, not %.40q", name, e.name, v.text)
	}
	return v.number == 1
}

// oneOf returns an attribute that must be among the words.
func (e element) oneOf(name string, words ...string) string {
	word := e.text(name)
	if !slices.Contains(words, word) {
		e.fail("%s=%.40q is not supported in %s; expected %s", name, word, e.name, strings.Join(words, ", "))
		return words[0]
	}
	return word
}

// option is [element.oneOf] for an attribute whose default is the first word.
func (e element) option(name string, words ...string) string {
	if !e.has(name) {
		return words[0]
	}
	return e.oneOf(name, words...)
}
