package translate

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"strings"
)

// mathFunctions gives the C name of each function of package math in the subset.
var mathFunctions = map[string]string{
	"Abs": "fabs", "Ceil": "ceil", "Copysign": "copysign", "Exp": "exp", "Expm1": "expm1", "Floor": "floor",
	"IsNaN": "isnan", "Log": "log", "Log1p": "log1p", "Sqrt": "sqrt", "Tanh": "tanh",
}

// mathSource declares them, with Inf and NaN, in place of a package whose source is not at hand.
const mathSource = `package math
const MaxFloat64, MaxFloat32, Pi = 0x1.fffffffffffffp1023, 0x1.fffffep127, 3.141592653589793
func Inf(int) float64
func NaN() float64
func IsNaN(float64) bool
func Copysign(_, _ float64) float64
var Abs, Ceil, Exp, Expm1, Floor, Log, Log1p, Sqrt, Tanh func(float64) float64`

// A Source is the packages of one module, checked as they are needed.
type Source struct {
	files    fs.FS
	module   string
	fset     *token.FileSet
	info     types.Info
	packages map[string]*types.Package
	trees    map[*token.File]*ast.File
	decls    map[types.Object]ast.Node // a FuncDecl, TypeSpec, ValueSpec or Field
}

// NewSource returns the source of a module, given its path and its files.
func NewSource(module string, files fs.FS) *Source {
	return &Source{
		files: files, module: module, fset: token.NewFileSet(),
		packages: map[string]*types.Package{}, trees: map[*token.File]*ast.File{}, decls: map[types.Object]ast.Node{},
		info: types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		},
	}
}

// Import implements [types.Importer].
func (s *Source) Import(path string) (*types.Package, error) {
	if pkg, ok := s.packages[path]; ok {
		return pkg, nil
	}
	trees, err := s.parse(path)
	if err != nil {
		return nil, err
	}
	// Code that uses a package not at hand does not check. That matters only if it is reached.
	config := types.Config{Importer: s, Error: func(error) {}}
	s.packages[path], _ = config.Check(path, s.fset, trees, &s.info)
	for _, tree := range trees {
		s.trees[s.fset.File(tree.Pos())] = tree
		ast.Inspect(tree, s.index)
	}
	return s.packages[path], nil
}

func (s *Source) parse(path string) (trees []*ast.File, _ error) {
	if path == "math" {
		tree, err := parser.ParseFile(s.fset, "math.go", mathSource, 0)
		return []*ast.File{tree}, err
	}
	names, _ := fs.Glob(s.files, strings.TrimPrefix(path, s.module+"/")+"/*.go")
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := fs.ReadFile(s.files, name)
		if err != nil {
			return nil, err
		}
		tree, err := parser.ParseFile(s.fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		trees = append(trees, tree)
	}
	if trees == nil {
		return nil, fmt.Errorf("the source of %s is not at hand", path)
	}
	return trees, nil
}

// index notes where each object is declared, and gives a lone spec the comment of its declaration.
func (s *Source) index(node ast.Node) bool {
	var names []*ast.Ident
	switch n := node.(type) {
	case *ast.GenDecl:
		if n.Doc != nil && !n.Lparen.IsValid() {
			switch spec := n.Specs[0].(type) {
			case *ast.TypeSpec:
				spec.Doc = n.Doc
			case *ast.ValueSpec:
				spec.Doc = n.Doc
			}
		}
	case *ast.FuncDecl:
		names = append(names, n.Name)
	case *ast.TypeSpec:
		names = append(names, n.Name)
	case *ast.ValueSpec:
		names = n.Names
	case *ast.Field:
		names = n.Names
	}
	for _, name := range names {
		s.decls[s.info.Defs[name]] = node
	}
	return true
}

// find returns what a name such as "safety.Shield" or "agent/policy.Actor.See" stands for.
func (s *Source) find(name string) types.Object {
	parts := strings.Split(name, ".")
	pkg, err := s.Import(s.module + "/" + parts[0])
	if err != nil {
		panic(refusal{err})
	}
	object := pkg.Scope().Lookup(parts[1])
	if object != nil && len(parts) > 2 {
		object, _, _ = types.LookupFieldOrMethod(object.Type(), true, pkg, parts[2])
	}
	if object == nil {
		panic(refusal{fmt.Errorf("there is no %s", name)})
	}
	return object
}

// object returns what an identifier, which may be qualified or a selector, stands for.
func (s *Source) object(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return s.info.ObjectOf(e)
	case *ast.SelectorExpr:
		return s.info.ObjectOf(e.Sel)
	}
	return nil
}

// function returns the declaration of what a call calls.
func (s *Source) function(call *ast.CallExpr) *ast.FuncDecl {
	decl, ok := s.decls[s.object(call.Fun)].(*ast.FuncDecl)
	if !ok || decl.Type.TypeParams != nil || len(call.Args) != decl.Type.Params.NumFields() {
		s.refuse(call.Pos(), "this call of "+types.ExprString(call.Fun))
	}
	return decl
}

func (s *Source) signature(decl *ast.FuncDecl) *types.Signature {
	return s.info.Defs[decl.Name].(*types.Func).Signature()
}

// A refusal is an error on its way out of a recursive walk, as a panic.
type refusal struct{ error }

func (s *Source) refuse(at token.Pos, what string) {
	panic(refusal{fmt.Errorf("%s: %s is outside the subset of Go that can be exported", s.fset.Position(at), what)})
}

// catch, when deferred, turns a refusal into an error.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case refusal:
		*err = r.error
	default:
		panic(r)
	}
}

// pointee returns what t points to, or t itself if it is no pointer.
func pointee(t types.Type) (_ types.Type, isPointer bool) {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem(), true
	}
	return t, false
}

func is(t types.Type, kind types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kind != 0
}

// operator returns the binary operator of an assignment such as += or ++.
func operator(assign token.Token) token.Token {
	switch assign {
	case token.INC:
		return token.ADD
	case token.DEC:
		return token.SUB
	}
	return assign - token.ADD_ASSIGN + token.ADD
}

// branches returns a switch's clauses, with the default last.
func branches(s *ast.SwitchStmt) (clauses []*ast.CaseClause) {
	var last []*ast.CaseClause
	for _, stmt := range s.Body.List {
		if clause := stmt.(*ast.CaseClause); clause.List == nil {
			last = append(last, clause)
		} else {
			clauses = append(clauses, clause)
		}
	}
	return append(clauses, last...)
}
