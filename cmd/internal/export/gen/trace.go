package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"strconv"
	"strings"
)

// A value is a term, a record, or the results of a call.
type value interface{ isValue() }

type (
	// A term is Go source for a node of the expression: a literal, or a variable of
	// the generated function.
	term string
	// A record is a struct or an array. Pointers to it share the map.
	record  map[string]value
	results []value
)

func (term) isValue()    {}
func (record) isValue()  {}
func (results) isValue() {}

const always, never, zero term = "truth(true)", "truth(false)", "number(0)"

var operators = map[token.Token]string{
	token.ADD: "add", token.SUB: "sub", token.MUL: "mul", token.QUO: "div",
	token.ADD_ASSIGN: "add", token.SUB_ASSIGN: "sub", token.MUL_ASSIGN: "mul", token.QUO_ASSIGN: "div",
	token.LSS: "less", token.GTR: "greater", token.EQL: "equal",
	token.LAND: "and", token.LOR: "or",
}

var negations = map[token.Token]string{token.NEQ: "equal", token.GEQ: "less", token.LEQ: "greater"}

var functions = map[string]string{"Abs": "abs", "Sqrt": "sqrt", "Log": "log"}

// A tracer runs Go functions on symbols instead of numbers. It knows loop-free
// arithmetic on floats, booleans and structs, and finds everything by name alone.
// Both arms of a branch run, and each assignment selects by the branch's condition.
type tracer struct {
	*source
	code  strings.Builder
	known map[string]term
	fault error
}

// A frame is one call in progress.
type frame struct {
	*tracer
	locals   record
	live     term // the condition under which the present statement runs
	returned results
}

func (t *tracer) fail(at ast.Node, what string) term {
	if t.fault == nil {
		t.fault = fmt.Errorf("%s: cannot export %s", t.files.Position(at.Pos()), what)
	}
	return zero
}

// apply returns the variable that holds the operation's result.
func (t *tracer) apply(op string, args ...term) term {
	text := "apply(" + op
	for _, arg := range args {
		text += ", " + string(arg)
	}
	if _, ok := t.known[text]; !ok {
		t.known[text] = term("v" + strconv.Itoa(len(t.known)))
		fmt.Fprintf(&t.code, "%s := %s)\n", t.known[text], text)
	}
	return t.known[text]
}

func (t *tracer) both(a, b term) term {
	if a == always {
		return b
	}
	return t.apply("and", a, b)
}

// merge returns the value that is fresh under the condition, and otherwise old.
func (t *tracer) merge(condition term, fresh, old value) value {
	if r, ok := fresh.(record); ok {
		before, _ := old.(record)
		merged := record{}
		for _, name := range sorted(r) {
			merged[name] = t.merge(condition, r[name], before[name])
		}
		return merged
	}
	if condition == always || old == nil || fresh == old {
		return fresh
	}
	return t.apply("choose", condition, fresh.(term), old.(term))
}

// call runs a function, or a method whose receiver is the first argument.
func (t *tracer) call(fn *ast.FuncDecl, live term, args ...value) results {
	f := frame{tracer: t, locals: record{}, live: live}
	for _, list := range []*ast.FieldList{fn.Recv, fn.Type.Params} {
		if list == nil {
			continue
		}
		for _, field := range list.List {
			for _, name := range field.Names {
				f.locals[name.Name], args = args[0], args[1:]
				if _, pointer := field.Type.(*ast.StarExpr); !pointer {
					f.locals[name.Name] = t.merge(always, f.locals[name.Name], nil)
				}
			}
		}
	}
	f.run(fn.Body)
	return f.returned
}

func (f *frame) run(statement ast.Stmt) {
	switch s := statement.(type) {
	case nil:
	case *ast.BlockStmt:
		outer := maps.Clone(f.locals)
		for _, inner := range s.List {
			f.run(inner)
		}
		maps.DeleteFunc(f.locals, func(name string, _ value) bool { return outer[name] == nil })
	case *ast.ExprStmt:
		f.eval(s.X)
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			v, ok := spec.(*ast.ValueSpec)
			if !ok || len(v.Values) != len(v.Names) {
				f.fail(s, "a declaration without a value")
				return
			}
			for i, name := range v.Names {
				f.define(name, f.eval(v.Values[i]))
			}
		}
	case *ast.AssignStmt:
		f.assign(s)
	case *ast.IfStmt:
		f.branch(s)
	case *ast.ReturnStmt:
		values := f.evalAll(s.Results)
		for i := range f.returned {
			values[i] = f.merge(f.live, values[i], f.returned[i])
		}
		f.returned, f.live = values, never
	default:
		f.fail(s, "this kind of statement")
	}
}

