package export

import (
	"slices"
	"strconv"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/sim"
)

// An operation is what a node of an expression does, in both formats.
type operation struct {
	c       string // a format with one verb for each argument
	onnx    string
	logical bool // its result is true or false
}

var (
	add, sub         = &operation{c: "%s + %s", onnx: "Add"}, &operation{c: "%s - %s", onnx: "Sub"}
	mul, div         = &operation{c: "%s * %s", onnx: "Mul"}, &operation{c: "%s / %s", onnx: "Div"}
	minimum, maximum = &operation{c: "min(%s, %s)", onnx: "Min"}, &operation{c: "max(%s, %s)", onnx: "Max"}
	abs, sqrt        = &operation{c: "fabs(%s)", onnx: "Abs"}, &operation{c: "sqrt(%s)", onnx: "Sqrt"}
	log              = &operation{c: "log(%s)", onnx: "Log"}
	sigmoid          = &operation{c: "1 / (1 + exp(-%s))", onnx: "Sigmoid"}
	choose           = &operation{c: "%s ? %s : %s", onnx: "Where"}

	less, greater = &operation{"%s < %s", "Less", true}, &operation{"%s > %s", "Greater", true}
	equal, not    = &operation{"%s == %s", "Equal", true}, &operation{"!%s", "Not", true}
	and, or       = &operation{"%s && %s", "And", true}, &operation{"%s || %s", "Or", true}

	// network is the actor, whose arguments are the features.
	network = &operation{}
)

// An expr is an operation on other expressions, an input, or a constant.
type expr struct {
	op   *operation
	args []*expr

	input   string
	number  float64 // 1 or 0 if logical
	word    string  // the name of a guard, which is only ever compared
	logical bool
}

func number(v float64) *expr { return &expr{number: v} }
func word(name string) *expr { return &expr{word: name} }

func truth(v bool) *expr {
	if v {
		return &expr{number: 1, logical: true}
	}
	return &expr{logical: true}
}

// output is one of the network's outputs. The expression's number is its index.
func output(raw *expr, index int) *expr {
	op := &operation{c: "%s.at[" + strconv.Itoa(index) + "]", onnx: gather}
	return &expr{op: op, args: []*expr{raw}, number: float64(index)}
}

func (e *expr) constant() bool { return e.op == nil && e.input == "" }

// apply returns an operation's result. It takes the branches that the settings decide.
func apply(op *operation, args ...*expr) *expr {
	a, b := args[0], args[len(args)-1]
	switch known := a.constant() && b.constant(); {
	case op == equal && known:
		return truth(a.word == b.word && a.number == b.number)
	case op == greater && known:
		return truth(a.number > b.number)
	case op == sub && known:
		return number(a.number - b.number)
	case op == not && known:
		return truth(a.number == 0)
	case op == choose && a.constant():
		return args[2-int(a.number)]
	case op == choose && b.logical: // ONNX runtimes choose only between numbers
		return apply(or, apply(and, a, args[1]), apply(and, apply(not, a), b))
	case op != and && op != or:
	case b.constant() && (b.number == 1) == (op == and):
		return a
	case b.constant():
		return b
	case a.constant():
		return apply(op, b, a)
	}
	return &expr{op: op, args: args, logical: op.logical}
}

// inOrder returns the operations that the results need, each after its arguments.
func inOrder(results ...*expr) (order []*expr) {
	var visit func(*expr)
	visit = func(e *expr) {
		if e.op != nil && !slices.Contains(order, e) {
			for _, arg := range e.args {
				visit(arg)
			}
			order = append(order, e)
		}
	}
	for _, e := range results {
		visit(e)
	}
	return order
}

// pilotInputs stand for the fields of the same names that the pilot reads.
type pilotInputs struct {
	Speed, Accel, SetSpeed, TimeGap    *expr
	HasLead, Gap, LeadSpeed, LeadAccel *expr
	Low, High, holding                 *expr

	Standstill, FadeSpeed, MinAccel, MaxAccel, guard *expr
}

// control returns a policy's command, and whether its standstill hold is on.
func control(in pilotInputs, p *agent.Policy, cfg *sim.Config) (command, holding *expr) {
	car := p.Config.Vehicle // the range of a plain actor is that of its training
	in.MinAccel, in.MaxAccel, in.guard = number(car.MinAccel), number(car.MaxAccel), word(string(p.Config.Guard))
	in.Standstill, in.FadeSpeed = number(cfg.Spacing.Standstill), number(cfg.Spacing.FadeSpeed)
	features, low, high, holding := pilot(in)

	raw := apply(network, features...)
	request := apply(add, low, apply(mul, apply(sigmoid, output(raw, 0)), apply(sub, high, low)))
	if p.Config.Guard == policy.CAffNet {
		request = caffnet(in, &p.Config, raw, low, high)
	}
	// Written so that a NaN gives the low end.
	return apply(choose, apply(greater, request, in.Low), apply(minimum, request, in.High), in.Low), holding
}
