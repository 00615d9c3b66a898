package translate

import (
	"math"
	"slices"
)

// A Node is an operation on other nodes, an input, or a constant. Every number is a float.
type Node struct {
	// Op is the operator's name in ONNX, and empty for an input or a constant.
	Op   string
	Args []*Node
	// Input is the name of an input.
	Input string
	// Number is a constant's value: 1 or 0 if it is logical.
	Number float64
	// Logical says that the value is true or false.
	Logical bool

	text string // of a string constant, which is only ever compared
}

var yes, no = &Node{Number: 1, Logical: true}, &Node{Logical: true}

func truth(b bool) *Node {
	if b {
		return yes
	}
	return no
}

// Constant says whether the node's value is known.
func (n *Node) Constant() bool { return n.Op == "" && n.Input == "" }

// These give the operators' results for constants.
var (
	functions = map[string]func(float64) float64{
		"Abs": math.Abs, "Ceil": math.Ceil, "Exp": math.Exp, "Floor": math.Floor, "Log": math.Log, "Sqrt": math.Sqrt, "Tanh": math.Tanh,
		"Neg": func(a float64) float64 { return -a },
	}
	arithmetic = map[string]func(a, b float64) float64{
		"Add": func(a, b float64) float64 { return a + b }, "Sub": func(a, b float64) float64 { return a - b },
		"Mul": func(a, b float64) float64 { return a * b }, "Div": func(a, b float64) float64 { return a / b },
		"Min": func(a, b float64) float64 { return min(a, b) }, "Max": func(a, b float64) float64 { return max(a, b) },
	}
	comparisons = map[string]func(a, b *Node) bool{
		"Less":        func(a, b *Node) bool { return a.Number < b.Number },
		"LessOrEqual": func(a, b *Node) bool { return a.Number <= b.Number },
		"Equal":       func(a, b *Node) bool { return a.Number == b.Number && a.text == b.text },
	}
)

// Apply returns the result of an operator on numbers, which it computes if they are all known.
func Apply(op string, args ...*Node) *Node {
	switch {
	case slices.ContainsFunc(args, func(n *Node) bool { return !n.Constant() }):
		return &Node{Op: op, Args: args, Logical: comparisons[op] != nil}
	case functions[op] != nil:
		return &Node{Number: functions[op](args[0].Number)}
	case arithmetic[op] != nil:
		return &Node{Number: arithmetic[op](args[0].Number, args[1].Number)}
	}
	return truth(comparisons[op](args[0], args[1]))
}

func not(a *Node) *Node {
	if a.Constant() {
		return truth(a == no)
	}
	return &Node{Op: "Not", Args: []*Node{a}, Logical: true}
}

func and(a, b *Node) *Node { return connect("And", yes, a, b) }
func or(a, b *Node) *Node  { return connect("Or", no, a, b) }

// connect applies a connective, which the neutral constant leaves alone and the other decides.
func connect(op string, neutral, a, b *Node) *Node {
	switch {
	case a == neutral || b.Constant() && b != neutral:
		return b
	case b == neutral || a.Constant():
		return a
	}
	return &Node{Op: op, Args: []*Node{a, b}, Logical: true}
}

// Where returns a where the condition holds, and b elsewhere.
func Where(condition, a, b *Node) *Node {
	switch {
	case condition == yes || a == b:
		return a
	case condition == no:
		return b
	case a.Logical: // runtimes choose only between numbers
		return or(and(condition, a), and(not(condition), b))
	}
	return &Node{Op: "Where", Args: []*Node{condition, a, b}}
}
