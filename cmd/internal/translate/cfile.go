package translate

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// A cFile is one file of functions, with the constants that they use.
type cFile struct {
	*C
	constants map[*types.Const]bool
	functions map[*ast.FuncDecl]*cFunction
}

// Functions returns the named functions, such as "safety.Shield.Admit", and all that
// they reach, in the source's order. That one's name in C is safety_shield_admit.
func (c *C) Functions(names ...string) (_ string, err error) {
	defer catch(&err)
	file := &cFile{c, map[*types.Const]bool{}, map[*ast.FuncDecl]*cFunction{}}
	for _, name := range names {
		file.need(c.decls[c.find(name)].(*ast.FuncDecl))
	}
	var constants, prototypes, bodies strings.Builder
	for _, k := range slices.SortedFunc(maps.Keys(file.constants), func(a, b *types.Const) int { return cmp.Compare(a.Pos(), b.Pos()) }) {
		constants.WriteString(c.commented(k, c.constant(k, c.names[k], "static ")))
	}
	origin := ""
	for _, decl := range slices.SortedFunc(maps.Keys(file.functions), func(a, b *ast.FuncDecl) int { return cmp.Compare(a.Pos(), b.Pos()) }) {
		if name := c.fset.File(decl.Pos()).Name(); name != origin {
			origin = name
			fmt.Fprintf(&bodies, "\n// ---- %s ----\n", name)
		}
		f := file.functions[decl]
		prototypes.WriteString(f.results + f.prototype + ";\n")
		bodies.WriteString("\n" + c.commented(c.info.Defs[decl.Name], f.prototype+"\n"+f.body))
	}
	return constants.String() + "\n" + prototypes.String() + bodies.String(), nil
}

// constant returns the declaration of a constant. An enum can size an array, and is never unused.
func (c *C) constant(k *types.Const, name, storage string) string {
	value := c.literal(k.Pos(), k.Type(), k.Val())
	if n, _ := constant.Int64Val(constant.ToInt(k.Val())); is(k.Type(), types.IsInteger) && n == int64(int32(n)) {
		return "enum { " + name + " = " + value + " };"
	}
	return storage + "const " + c.declare(k.Pos(), k.Type(), name) + " = " + value + ";"
}

// A cFunction is a function, on its way into C.
type cFunction struct {
	*cFile
	name       string
	signature  *types.Signature
	parameters []*types.Var // the receiver first
	locals     map[types.Object]string
	used       map[types.Object]bool
	comments   []*ast.CommentGroup // not yet written
	counters   []types.Object      // of ranges, which C's loops could not bear to see changed
	declared   []*types.Const
	held       map[ast.Expr]string // operands that temporaries stand for
	opening    string              // declarations for the top of the body
	temporary  int
	inSwitch   bool

	results, prototype, body string
	// writes says that it may change what its caller can see.
	writes bool
}

// need returns a function, which it translates on first use.
func (file *cFile) need(decl *ast.FuncDecl) *cFunction {
	if f, ok := file.functions[decl]; ok {
		return f
	}
	o, signature := file.info.Defs[decl.Name], file.signature(decl)
	parameters := slices.Collect(signature.Params().Variables())
	name := Snake(o.Name())
	if receiver := signature.Recv(); receiver != nil {
		t, _ := pointee(receiver.Type())
		name, parameters = Snake(types.Unalias(t).(*types.Named).Obj().Name())+"_"+name, slices.Insert(parameters, 0, receiver)
	}
	if _, named := file.names[o]; !named {
		file.global(o, o.Pkg().Name()+"_"+name)
	}
	f := &cFunction{
		cFile: file, name: file.names[o], signature: signature, parameters: parameters,
		locals: map[types.Object]string{}, used: map[types.Object]bool{}, held: map[ast.Expr]string{},
	}
	file.functions[decl] = f
	for _, g := range file.trees[file.fset.File(decl.Pos())].Comments {
		if decl.Body.Pos() < g.Pos() && g.Pos() < decl.Body.End() {
			f.comments = append(f.comments, g)
		}
	}

	var declared []string
	for _, p := range parameters {
		declared = append(declared, f.declare(p.Pos(), p.Type(), f.local(p)))
	}
	head := f.name + "(" + cmp.Or(strings.Join(declared, ", "), "void") + ")"
	switch results := signature.Results(); results.Len() {
	case 0:
		f.prototype = "static void " + head
	case 1:
		f.prototype = "static " + f.declare(decl.Pos(), results.At(0).Type(), head)
	default:
		for i := range results.Len() {
			f.results += f.declare(decl.Pos(), results.At(i).Type(), f.result(i)) + "; "
		}
		f.results, f.prototype = "typedef struct { "+f.results+"} "+f.name+"_results;\n", "static "+f.name+"_results "+head
	}

	body := f.statements(decl.Body.List, decl.Body.End())
	for _, p := range parameters {
		if !f.used[p] {
			f.opening += "(void)" + f.local(p) + ";\n"
		}
	}
	for r := range signature.Results().Variables() {
		if f.used[r] {
			f.opening += f.zeroed(r)
		}
	}
	for _, k := range f.declared {
		if line := f.constant(k, f.local(k), ""); !f.used[k] { // only its value is
			body = strings.Replace(body, line, "// "+line, 1)
		}
	}
	f.body = "{\n" + indent(f.opening+body) + "}"
	return f
}

// result returns the name of one of several results.
func (f *cFunction) result(i int) string {
	if name := f.signature.Results().At(i).Name(); name != "" && name != "_" {
		return unique(Snake(name), func(string) bool { return false })
	}
	return fmt.Sprint("r", i)
}

// local returns a local's name. None hides another, since in C the x of "x := x + 1" would be the new one.
func (f *cFunction) local(o types.Object) string {
	if name, ok := f.locals[o]; ok {
		return name
	}
	f.locals[o] = unique(cmp.Or(strings.Trim(Snake(o.Name()), "_"), "unused"), func(name string) bool {
		for other, taken := range f.locals {
			if taken == name && (inScope(o, other) || inScope(other, o)) {
				return true
			}
		}
		return f.taken[name]
	})
	return f.locals[o]
}

// inScope says whether o is declared where other can be seen. A parameter without a name has no scope.
func inScope(o, other types.Object) bool {
	return other.Parent() == nil || other.Parent() == o.Parent() || other.Parent().Contains(o.Pos())
}

// fresh returns a name for a temporary. Snake puts no digit after an underscore.
func (f *cFunction) fresh(stem string) string {
	f.temporary++
	return fmt.Sprint(stem, "_", f.temporary)
}

func (f *cFunction) zeroed(v types.Object) string {
	zero := "{0}"
	if _, isPointer := pointee(v.Type()); isPointer || is(v.Type(), types.IsConstType) {
		zero = "0"
	}
	return f.declare(v.Pos(), v.Type(), f.local(v)) + " = " + zero + ";\n"
}

func (f *cFunction) line(at token.Pos) int { return f.fset.Position(at).Line }

// commentsBefore returns those that lie before a position, and are not yet written.
func (f *cFunction) commentsBefore(at token.Pos) (text string) {
	for len(f.comments) > 0 && f.comments[0].Pos() < at {
		text, f.comments = text+comment(f.comments[0]), f.comments[1:]
	}
	return text
}

// commentBeside returns the end of the line that holds a position: its comment, if it has one.
func (f *cFunction) commentBeside(at token.Pos) string {
	if len(f.comments) > 0 && f.line(f.comments[0].Pos()) == f.line(at) {
		return " " + f.commentsBefore(f.comments[0].End())
	}
	return "\n"
}
