package translate

import (
	"go/ast"
	"go/token"
	"go/types"
)

// Trace runs a function, such as "agent/policy.Actor.See", on values that may hold
// inputs, and returns its results. A method's first argument is its receiver. Both arms
// of a branch that an input decides are run, each assigning only where its condition holds.
func (s *Source) Trace(name string, args ...*Value) (_ []*Value, err error) {
	defer catch(&err)
	return s.run(s.decls[s.find(name)].(*ast.FuncDecl), args, yes), nil
}

// A frame is one call of a traced function.
type frame struct {
	*Source
	variables map[types.Object]*Value
	results   []*Value
	// live is the condition under which the present statement runs. The others are
	// those under which the innermost loop has met a break, and in this pass a continue.
	live, broke, continued *Node
}

func (s *Source) run(decl *ast.FuncDecl, args []*Value, live *Node) []*Value {
	f, signature := &frame{Source: s, variables: map[types.Object]*Value{}, live: live}, s.signature(decl)
	if receiver := signature.Recv(); receiver != nil {
		f.variables[receiver], args = args[0].clone(live), args[1:]
	}
	for i, arg := range args {
		f.variables[signature.Params().At(i)] = arg.clone(live)
	}
	for r := range signature.Results().Variables() {
		f.variables[r] = s.zero(r.Pos(), r.Type(), live)
		f.results = append(f.results, f.variables[r])
	}
	f.execute(decl.Body)
	return f.results
}

func (f *frame) execute(stmt ast.Stmt) {
	if f.live == no {
		return
	}
	switch s := stmt.(type) {
	case nil:
	case *ast.BlockStmt:
		for _, inner := range s.List {
			f.execute(inner)
		}
	case *ast.ExprStmt:
		f.values([]ast.Expr{s.X})
	case *ast.IncDecStmt:
		f.update(s.X, s.Tok, &Node{Number: 1})
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			f.assign(s.Lhs, f.values(s.Rhs))
		} else {
			f.update(s.Lhs[0], s.Tok, f.eval(s.Rhs[0]).Node)
		}
	case *ast.DeclStmt:
		f.declare(s.Decl.(*ast.GenDecl))
	case *ast.ReturnStmt:
		for i, v := range f.values(s.Results) {
			f.store(s.Pos(), f.results[i], v, f.live)
		}
		f.live = no
	case *ast.BranchStmt:
		f.jump(s)
	case *ast.IfStmt:
		f.execute(s.Init)
		f.fork(f.eval(s.Cond).Node, func() { f.execute(s.Body) }, func() { f.execute(s.Else) })
	case *ast.SwitchStmt:
		defer func(was *Node) { f.broke = was }(f.broke)
		tag := yes
		if f.execute(s.Init); s.Tag != nil {
			tag = f.eval(s.Tag).Node
		}
		f.broke = nil
		f.choose(tag, branches(s))
	case *ast.ForStmt:
		f.count(s)
	case *ast.RangeStmt:
		f.each(s)
	default:
		f.refuse(s.Pos(), "this statement")
	}
}

func (f *frame) declare(d *ast.GenDecl) {
	for _, spec := range d.Specs {
		if spec, ok := spec.(*ast.ValueSpec); ok && d.Tok == token.VAR {
			values := f.values(spec.Values)
			for i, name := range spec.Names {
				o := f.info.Defs[name]
				if f.variables[o] = f.zero(o.Pos(), o.Type(), f.live); values != nil {
					f.variables[o] = values[i]
				}
			}
		}
	}
}

func (f *frame) assign(left []ast.Expr, values []*Value) {
	for i, to := range left {
		switch name, _ := to.(*ast.Ident); {
		case to == nil || name != nil && name.Name == "_":
		case f.info.Defs[name] != nil:
			f.variables[f.info.Defs[name]] = values[i].clone(f.live)
		default:
			f.store(to.Pos(), f.eval(to), values[i], f.live)
		}
	}
}

func (f *frame) update(e ast.Expr, assign token.Token, operand *Node) {
	to := f.eval(e)
	f.store(e.Pos(), to, &Value{Node: f.operate(e, operator(assign), to.Node, operand)}, f.live)
}

// fork runs one arm where the condition holds, and the other where it does not.
func (f *frame) fork(condition *Node, then, otherwise func()) {
	before, taken, skipped := f.live, and(f.live, condition), and(f.live, not(condition))
	arm := func(live *Node, run func()) *Node {
		if f.live = live; live != no {
			run()
		}
		return f.live
	}
	if a, b := arm(taken, then), arm(skipped, otherwise); a == taken && b == skipped {
		f.live = before
	} else {
		f.live = or(a, b)
	}
}

func (f *frame) choose(tag *Node, clauses []*ast.CaseClause) {
	if len(clauses) == 0 {
		return
	}
	matches := truth(clauses[0].List == nil)
	for _, e := range clauses[0].List {
		matches = or(matches, f.operate(e, token.EQL, tag, f.eval(e).Node))
	}
	f.fork(matches, func() { f.execute(&ast.BlockStmt{List: clauses[0].Body}) }, func() { f.choose(tag, clauses[1:]) })
}

func (f *frame) jump(s *ast.BranchStmt) {
	switch {
	case s.Label == nil && s.Tok == token.BREAK && f.broke != nil:
		f.broke = or(f.broke, f.live)
	case s.Label == nil && s.Tok == token.CONTINUE:
		f.continued = or(f.continued, f.live)
	default:
		f.refuse(s.Pos(), "this statement")
	}
	f.live = no
}

// loop unrolls a loop. next prepares each pass, and says whether there is one.
func (f *frame) loop(body *ast.BlockStmt, next func(pass int) bool) {
	const most = 10_000
	defer func(broke, continued *Node) { f.broke, f.continued = broke, continued }(f.broke, f.continued)
	f.broke = no
	for pass := 0; f.live != no && next(pass); pass++ {
		if pass == most {
			f.refuse(body.Pos(), "a loop that only a graph's inputs can end")
		}
		f.continued = no
		f.execute(body)
		f.live = or(f.live, f.continued)
	}
	f.live = or(f.live, f.broke)
}

func (f *frame) count(s *ast.ForStmt) {
	f.execute(s.Init)
	start := f.live
	f.loop(s.Body, func(pass int) bool {
		if live := f.live; pass > 0 {
			// A counter that the loop declares is of no use once the loop is left, so it may run on.
			if init, ok := s.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE {
				f.live = start
			}
			f.execute(s.Post)
			f.live = live
		}
		return s.Cond == nil || f.known(s.Cond) == 1
	})
}

func (f *frame) each(s *ast.RangeStmt) {
	var items []*Value
	if is(f.info.TypeOf(s.X), types.IsInteger) {
		items = make([]*Value, max(0, f.known(s.X)))
	} else {
		items = f.eval(s.X).clone(f.live).follow().Parts
	}
	f.loop(s.Body, func(pass int) bool {
		if pass < len(items) {
			f.assign([]ast.Expr{s.Key, s.Value}, []*Value{{Node: &Node{Number: float64(pass)}}, items[pass]})
		}
		return pass < len(items)
	})
}
