package message

import (
	"strconv"

	"github.com/headway/headway/safety"
)

// An Outcome is what an agent is told of a step, in Gymnasium's terms.
type Outcome struct {
	Observation           []float32
	Reward                float64
	Terminated, Truncated bool
	// Info has for its interval the commands among which the agent chooses.
	Info Situation
}

// AppendLine appends the outcome as a line of JSON.
func (o *Outcome) AppendLine(b []byte) []byte {
	b = append(b, `{"observation":[`...)
	for i, feature := range o.Observation {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendNumber(b, float64(feature), 32)
	}
	b = appendNumber(append(b, `],"reward":`...), o.Reward, 64)
	b = strconv.AppendBool(append(b, `,"terminated":`...), o.Terminated)
	b = strconv.AppendBool(append(b, `,"truncated":`...), o.Truncated)
	return append(o.Info.appendJSON(append(b, `,"info":`...)), "}\n"...)
}

// Request returns the acceleration that an action asks for. Actions from −1 to 1
// span the choice, and others count as the nearer end.
func Request(action float64, choice safety.Interval) float64 {
	share := (min(max(action, -1), 1) + 1) / 2
	return choice.Clamp(choice.Low + share*(choice.High-choice.Low))
}
