package td3

import "time"

// A governor allows a second thread only while it pays. Nothing but timing tells
// whether a second core is really free: other programs, a container's quota and
// a virtual machine's host may all take it.
//
// Two threads must on average beat the fastest round of one, which stands for
// one thread with a core to itself. If they do not, they rest, for longer after
// each failure. The zero value starts with one thread.
type governor struct {
	paired bool
	left   int           // spells until the mode changes, unless two threads fail first
	rest   int           // spells of the last rest
	bar    time.Duration // the fastest round in the last spell of one thread

	elapsed, fastest time.Duration // in the present spell
	rounds           int
}

const (
	// spell is long enough to span several of the system's time slices.
	spell = 25 * time.Millisecond
	// maxSpells keeps the time in the wrong mode under 2%.
	maxSpells = 64
)

// record notes the duration of one round.
func (g *governor) record(d time.Duration) {
	if g.rounds == 0 || d < g.fastest {
		g.fastest = d
	}
	g.elapsed += d
	g.rounds++
	if g.elapsed < spell {
		return
	}
	g.left--
	switch mean := g.elapsed / time.Duration(g.rounds); {
	case !g.paired:
		g.bar = g.fastest
		if g.left <= 0 {
			g.paired, g.left = true, maxSpells
		}
	case mean > g.bar:
		g.rest = min(4*g.rest+1, maxSpells)
		g.paired, g.left = false, g.rest
	default:
		g.rest /= 2
		g.paired = g.left > 0 // else one spell renews the bar
	}
	g.elapsed, g.rounds = 0, 0
}
