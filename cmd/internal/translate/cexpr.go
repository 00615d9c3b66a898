package translate

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

func (f *cFunction) expr(expr ast.Expr) string {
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
			return false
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
	f.writes = f.writes || strings.Contains(text, "->") || strings.Contains(text, "*")
	return text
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
	if e.Op != token.LAND && e.Op != token.LOR {
		f.ordered(e.X, e.Y)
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
	f.ordered(e.Elts...)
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
		if inner, ok := element.(*ast.CompositeLit); ok && len(inner.Elts) > 0 {
			text += f.composite(inner) + ","
		} else {
			text += f.expr(element) + ","
		}
	}
	if text = strings.Trim(text, " ,"); isStruct || text == "" {
		return "{" + cmp.Or(text, "0") + "}"
	}
	return "{{" + text + "}}"
}

func (f *cFunction) call(e *ast.CallExpr) string {
	var args []string
	for _, arg := range e.Args {
		args = append(args, f.expr(arg))
	}
	f.ordered(append([]ast.Expr{e.Fun}, e.Args...)...)
	switch o, t := f.object(e.Fun), f.info.TypeOf(e); {
	case f.info.Types[e.Fun].IsType() && is(t, types.IsNumeric):
		if _, compound := e.Args[0].(*ast.BinaryExpr); compound {
			args[0] = "(" + args[0] + ")"
		}
		return "(" + f.typeName(e.Pos(), t) + ")" + args[0]
	case o == types.Universe.Lookup("min") || o == types.Universe.Lookup("max"):
		name := o.Name()
		if is(t, types.IsInteger) {
			name += "_int"
		}
		for _, arg := range args[1:] {
			args[0] = name + "(" + args[0] + ", " + arg + ")"
		}
		if t.Underlying() == types.Typ[types.Float32] {
			return "(float)" + args[0]
		}
		return args[0]
	case o != nil && o.Pkg() != nil && o.Pkg().Path() == "math":
		return f.math(e, o.Name(), args)
	}

	callee := f.need(f.function(e))
	if method, ok := e.Fun.(*ast.SelectorExpr); ok && callee.signature.Recv() != nil {
		path := f.info.Selections[method].Index()
		receiver, t := f.descend(method.X, path[:len(path)-1])
		_, has := pointee(t)
		if _, wants := pointee(callee.signature.Recv().Type()); wants && !has {
			receiver = "&" + receiver
		} else if has && !wants {
			receiver = "*" + receiver
		}
		args = slices.Insert(args, 0, receiver)
	}
	f.writes = f.writes || callee.writes
	return callee.name + "(" + strings.Join(args, ", ") + ")"
}

func (f *cFunction) math(e *ast.CallExpr, name string, args []string) string {
	switch {
	case name == "NaN":
		return "NAN"
	case name != "Inf":
		return mathFunctions[name] + "(" + strings.Join(args, ", ") + ")"
	case f.info.Types[e.Args[0]].Value == nil:
		f.refuse(e.Pos(), "math.Inf of a variable")
	case constant.Sign(f.info.Types[e.Args[0]].Value) < 0:
		return "(-INFINITY)"
	}
	return "INFINITY"
}

// ordered refuses operands whose order matters. Go makes calls from left to right, but C in any order.
func (f *cFunction) ordered(operands ...ast.Expr) {
	calling, writing := 0, false
	for _, e := range operands {
		calls := false
		for node := range ast.Preorder(e) {
			if call, ok := node.(*ast.CallExpr); ok {
				if decl, ok := f.decls[f.object(call.Fun)].(*ast.FuncDecl); ok && decl.Body != nil {
					calls, writing = true, writing || f.need(f.function(call)).writes
				}
			}
		}
		if calls {
			calling++
		}
	}
	if calling > 1 && writing {
		f.refuse(operands[0].Pos(), "a call with effects beside another call")
	}
}
