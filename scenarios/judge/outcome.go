package judge

import (
	"fmt"

	"github.com/headway/headway/sim"
)

// An Outcome is how one case went.
type Outcome struct {
	Index    int       `json:"-"` // of the case in its set
	Name     string    `json:"name"`
	Source   string    `json:"source"`
	Passed   bool      `json:"passed"`
	Failures []Failure `json:"failures"`
	// OutOfReach says why no controller could pass the case with this car. It then
	// neither passes nor has failures.
	OutOfReach string `json:"out_of_reach,omitempty"`
	sim.Result
	Impact *Impact `json:"impact,omitempty"`
	// CutShort names an event that was still due when the file's own stop trigger ended the case.
	CutShort string `json:"cut_short,omitempty"`
	// Worse says what has worsened since a baseline.
	Worse []string `json:"worse,omitempty"`
	// Known says that the case fails no worse than in a baseline, which excuses it.
	Known bool `json:"known,omitempty"`
}

// A Verdict sums up an outcome. Those that need attention sooner are less.
type Verdict int

// The verdicts.
const (
	Worse Verdict = iota // than in a baseline, whether or not the case passes
	Failed
	KnownFailure
	OutOfReach
	Passed
)

// Fails says whether the verdict fails a test.
func (v Verdict) Fails() bool { return v <= Failed }

// Verdict sums up the outcome.
func (o *Outcome) Verdict() Verdict {
	switch {
	case len(o.Worse) > 0:
		return Worse
	case o.Passed:
		return Passed
	case o.OutOfReach != "":
		return OutOfReach
	case o.Known:
		return KnownFailure
	}
	return Failed
}

// Faults returns what has worsened, followed by the case's failures.
func (o *Outcome) Faults() []string {
	var faults []string
	for _, text := range o.Worse {
		faults = append(faults, "worse than the baseline: "+text)
	}
	for _, f := range o.Failures {
		faults = append(faults, f.String())
	}
	return faults
}

// Remarks returns what else a reader should know of the case.
func (o *Outcome) Remarks() []string {
	var remarks []string
	if o.OutOfReach != "" {
		remarks = append(remarks, "out of reach: "+o.OutOfReach)
	} else if o.Impact != nil && (o.Passed || !isCollision(o.Failures[0])) {
		remarks = append(remarks, "allowed: "+o.Impact.String())
	}
	if o.Contradicted != "" {
		remarks = append(remarks, "the shield saw an assumption broken, and withdrew its guarantee: "+o.Contradicted)
	}
	if o.SideContact != nil {
		remarks = append(remarks, fmt.Sprintf("side contact: a car alongside or behind touched the ego at %.1f s, which is no collision", *o.SideContact))
	}
	if o.CutShort != "" {
		remarks = append(remarks, fmt.Sprintf("cut short: the file's stop trigger ended it before %s, which was due", o.CutShort))
	}
	return remarks
}
