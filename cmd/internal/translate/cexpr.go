package translate

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

func (f *cFunction) expr(e ast.Expr) string {
	if name, ok := f.held[e]; ok {
		return name
	}
	if first := f.hold(operands(e)); first != "" {
		return "(" + first + f.plain(e) + ")"
	}
	return f.plain(e)
}

func (f *cFunction) plain(expr ast.Expr) string {
	if tv := f.info.Types[expr]; tv.Value != nil && !f.spelledOut(expr) {
		return f.literal(expr.Pos(), tv.Type, tv.Value)
	}
	switch e := expr.(type) {
	case *ast.ParenExpr:
		return "(" + f.expr(e.X) + ")"
	case *ast.Ident:
		return f.identifier(e)
	case *ast.SelectorExpr:
		selection := f.info.Selections[e]
		if selection == nil {
			return f.identifier(e.Sel)
		}
		if selection.Kind() == types.FieldVal {
			text, _ := f.descend(e.X, selection.Index())
			return text
		}
	case *ast.IndexExpr:
		f.typeName(e.Pos(), f.info.TypeOf(e.X))
		return member(f.expr(e.X), f.info.TypeOf(e.X), "at") + "[" + f.expr(e.Index) + "]"
	case *ast.StarExpr:
		return "*" + f.expr(e.X)
	case *ast.UnaryExpr:
		if e.Op != token.XOR && e.Op != token.ARROW {
			return f.narrowed(e, e.Op.String()+f.expr(e.X))
		}
	case *ast.BinaryExpr:
		return f.binary(e)
	case *ast.CompositeLit:
		return "(" + f.typeName(e.Pos(), f.info.TypeOf(e)) + ")" + f.composite(e)
	case *ast.CallExpr:
		return f.call(e)
	}
	f.refuse(expr.Pos(), types.ExprString(expr))
	return ""
}

// spelledOut says whether a constant expression keeps its names in C, as it does
// unless C would give it another value or type than Go does.
func (f *cFunction) spelledOut(expr ast.Expr) bool {
	t, named := f.info.TypeOf(expr), false
	for node := range ast.Preorder(expr) {
		switch e := node.(type) {
		case *ast.CallExpr:
			if f.object(e.Fun) != types.Universe.Lookup("float64") {
				return false
			}
		case *ast.BinaryExpr:
			if e.Op == token.SHL {
				return false
			}
		case *ast.Ident:
			if k, ok := f.info.Uses[e].(*types.Const); ok {
				if k.Pkg() == nil || k.Pkg().Path() == "math" || is(t, types.IsInteger) && !is(k.Type(), types.IsInteger) {
					return false
				}
				named = true
			}
		}
	}
	return named && t.Underlying() != types.Typ[types.Float32]
}

func (f *cFunction) identifier(name *ast.Ident) string {
	o := f.info.ObjectOf(name)
	switch k, isConstant := o.(*types.Const); {
	case o == types.Universe.Lookup("nil"):
		return "NULL"
	case o != nil && o.Pkg() != nil && o.Parent() != o.Pkg().Scope():
		f.used[o] = true
		return f.local(o)
	case !isConstant:
		f.refuse(name.Pos(), name.Name+", which is neither local nor constant,")
	case enumeration(k.Type()) != nil:
		f.typeName(name.Pos(), k.Type())
	default:
		if f.constants[k] = true; f.names[k] == "" {
			f.global(k, strings.ToUpper(Snake(k.Name())))
		}
	}
	return f.names[o]
}

// target returns the left side of an assignment, and notes whether the caller can see it.
func (f *cFunction) target(e ast.Expr) string {
	if slices.Contains(f.counters, f.object(e)) {
		f.refuse(e.Pos(), "a change to the index of a range")
	}
	text := f.expr(e)
	f.writes = f.writes || indirect(text)
	return text
}

