package translate

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// assign translates = and :=. Go takes every value before it changes a variable, so
// the values go through temporaries if one of them might read an earlier target.
func (f *cFunction) assign(left, right []ast.Expr) string {
	text, values := f.values(right)
	f.placeFirst(left[0], right[0])
	overlap := false
	for i, e := range right {
		overlap = overlap || slices.ContainsFunc(left[:i], func(to ast.Expr) bool { return f.defined(to) == nil && f.mayRead(e, to) })
	}
	for i, e := range right {
		if overlap && f.info.Types[e].Value == nil && !f.info.Types[e].IsNil() {
			name := f.fresh("value")
			text, values[i] = text+f.declare(e.Pos(), f.info.TypeOf(e), name)+" = "+values[i]+";\n", name
		}
	}
	for i, to := range left {
		for node := range ast.Preorder(to) {
			index, ok := node.(*ast.IndexExpr)
			if ok && slices.ContainsFunc(left[:i], func(e ast.Expr) bool {
				return f.object(e) != nil && is(f.object(e).Type(), types.IsInteger) && f.mayRead(index.Index, e)
			}) {
				f.refuse(to.Pos(), "an index that the same assignment changes")
			}
		}
		switch name, _ := to.(*ast.Ident); {
		case name != nil && name.Name == "_":
			if len(right) == len(left) {
				text += "(void)(" + values[i] + ");\n"
			}
		case f.defined(to) != nil:
			text += f.declare(to.Pos(), f.info.TypeOf(to), f.local(f.defined(to))) + " = " + values[i] + ";\n"
		default:
			text += f.target(to) + " = " + values[i] + ";\n"
		}
	}
	return text
}

// defined returns the variable that a target declares, if it does.
func (f *cFunction) defined(to ast.Expr) types.Object {
	name, _ := to.(*ast.Ident)
	return f.info.Defs[name]
}

// mayRead says whether e may read a target. Short of a call or a *, a scalar can read
// a scalar variable or field only by its name.
func (f *cFunction) mayRead(e, target ast.Expr) bool {
	o := f.object(target)
	calls, _ := f.calls(e)
	for node := range ast.Preorder(e) {
		name, _ := node.(*ast.Ident)
		if _, star := node.(*ast.StarExpr); star || name != nil && f.info.Uses[name] == o {
			return true
		}
	}
	scalars := o != nil && is(o.Type(), types.IsConstType) && is(f.info.TypeOf(e), types.IsConstType)
	return f.info.Types[e].Value == nil && (calls || !scalars)
}

// values returns the values of a list, which may be one call with several results, and the lines that they need first.
func (f *cFunction) values(list []ast.Expr) (before string, values []string) {
	if results, ok := f.info.TypeOf(list[0]).(*types.Tuple); ok {
		call := ast.Unparen(list[0]).(*ast.CallExpr)
		callee, name := f.need(f.function(call)), f.fresh("results")
		for i := range results.Len() {
			values = append(values, name+"."+callee.result(i))
		}
		return "const " + callee.name + "_results " + name + " = " + f.expr(call) + ";\n", values
	}
	for _, e := range list {
		values = append(values, f.expr(e))
	}
	return "", values
}

// leave translates return.
func (f *cFunction) leave(results []ast.Expr) string {
	var before string
	var values []string
	if results == nil {
		for r := range f.signature.Results().Variables() {
			f.used[r], values = true, append(values, f.local(r))
		}
	} else {
		first := f.hold(results)
		if before, values = f.values(results); first != "" {
			before = strings.TrimSuffix(first, ", ") + ";\n"
		}
	}
	if len(values) > 1 {
		return before + "return (" + f.name + "_results){" + strings.Join(values, ", ") + "};\n"
	}
	return strings.TrimSpace("return "+strings.Join(values, "")) + ";\n"
}
