package td3

import "time"

// A governor chooses between one thread and two by timing both. Nothing else
// tells whether a second core is really free: other programs, a container's
// quota and a virtual machine's host may all take it.
type governor struct {
	solo bool

	elapsed time.Duration // in the present spell
	rounds  int

	rival  time.Duration // what a round took in the other mode's last spell
	trying bool          // whether this spell is a trial of the slower mode
	tenure int           // spells between trials
	left   int           // spells until the next
}

const (
	// spell is long enough to span several of the system's time slices.
	spell = 25 * time.Millisecond
	// maxTenure keeps trials of a mode that is half as fast under 1% of the time.
	maxTenure = 64
)

// record notes the duration of one round.
func (g *governor) record(d time.Duration) {
	g.elapsed += d
	g.rounds++
	if g.elapsed < spell {
		return
	}
	cost := g.elapsed / time.Duration(g.rounds)
	g.elapsed, g.rounds = 0, 0
	g.left--
	slower := cost > g.rival
	switch {
	case g.trying && slower:
		g.tenure = min(4*g.tenure, maxTenure)
		g.solo, g.rival, g.trying, g.left = !g.solo, cost, false, g.tenure
	case g.trying:
		g.trying, g.tenure, g.left = false, 1, 1
	case slower || g.left <= 0:
		g.solo, g.rival, g.trying, g.tenure = !g.solo, cost, true, max(1, g.tenure)
	}
}
