package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
)

// values returns copies of the values of a list, which may be one call with several results, or none.
func (f *frame) values(list []ast.Expr) (values []*Value) {
	for _, e := range list {
		if _, ok := f.info.TypeOf(e).(*types.Tuple); ok {
			return f.call(ast.Unparen(e).(*ast.CallExpr))
		}
		values = append(values, f.eval(e).clone(f.live))
	}
	return values
}

// known returns an index, a count or a loop's condition.
func (f *frame) known(e ast.Expr) int {
	n := f.eval(e).Node
	if !n.Constant() {
		f.refuse(e.Pos(), types.ExprString(e)+", which depends on a graph's inputs,")
	}
	return int(n.Number)
}

// eval returns an expression's value. For a variable, or a part of one, that is the variable itself.
func (f *frame) eval(expr ast.Expr) *Value {
	if k := f.info.Types[expr].Value; k != nil {
		return &Value{Node: nodeOf(k)}
	}
	switch e := expr.(type) {
	case *ast.ParenExpr:
		return f.eval(e.X)
	case *ast.Ident:
		if v, ok := f.variables[f.info.Uses[e]]; ok {
			return v
		}
	case *ast.SelectorExpr:
		if selection := f.info.Selections[e]; selection != nil && selection.Kind() == types.FieldVal {
			return f.eval(e.X).At(selection.Index()...)
		}
	case *ast.IndexExpr:
		if array, i := f.eval(e.X).follow(), f.known(e.Index); 0 <= i && i < len(array.Parts) {
			return array.Parts[i]
		}
	case *ast.StarExpr:
		return f.eval(e.X).follow()
	case *ast.UnaryExpr:
		switch x := f.eval(e.X); e.Op {
		case token.AND:
			return x.Pointer()
		case token.NOT:
			return &Value{Node: not(x.Node)}
		case token.SUB:
			return &Value{Node: Apply("Neg", x.Node)}
		}
	case *ast.BinaryExpr:
		return &Value{Node: f.binary(e)}
	case *ast.CompositeLit:
		return f.composite(e)
	case *ast.CallExpr:
		return f.call(e)[0]
	}
	f.refuse(expr.Pos(), types.ExprString(expr))
	return nil
}

func (f *frame) binary(e *ast.BinaryExpr) *Node {
	a, b := f.eval(e.X).Node, no
	second := func() { b = f.eval(e.Y).Node }
	switch e.Op {
	case token.LAND:
		f.fork(a, second, func() {})
		return and(a, b)
	case token.LOR:
		f.fork(not(a), second, func() {})
		return or(a, b)
	}
	second()
	return f.operate(e.X, e.Op, a, b)
}

// operate applies a binary operator. left is the first operand's source.
func (f *frame) operate(left ast.Expr, op token.Token, a, b *Node) *Node {
	names := map[token.Token]string{
		token.ADD: "Add", token.SUB: "Sub", token.MUL: "Mul", token.QUO: "Div",
		token.LSS: "Less", token.LEQ: "LessOrEqual", token.EQL: "Equal",
	}
	t := f.info.TypeOf(left)
	switch divides := is(t, types.IsInteger) && (op == token.QUO || op == token.REM); {
	case a == nil || b == nil:
	case divides && a.Constant() && b.Constant():
		if op == token.REM {
			return &Node{Number: math.Mod(a.Number, b.Number)}
		}
		return &Node{Number: math.Trunc(a.Number / b.Number)}
	case op == token.GTR:
		return Apply("Less", b, a)
	case op == token.GEQ:
		return Apply("LessOrEqual", b, a)
	case op == token.NEQ:
		return not(f.operate(left, token.EQL, a, b))
	case op == token.EQL && a.Logical:
		return Where(a, b, not(b))
	case names[op] != "" && !divides && (!is(t, types.IsString) || a.Constant() && b.Constant()):
		return Apply(names[op], a, b)
	}
	f.refuse(left.Pos(), op.String()+" on "+t.String()+" in a graph")
	return nil
}

func (f *frame) composite(e *ast.CompositeLit) *Value {
	t := f.info.TypeOf(e)
	v, i := f.zero(e.Pos(), t, f.live), 0
	for _, element := range e.Elts {
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			if field, ok := f.object(pair.Key).(*types.Var); ok {
				_, path, _ := types.LookupFieldOrMethod(t, false, field.Pkg(), field.Name())
				i = path[0]
			} else {
				i = f.known(pair.Key)
			}
			element = pair.Value
		}
		v.Parts[i] = f.eval(element).clone(f.live)
		i++
	}
	return v
}

func (f *frame) call(e *ast.CallExpr) []*Value {
	scalar := func(n *Node) []*Value { return []*Value{{Node: n}} }
	o, t := f.object(e.Fun), f.info.TypeOf(e)
	switch inMath := o != nil && o.Pkg() != nil && o.Pkg().Path() == "math"; {
	case f.info.Types[e.Fun].IsType() && (!is(t, types.IsInteger) || is(f.info.TypeOf(e.Args[0]), types.IsInteger)):
		return f.values(e.Args)
	case o == types.Universe.Lookup("min") || o == types.Universe.Lookup("max"):
		n := f.eval(e.Args[0]).Node
		for _, arg := range e.Args[1:] {
			n = Apply(map[string]string{"min": "Min", "max": "Max"}[o.Name()], n, f.eval(arg).Node)
		}
		return scalar(n)
	case inMath && o.Name() == "Inf":
		return scalar(&Node{Number: math.Inf(f.known(e.Args[0]))})
	case inMath && functions[o.Name()] != nil:
		return scalar(Apply(o.Name(), f.eval(e.Args[0]).Node))
	case inMath:
		f.refuse(e.Pos(), "math."+o.Name()+" in a graph")
	}

	decl := f.function(e)
	var args []*Value
	if receiver := f.signature(decl).Recv(); receiver != nil {
		method := e.Fun.(*ast.SelectorExpr)
		path := f.info.Selections[method].Index()
		args = append(args, f.eval(method.X).At(path[:len(path)-1]...).follow())
		if _, wants := pointee(receiver.Type()); wants {
			args[0] = args[0].Pointer()
		}
	}
	return f.run(decl, append(args, f.values(e.Args)...), f.live)
}