func (f *frame) branch(s *ast.IfStmt) {
	f.run(s.Init)
	before, condition := f.live, f.term(s.Cond)
	yes, no := f.both(before, condition), f.both(before, f.apply("not", condition))
	f.live = yes
	f.run(s.Body)
	afterYes := f.live
	f.live = no
	f.run(s.Else)
	switch afterNo := f.live; {
	case afterYes == yes && afterNo == no: // neither arm returns
		f.live = before
	case afterYes != never:
		f.live = f.apply("or", afterYes, afterNo)
	}
}

func (f *frame) define(name *ast.Ident, v value) {
	if f.locals[name.Name] != nil && name.Name != "_" {
		f.fail(name, "a name that is declared twice")
	}
	f.locals[name.Name] = f.merge(always, v, nil)
}

func (f *frame) assign(s *ast.AssignStmt) {
	values := f.evalAll(s.Rhs)
	if op, ok := operators[s.Tok]; ok {
		values[0] = f.apply(op, f.term(s.Lhs[0]), f.term(s.Rhs[0]))
	}
	for i, target := range s.Lhs[:min(len(s.Lhs), len(values))] {
		if s.Tok == token.DEFINE {
			f.define(target.(*ast.Ident), values[i])
		} else if r, key := f.place(target); r == nil {
			f.fail(target, "this assignment")
		} else {
			r[key] = f.merge(f.live, values[i], r[key])
		}
	}
}

// place returns where a variable, a field or an element with a literal index is kept.
func (f *frame) place(e ast.Expr) (r record, key string) {
	switch e := e.(type) {
	case *ast.Ident:
		return f.locals, e.Name
	case *ast.SelectorExpr:
		r, _ = f.eval(e.X).(record)
		return r, e.Sel.Name
	case *ast.IndexExpr:
		if index, ok := e.Index.(*ast.BasicLit); ok {
			r, _ = f.eval(e.X).(record)
			return r, index.Value
		}
	}
	return nil, ""
}

func (f *frame) evalAll(list []ast.Expr) (values results) {
	for _, e := range list {
		v := f.eval(e)
		if several, ok := v.(results); ok {
			return several
		}
		values = append(values, v)
	}
	return values
}

func (f *frame) term(e ast.Expr) term {
	if v, ok := f.eval(e).(term); ok {
		return v
	}
	return f.fail(e, "an operation on a struct")
}

func (f *frame) eval(expr ast.Expr) value {
	switch e := expr.(type) {
	case *ast.BasicLit:
		if e.Kind == token.STRING {
			return term("word(" + e.Value + ")")
		}
		return term("number(" + e.Value + ")")
	case *ast.ParenExpr:
		return f.eval(e.X)
	case *ast.UnaryExpr:
		switch e.Op {
		case token.AND:
			return f.eval(e.X)
		case token.NOT:
			return f.apply("not", f.term(e.X))
		case token.SUB:
			return f.apply("sub", zero, f.term(e.X))
		}
	case *ast.BinaryExpr:
		if op, ok := operators[e.Op]; ok {
			return f.apply(op, f.term(e.X), f.term(e.Y))
		} else if op, ok := negations[e.Op]; ok {
			return f.apply("not", f.apply(op, f.term(e.X), f.term(e.Y)))
		}
	case *ast.CompositeLit:
		r := record{}
		for _, element := range e.Elts {
			pair, ok := element.(*ast.KeyValueExpr)
			if !ok {
				return f.fail(e, "a literal without field names")
			}
			r[pair.Key.(*ast.Ident).Name] = f.eval(pair.Value)
		}
		return r
	case *ast.CallExpr:
		return f.evalCall(e)
	}
	if r, key := f.place(expr); r[key] != nil {
		return r[key]
	} else if key == "true" || key == "false" {
		return term("truth(" + key + ")")
	} else if definition := f.constants[key]; definition != nil {
		return (&frame{tracer: f.tracer}).eval(definition)
	}
	return f.fail(expr, "this expression")
}

func (f *frame) evalCall(e *ast.CallExpr) value {
	name, args := "", e.Args
	switch fun := e.Fun.(type) {
	case *ast.Ident:
		name = fun.Name
	case *ast.SelectorExpr:
		name = fun.Sel.Name
		if pkg, ok := fun.X.(*ast.Ident); !ok || pkg.Name != "math" {
			args = append([]ast.Expr{fun.X}, args...)
		}
	}
	switch {
	case name == "float32" || name == "float64":
		return f.term(args[0])
	case name == "min" || name == "max":
		v := f.term(args[0])
		for _, arg := range args[1:] {
			v = f.apply(name+"imum", v, f.term(arg))
		}
		return v
	case functions[name] != "":
		return f.apply(functions[name], f.term(args[0]))
	case f.functions[name] == nil:
		return f.fail(e, "a call to "+name)
	}
	values := f.call(f.functions[name], f.live, f.evalAll(args)...)
	if len(values) == 1 {
		return values[0]
	}
	return values
}
