package fmi

// PlanVersion changes with [Plan] and what follows it, so that headway and
// headway-fmu notice when they come from different releases.
const PlanVersion = 1

// A Plan tells headway-fmu how to run an FMU that is unpacked in its working
// directory. It is the first line of that program's input, as JSON.
//
// Each step then is a message of little-endian float64 values: 1 if it starts an
// episode and otherwise 0, and then those of the inputs. The answer is the output's
// value at the end of the step, as a line of text.
type Plan struct {
	PlanVersion int
	Version     int // of FMI
	Library     string
	Token       string
	// Step is the caller's step, and Substep the FMU's, in s.
	Step, Substep float64

	Inputs []Group
	Output Group
	// OutputIndex is the place of the answer among that group's values.
	OutputIndex int
}

// A Group is variables that one call sets or gets.
type Group struct {
	Type  Type
	Fixed bool // set only at the start of an episode
	Refs  []uint32
	Len   int // values in all, which is more than the references if there are arrays
}
