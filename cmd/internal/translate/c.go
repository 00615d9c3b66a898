package translate

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Prelude is what a file of functions needs before it.
const Prelude = `#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined __FAST_MATH__ || defined _M_FP_FAST || __FINITE_MATH_ONLY__
#error "this relies on infinities and NaN: build it without -ffast-math or -ffinite-math-only"
#endif

// As in Go, a NaN in either argument is the result.
static inline double min(double a, double b) { return a != a ? a : a < b ? a : b; }
static inline double max(double a, double b) { return a != a ? a : a > b ? a : b; }
static inline int64_t min_int(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t max_int(int64_t a, int64_t b) { return a > b ? a : b; }
`

// C writes the C of a source: files of static functions, and one header with their types.
//
// An array becomes a struct with one field, at, so that it is a value as in Go.
type C struct {
	*Source
	prefix, home string
	header       strings.Builder
	names        map[types.Object]string
	taken        map[string]bool
}

// NewC returns a translator. The names in its header begin with the prefix and,
// but for those of the home package, with their package's name.
func NewC(s *Source, prefix, home string) *C {
	return &C{Source: s, prefix: prefix, home: home, names: map[types.Object]string{}, taken: map[string]bool{}}
}

// Types returns the types that translations have used since it was last called.
func (c *C) Types() string {
	defer c.header.Reset()
	return c.header.String()
}

// Declare is [C.Types], once the named types, such as "safety.State", have been used.
func (c *C) Declare(names ...string) (_ string, err error) {
	defer catch(&err)
	for _, name := range names {
		o := c.find(name)
		c.typeName(o.Pos(), o.Type())
	}
	return c.Types(), nil
}

// reserved are the words of C and C++, and of the library, that a Go name could be.
var reserved = append(strings.Fields(`auto bool catch char class delete do double enum explicit extern false float friend inline int
	long max min namespace new not operator or private protected public register restrict short signed sizeof static template this
	throw true try typedef union unsigned using virtual void volatile while INFINITY NAN`), slices.Collect(maps.Values(mathFunctions))...)

var wordEnd = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// Snake returns a Go name as C spells it: TimeGap is time_gap.
func Snake(name string) string { return strings.ToLower(wordEnd.ReplaceAllString(name, "${1}_$2")) }

// unique adds underscores to a name until it is free.
func unique(name string, taken func(string) bool) string {
	for taken(name) || slices.Contains(reserved, name) {
		name += "_"
	}
	return name
}

// global gives an object a name that no other in the program has.
func (c *C) global(o types.Object, name string) string {
	name = unique(name, func(n string) bool { return c.taken[n] })
	c.names[o], c.taken[name] = name, true
	return name
}

func (c *C) qualified(o types.Object) string {
	if o.Pkg().Name() == c.home {
		return c.prefix + Snake(o.Name())
	}
	return c.prefix + o.Pkg().Name() + "_" + Snake(o.Name())
}

// declare returns the declaration of a name, less its semicolon.
func (c *C) declare(at token.Pos, t types.Type, name string) string {
	return strings.ReplaceAll(c.typeName(at, t)+" "+name, "* ", "*")
}

// typeName returns a type's name, and adds it to the header on its first use.
func (c *C) typeName(at token.Pos, t types.Type) string {
	switch t := types.Unalias(types.Default(t)).(type) {
	case *types.Basic:
		names := map[types.BasicKind]string{types.Float64: "double", types.Float32: "float", types.Int: "int64_t", types.Uint8: "uint8_t", types.Bool: "bool"}
		if name, ok := names[t.Kind()]; ok {
			return name
		}
	case *types.Pointer:
		return c.typeName(at, t.Elem()) + " *"
	case *types.Array:
		element := c.typeName(at, t.Elem())
		name := fmt.Sprintf("%s%s_x%d", c.prefix, strings.TrimPrefix(strings.ReplaceAll(element, " *", "_pointer"), c.prefix), t.Len())
		if !c.taken[name] {
			c.taken[name] = true
			fmt.Fprintf(&c.header, "\ntypedef struct { %s at[%d]; } %s;\n", element, t.Len(), name)
		}
		return name
	case *types.Named:
		if _, ok := c.decls[t.Obj()]; ok && t.TypeArgs() == nil {
			return c.named(t)
		}
	}
	c.refuse(at, "the type "+t.String())
	return ""
}

func (c *C) named(t *types.Named) string {
	o := t.Obj()
	if name, ok := c.names[o]; ok {
		return name
	}
	name := c.global(o, c.qualified(o))
	var definition string
	if s, ok := t.Underlying().(*types.Struct); ok {
		definition = "struct {\n" + indent(cmp.Or(c.fields(s), "char unused;\n")) + "}"
	} else if members := enumeration(t); members != nil {
		definition = "enum {\n" + indent(c.members(members)) + "}"
	} else {
		definition = c.typeName(o.Pos(), t.Underlying())
	}
	c.header.WriteString("\n" + c.commented(o, "typedef "+definition+" "+name+";"))
	return name
}

func (c *C) fields(s *types.Struct) (text string) {
	var names []string
	for f := range s.Fields() {
		if f.Name() != "_" {
			c.names[f] = unique(Snake(f.Name()), func(n string) bool { return slices.Contains(names, n) })
			names = append(names, c.names[f])
			text += c.commented(f, c.declare(f.Pos(), f.Type(), c.names[f])+";")
		}
	}
	return text
}

// enumeration returns the constants of an integer or string type, in the source's order.
func enumeration(t types.Type) (members []*types.Const) {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || !is(t, types.IsInteger|types.IsString) {
		return nil
	}
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if k, ok := scope.Lookup(name).(*types.Const); ok && types.Identical(k.Type(), t) {
			members = append(members, k)
		}
	}
	slices.SortFunc(members, func(a, b *types.Const) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return members
}

func (c *C) members(members []*types.Const) (text string) {
	for i, k := range members {
		value := k.Val().String()
		if k.Val().Kind() == constant.String {
			value = strconv.Itoa(i + 1) // 0 is the empty string
		}
		text += c.commented(k, c.global(k, strings.ToUpper(c.qualified(k)))+" = "+value+",")
	}
	return text
}

// commented returns the line that declares an object, with the object's comments.
func (c *C) commented(o types.Object, line string) string {
	var above, beside *ast.CommentGroup
	switch n := c.decls[o].(type) {
	case *ast.FuncDecl:
		above = n.Doc
	case *ast.TypeSpec:
		above, beside = n.Doc, n.Comment
	case *ast.ValueSpec:
		if beside = n.Comment; n.Names[0].Pos() == o.Pos() {
			above = n.Doc
		}
	case *ast.Field:
		if beside = n.Comment; n.Names[0].Pos() == o.Pos() {
			above = n.Doc
		}
	}
	if beside != nil {
		return comment(above) + line + " " + comment(beside)
	}
	return comment(above) + line + "\n"
}

func comment(g *ast.CommentGroup) (text string) {
	for line := range strings.Lines(g.Text()) {
		text += strings.TrimSpace("// "+line) + "\n"
	}
	return text
}

func indent(text string) (indented string) {
	for line := range strings.Lines(text) {
		if line != "\n" {
			line = "    " + line
		}
		indented += line
	}
	return indented
}
