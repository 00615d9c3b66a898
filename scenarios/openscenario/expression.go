package openscenario

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/headway/headway/internal/finite"
)

// A value is that of an attribute, a parameter or a variable.
type value struct {
	text   string
	number float64 // 1 or 0 for a truth value; NaN for other text
}

func textValue(text string) value {
	switch text {
	case "true":
		return value{text, 1}
	case "false":
		return value{text, 0}
	}
	// ParseFloat would also read "inf" and "nan", and allocates to refuse a name.
	if text != "" && strings.IndexByte("+-.0123456789", text[0]) >= 0 {
		if number, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(number, 0) {
			return value{text, number}
		}
	}
	return value{text, math.NaN()}
}

func numberValue(number float64) value {
	return value{strconv.FormatFloat(number+0, 'f', -1, 64), number}
}

func (v value) isNumber() bool { return !math.IsNaN(v.number) }

const maxExpression = 4096 // bytes

// An expression is the text ${...}. It is parsed when first needed, and only once.
type expression struct {
	tree func() (ast.Node, error)
}

func newExpression(text string) *expression {
	body, ok := strings.CutPrefix(text, "${")
	if !ok {
		return nil
	}
	return &expression{sync.OnceValues(func() (ast.Node, error) {
		body, closed := strings.CutSuffix(body, "}")
		switch {
		case !closed:
			return nil, errors.New(`it does not end in "}"`)
		case len(body) > maxExpression:
			return nil, fmt.Errorf("it is longer than %d characters", maxExpression)
		case strings.Contains(body, "//") || strings.Contains(body, "/*"): // the parser would skip a comment
			return nil, errors.New("an operand is missing")
		}
		tree, err := parser.Parse(body)
		if err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			return nil, errors.New(cause)
		}
		return tree.Node, nil
	})}
}

// evaluate computes the expression, given the values of parameters.
func (x *expression) evaluate(parameter func(name string) value) (value, error) {
	tree, err := x.tree()
	if err != nil {
		return value{}, err
	}
	if name, ok := tree.(*ast.IdentifierNode); ok && name.Value[0] == '$' { // it may be text
		return parameter(name.Value[1:]), nil
	}
	number, err := evaluate(tree, parameter)
	return numberValue(number), err
}

func evaluate(tree ast.Node, parameter func(name string) value) (float64, error) {
	apply := func(name string, operands ...ast.Node) (result float64, err error) {
		var x [2]float64
		for i, operand := range operands[:min(len(operands), len(x))] {
			if x[i], err = evaluate(operand, parameter); err != nil {
				return 0, err
			}
		}
		if f := unary[name]; f != nil && len(operands) == 1 {
			result = f(x[0])
		} else if f := binary[name]; f != nil && len(operands) == 2 {
			result = f(x[0], x[1])
		} else {
			return 0, fmt.Errorf("OpenSCENARIO has no %q of %d operands", name, len(operands))
		}
		if !finite.Is(result) {
			return 0, fmt.Errorf("%q of %v has no finite value", name, x[:len(operands)])
		}
		return result, nil
	}

	switch n := tree.(type) {
	case *ast.IntegerNode:
		return float64(n.Value), nil
	case *ast.FloatNode:
		return n.Value, nil
	case *ast.BoolNode:
		return truth(n.Value), nil
	case *ast.IdentifierNode:
		if n.Value == "pi" {
			return math.Pi, nil
		}
		name, ok := strings.CutPrefix(n.Value, "$")
		if !ok {
			return 0, fmt.Errorf("%s is unknown; a parameter is written $%[1]s", name)
		}
		v := parameter(name)
		if !v.isNumber() {
			return 0, fmt.Errorf("$%s is %q, which is not a number", name, v.text)
		}
		return v.number, nil
	case *ast.UnaryNode:
		return apply(n.Operator, n.Node)
	case *ast.BinaryNode:
		return apply(n.Operator, n.Left, n.Right)
	case *ast.BuiltinNode:
		return apply(n.Name, n.Arguments...)
	case *ast.CallNode:
		return apply(n.Callee.String(), n.Arguments...)
	}
	return 0, errors.New("it holds more than numbers, parameters and operators")
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

var unary = map[string]func(float64) float64{
	"-":     func(x float64) float64 { return -x },
	"not":   func(x float64) float64 { return truth(x == 0) },
	"sign":  func(x float64) float64 { return truth(x > 0) - truth(x < 0) },
	"round": math.Round, "floor": math.Floor, "ceil": math.Ceil, "abs": math.Abs, "sqrt": math.Sqrt,
	"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
}

var binary = map[string]func(x, y float64) float64{
	"+":   func(x, y float64) float64 { return x + y },
	"-":   func(x, y float64) float64 { return x - y },
	"*":   func(x, y float64) float64 { return x * y },
	"/":   func(x, y float64) float64 { return x / y },
	"and": func(x, y float64) float64 { return truth(x != 0 && y != 0) },
	"or":  func(x, y float64) float64 { return truth(x != 0 || y != 0) },
	"%":   math.Mod, "pow": math.Pow, "min": math.Min, "max": math.Max,
}
