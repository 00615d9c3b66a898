package fmi

import (
	"cmp"
	"math"
	"strings"
)

const (
	maxVariables = 1 << 20
	maxElements  = 4096 // of an array; a longer one is left as it is
)

// A Model is what an FMU's description says of co-simulation.
type Model struct {
	Version int // 2 or 3
	Token   string
	// OncePerProcess says that a process may make only one instance.
	OncePerProcess bool
	// Variables are its numeric and Boolean inputs, outputs and parameters.
	Variables []Variable
	// Settings are those that Headway fixed in it, if it is an export of Headway's.
	Settings []Setting

	identifier string
	step       float64 // s; 0 if it names none
	fixedStep  bool
}

// Step returns the step at which to call the model, for a caller with the given one, in s.
func (m *Model) Step(caller float64) float64 {
	if m.step == 0 || m.fixedStep {
		return cmp.Or(m.step, caller)
	}
	return caller / math.Ceil(caller/m.step-1e-6)
}

// A Variable is one number that can be set or read. An element of an array is
// named as in "u[1]", and counted from 1 in the order of the array's values.
type Variable struct {
	Name      string
	Aliases   []string
	Causality string // input, output or parameter
	// Fixed says that it cannot be set once the model is initialised.
	Fixed    bool
	Unit     Unit
	Min, Max float64

	Type  Type
	Ref   uint32
	Index int
	// Starts holds the start value of every element of its array, or its own alone.
	Starts []float64
}

// A Type is a type of variable, as it is spelt in the names of FMI's functions.
type Type string

// Whole says that the type holds no fractions.
func (t Type) Whole() bool { return t != "Real" && !strings.HasPrefix(string(t), "Float") }

// ranges holds the least and greatest value of each type that holds a number. Those
// of 64-bit integers are as far as a float64 counts.
var ranges = map[Type][2]float64{
	"Real": {math.Inf(-1), math.Inf(1)}, "Float64": {math.Inf(-1), math.Inf(1)}, "Float32": {-math.MaxFloat32, math.MaxFloat32},
	"Int8": {math.MinInt8, math.MaxInt8}, "Int16": {math.MinInt16, math.MaxInt16}, "Int32": {math.MinInt32, math.MaxInt32},
	"UInt8": {0, math.MaxUint8}, "UInt16": {0, math.MaxUint16}, "UInt32": {0, math.MaxUint32},
	"Int64": {-1 << 53, 1 << 53}, "UInt64": {0, 1 << 53}, "Integer": {math.MinInt32, math.MaxInt32}, "Boolean": {0, 1},
}
