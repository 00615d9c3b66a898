package translate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// statements returns a list of statements, with its blank lines, and its comments up to end.
func (f *cFunction) statements(list []ast.Stmt, end token.Pos) (text string) {
	for i, s := range list {
		above := f.commentsBefore(s.Pos())
		if i > 0 && f.line(s.Pos())-strings.Count(above, "\n") > f.line(list[i-1].End())+1 {
			text += "\n"
		}
		if code := f.statement(s); code != "" {
			text += above + strings.TrimSuffix(code, "\n") + f.commentBeside(s.End())
		}
	}
	return text + f.commentsBefore(end)
}

// block returns braces around some first lines and a block's statements.
func (f *cFunction) block(first string, b *ast.BlockStmt) string {
	return "{" + f.commentBeside(b.Lbrace) + indent(first+f.statements(b.List, b.Rbrace)) + "}"
}

// scoped puts a statement in braces with the lines that lead up to it, if there are any.
func scoped(before, statement string) string {
	if before == "" {
		return statement
	}
	return "{\n" + indent(before+statement) + "}\n"
}

func (f *cFunction) statement(stmt ast.Stmt) string {
	switch s := stmt.(type) {
	case nil:
		return ""
	case *ast.BlockStmt:
		return f.block("", s) + "\n"
	case *ast.ExprStmt:
		return f.expr(s.X) + ";\n"
	case *ast.IncDecStmt:
		return f.target(s.X) + " " + operator(s.Tok).String() + "= 1;\n"
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			return f.assign(s.Lhs, s.Rhs)
		}
		if f.placeFirst(s.Lhs[0], s.Rhs[0]); s.Tok != token.AND_NOT_ASSIGN {
			return f.target(s.Lhs[0]) + " " + s.Tok.String() + " " + f.expr(s.Rhs[0]) + ";\n"
		}
	case *ast.DeclStmt:
		return f.declaration(s.Decl.(*ast.GenDecl))
	case *ast.ReturnStmt:
		return f.leave(s.Results)
	case *ast.BranchStmt:
		if s.Label == nil && (s.Tok == token.CONTINUE || s.Tok == token.BREAK && !f.inSwitch) {
			return s.Tok.String() + ";\n"
		}
	case *ast.IfStmt:
		before, text := f.statement(s.Init), "if ("+f.expr(s.Cond)+") "+f.block("", s.Body)
		if s.Else == nil {
			return scoped(before, text+"\n")
		}
		return scoped(before, text+" else "+f.statement(s.Else))
	case *ast.SwitchStmt:
		return f.choose(s)
	case *ast.ForStmt:
		return f.count(s)
	case *ast.RangeStmt:
		return f.each(s)
	}
	f.refuse(stmt.Pos(), "this statement")
	return ""
}

// count translates a for with three clauses, of which C's first holds one statement at most.
func (f *cFunction) count(s *ast.ForStmt) string {
	before, first, condition := "", strings.TrimSuffix(f.statement(s.Init), ";\n"), ""
	if strings.Contains(first, ";") {
		before, first = first+";\n", ""
	}
	if s.Cond != nil {
		condition = f.expr(s.Cond)
	}
	next := strings.TrimSuffix(f.statement(s.Post), ";\n")
	if strings.Contains(next, ";") {
		f.refuse(s.Post.Pos(), "a loop's step that assigns several values")
	}
	return scoped(before, fmt.Sprintf("for (%s; %s; %s) %s\n", first, condition, next, f.loopBody("", s.Body)))
}

func (f *cFunction) loopBody(first string, body *ast.BlockStmt) string {
	defer func(was bool) { f.inSwitch = was }(f.inSwitch)
	f.inSwitch = false
	return f.block(first, body)
}

// each translates range, which evaluates its operand once.
func (f *cFunction) each(s *ast.RangeStmt) string {
	var i, before, first, end string
	if key := f.object(s.Key); key != nil && key.Name() != "_" {
		i, f.counters = f.local(key), append(f.counters, key)
	} else {
		i = f.fresh("i")
	}
	t, _ := pointee(f.info.TypeOf(s.X))
	switch array, isArray := t.Underlying().(*types.Array); {
	case s.Tok == token.ASSIGN || !isArray && !is(t, types.IsInteger):
		f.refuse(s.Pos(), "this range")
	case isArray && s.Value != nil:
		items, item := f.fresh("items"), f.object(s.Value)
		before = f.declare(s.Pos(), f.info.TypeOf(s.X), items) + " = " + f.expr(s.X) + ";\n"
		first = f.declare(s.Pos(), item.Type(), f.local(item)) + " = " + member(items, f.info.TypeOf(s.X), "at") + "[" + i + "];\n"
		fallthrough
	case isArray:
		end = fmt.Sprintf("; %s < %d", i, array.Len())
	case f.info.Types[s.X].Value != nil:
		end = fmt.Sprintf("; %s < %s", i, f.expr(s.X))
	default:
		end = fmt.Sprintf(", %[1]s = %[2]s; %[3]s < %[1]s", f.fresh("end"), f.expr(s.X), i)
	}
	return fmt.Sprintf("%sfor (int64_t %s = 0%s; %[2]s++) %[4]s\n", before, i, end, f.loopBody(first, s.Body))
}

// choose translates a switch into a chain of ifs.
func (f *cFunction) choose(s *ast.SwitchStmt) string {
	defer func(was bool) { f.inSwitch = was }(f.inSwitch)
	f.inSwitch = true
	before, tag := f.statement(s.Init), ""
	if s.Tag != nil {
		if tag = f.expr(s.Tag); f.object(s.Tag) == nil {
			name := f.fresh("tag")
			before, tag = before+"const "+f.declare(s.Pos(), f.info.TypeOf(s.Tag), name)+" = "+tag+";\n", name
		}
	}
	var arms []string
	for _, clause := range branches(s) {
		var tests []string
		for _, e := range clause.List {
			switch {
			case tag != "":
				tests = append(tests, tag+" == "+f.operand(e, token.EQL))
			case len(clause.List) > 1:
				tests = append(tests, f.operand(e, token.LOR))
			default:
				tests = append(tests, f.expr(e))
			}
		}
		arm := f.block(f.commentsBefore(clause.Pos()), &ast.BlockStmt{Lbrace: clause.Colon, List: clause.Body})
		if tests != nil {
			arm = "if (" + strings.Join(tests, " || ") + ") " + arm
		}
		arms = append(arms, arm)
	}
	return scoped(before, strings.Join(arms, " else ")+"\n")
}

func (f *cFunction) declaration(d *ast.GenDecl) (text string) {
	for _, spec := range d.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok {
			continue // a type goes into the header when it is used
		}
		text += f.commentsBefore(spec.Pos())
		if len(spec.Names) > 1 && spec.Comment != nil { // it speaks of them all, so it cannot go beside the last
			text += f.commentsBefore(spec.Comment.End())
		}
		for i, name := range spec.Names {
			switch o := f.info.Defs[name]; {
			case d.Tok == token.CONST:
				f.declared = append(f.declared, o.(*types.Const))
				text += f.constant(o.(*types.Const), f.local(o), "") + "\n"
			case len(spec.Values) == len(spec.Names):
				text += f.assign([]ast.Expr{name}, spec.Values[i:i+1])
			case spec.Values == nil:
				text += f.zeroed(o)
			default:
				f.refuse(spec.Pos(), "var with a call's several results")
			}
		}
		if d.Lparen.IsValid() {
			text = strings.TrimSuffix(text, "\n") + f.commentBeside(spec.End())
		}
	}
	return text
}
