package translate

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

func (f *cFunction) call(e *ast.CallExpr) string {
	var args []string
	for _, arg := range e.Args {
		args = append(args, f.expr(arg))
	}
	f.placeFirst(e.Fun, e.Args...)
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
	for i, p := range callee.parameters {
		_, isPointer := pointee(p.Type())
		local := isPointer && strings.HasPrefix(args[i], "&") && !indirect(args[i])
		f.writes = f.writes || callee.writes && !local && !is(p.Type(), types.IsConstType)
	}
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

// operands returns those of an expression that C may evaluate in any order.
func operands(expr ast.Expr) (list []ast.Expr) {
	switch e := expr.(type) {
	case *ast.BinaryExpr:
		if e.Op != token.LAND && e.Op != token.LOR {
			return []ast.Expr{e.X, e.Y}
		}
	case *ast.CallExpr:
		return e.Args
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			if pair, keyed := element.(*ast.KeyValueExpr); keyed {
				element = pair.Value
			}
			list = append(list, element)
		}
	}
	return list
}

// calls says whether an expression calls a function of the source, and whether one has effects.
func (f *cFunction) calls(e ast.Expr) (calls, writes bool) {
	for node := range ast.Preorder(e) {
		if call, ok := node.(*ast.CallExpr); ok {
			if decl, ok := f.decls[f.object(call.Fun)].(*ast.FuncDecl); ok && decl.Body != nil {
				calls, writes = true, writes || f.need(f.function(call)).writes
			}
		}
	}
	return calls, writes
}

// conflict says whether the order of operands may matter. Go makes their calls from left to right.
func (f *cFunction) conflict(operands []ast.Expr) bool {
	calling, writing := 0, false
	for _, e := range operands {
		if calls, writes := f.calls(e); calls {
			calling, writing = calling+1, writing || writes
		}
	}
	return calling > 1 && writing
}

// hold returns the start of a comma expression that makes conflicting calls in Go's order, into temporaries.
func (f *cFunction) hold(operands []ast.Expr) (text string) {
	for i, e := range operands {
		if calls, _ := f.calls(e); calls && f.conflict(operands[i:]) {
			name := f.fresh("first")
			f.opening += f.declare(e.Pos(), f.info.TypeOf(e), name) + ";\n"
			text, f.held[e] = text+name+" = "+f.expr(e)+", ", name
		}
	}
	return text
}

// placeFirst refuses a receiver or a target whose calls conflict with others, since a temporary cannot stand for it.
func (f *cFunction) placeFirst(place ast.Expr, others ...ast.Expr) {
	for _, e := range others {
		if f.conflict([]ast.Expr{place, e}) {
			f.refuse(place.Pos(), "a call with effects beside another that finds a receiver or a target")
		}
	}
}