// indirect says whether the C for a place goes through a pointer, and so may lie outside the function.
func indirect(place string) bool {
	return strings.Contains(place, "->") || strings.HasPrefix(strings.TrimLeft(place, "&("), "*")
}

func member(text string, of types.Type, name string) string {
	if _, isPointer := pointee(of); isPointer {
		return text + "->" + name
	}
	return text + "." + name
}

// descend follows a path of fields, embedded ones included.
func (f *cFunction) descend(from ast.Expr, path []int) (string, types.Type) {
	text, t := f.expr(from), f.info.TypeOf(from)
	for _, i := range path {
		f.typeName(from.Pos(), t)
		parent, _ := pointee(t)
		field := parent.Underlying().(*types.Struct).Field(i)
		text, t = member(text, t, f.names[field]), field.Type()
	}
	return text, t
}

func (f *cFunction) binary(e *ast.BinaryExpr) string {
	t := f.info.TypeOf(e.X)
	_, isPointer := pointee(t)
	if e.Op == token.AND_NOT || !isPointer && !is(t, types.IsConstType) || is(t, types.IsString) && e.Op != token.EQL && e.Op != token.NEQ {
		f.refuse(e.OpPos, e.Op.String()+" on "+t.String())
	}
	return f.narrowed(e, f.operand(e.X, e.Op)+" "+e.Op.String()+f.gap(e.OpPos, e.Y.Pos())+f.operand(e.Y, e.Op))
}

// operand adds parentheses where C ranks two operators otherwise than Go, or its compilers ask for them.
func (f *cFunction) operand(e ast.Expr, outer token.Token) string {
	rank := func(op token.Token) int {
		switch op {
		case token.LAND, token.LOR:
			return 1
		case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
			return 2
		case token.ADD, token.SUB, token.MUL, token.QUO, token.REM:
			return 3
		}
		return 0
	}
	inner, ok := e.(*ast.BinaryExpr)
	if !ok || rank(outer) > 0 && rank(inner.Op) > rank(outer) || rank(outer) == 3 && rank(inner.Op) == 3 || inner.Op == outer && rank(outer) == 1 {
		return f.expr(e)
	}
	return "(" + f.expr(e) + ")"
}

// narrowed wraps arithmetic on a uint8, which C would do in an int.
func (f *cFunction) narrowed(e ast.Expr, text string) string {
	if f.info.TypeOf(e).Underlying() == types.Typ[types.Uint8] {
		return "(uint8_t)(" + text + ")"
	}
	return text
}

// gap keeps the source's line break between two positions.
func (f *cFunction) gap(from, to token.Pos) string {
	if f.line(to) > f.line(from) {
		return "\n    "
	}
	return " "
}

func (f *cFunction) composite(e *ast.CompositeLit) string {
	t := f.info.TypeOf(e)
	f.typeName(e.Pos(), t)
	fields, isStruct := t.Underlying().(*types.Struct)
	text, last := "", e.Lbrace
	for i, element := range e.Elts {
		text, last = text+f.gap(last, element.Pos()), element.End()
		switch pair, keyed := element.(*ast.KeyValueExpr); {
		case keyed && isStruct:
			text, element = text+"."+f.names[f.object(pair.Key)]+" = ", pair.Value
		case keyed:
			text, element = text+"["+f.expr(pair.Key)+"] = ", pair.Value
		case isStruct:
			text += "." + f.names[fields.Field(i)] + " = "
		}
		if inner, ok := element.(*ast.CompositeLit); ok && len(inner.Elts) > 0 && !f.conflict(operands(e)) && !f.conflict(operands(inner)) {
			text += strings.ReplaceAll(f.composite(inner), "\n", "\n    ") + ","
		} else {
			text += f.expr(element) + ","
		}
	}
	if text = strings.Trim(text, " ,"); isStruct || text == "" {
		return "{" + cmp.Or(text, "0") + "}"
	}
	return "{{" + text + "}}"
}
