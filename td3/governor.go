package td3

import "time"

// A governor allows a second thread only while it pays. Nothing but timing tells
// whether a second core is really free: other programs, a container's quota and
// a virtual machine's host may all take it.
//
// It decides once in each period. Two threads must on average beat the fastest round
// of one, which stands for one thread with a core to itself. If they do not, it
// goes back to one, with exponential backoff. The zero value starts with one thread.
type governor struct {
	paired   bool
	left     int           // periods until the mode changes, unless two threads fail first
	backoff  int           // periods with one thread after the last failure
	baseline time.Duration // the fastest round in the last period of one thread

	elapsed, fastest time.Duration // in the present period
	rounds           int
}

const (
	// period is long enough to span several of the system's time slices.
	period = 25 * time.Millisecond
	// maxPeriods keeps the time in the wrong mode under 2%.
	maxPeriods = 64
)

// record notes the duration of one round.
func (g *governor) record(d time.Duration) {
	if g.rounds == 0 || d < g.fastest {
		g.fastest = d
	}
	g.elapsed += d
	g.rounds++
	if g.elapsed < period {
		return
	}
	g.left--
	switch mean := g.elapsed / time.Duration(g.rounds); {
	case !g.paired:
		g.baseline = g.fastest
		if g.left <= 0 {
			g.paired, g.left = true, maxPeriods
		}
	case mean > g.baseline:
		g.backoff = min(4*g.backoff+1, maxPeriods)
		g.paired, g.left = false, g.backoff
	default:
		g.backoff /= 2
		g.paired = g.left > 0 // else one period renews the baseline
	}
	g.elapsed, g.rounds = 0, 0
}
