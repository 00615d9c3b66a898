package agent

import (
	"math"
	"sync"

	"github.com/headway/headway/sim"
)

// BarrierUse says what the barrier rows of a CAffNet policy did.
type BarrierUse struct {
	// Steps counts those in which the actor had a choice of commands.
	Steps int `json:"steps"`
	// Changed counts the steps in which a barrier row moved the command more than
	// 0.01 m/s² from what the shield alone would have made of the proposal.
	Changed int `json:"changed"`
	// MaxChange is the largest such move, in m/s².
	MaxChange float64 `json:"max_change_mps2"`
	// Relaxed counts the steps in which no allowed command kept both rows.
	Relaxed int `json:"relaxed"`
}

// A barrierDriver follows a policy that ends in CAffNet, and counts what its rows do.
type barrierDriver struct {
	learned
	use *BarrierUse
}

func (d barrierDriver) Accel(obs sim.Observation) (float64, error) {
	const noticeable = 0.01 // m/s²
	request, err := d.learned.Accel(obs)
	if err != nil || d.Decided() {
		return request, err
	}
	guard := &d.Barriers
	d.use.Steps++
	if guard.Relaxed {
		d.use.Relaxed++
	}
	if change := math.Abs(request - d.Choice.Clamp(guard.Proposed)); change > noticeable && (guard.Relaxed || guard.Active) {
		d.use.Changed++
		d.use.MaxChange = max(d.use.MaxChange, change)
	}
	return request, nil
}

// barrierLog holds the counts of all the controllers of a [Kind].
type barrierLog struct {
	mu   sync.Mutex
	uses []*BarrierUse
}

func (p *Policy) barrierKind(name string) Kind {
	log := new(barrierLog)
	return Kind{Name: name, Policy: p, barriers: log, New: func(Options) (sim.Controller, error) {
		d := barrierDriver{learned{p.NewFollower()}, new(BarrierUse)}
		log.mu.Lock()
		defer log.mu.Unlock()
		log.uses = append(log.uses, d.use)
		return d, nil
	}}
}

// BarrierUse sums over the kind's controllers, none of which may be driving. It
// returns nil unless they follow a CAffNet policy.
func (k Kind) BarrierUse() *BarrierUse {
	if k.barriers == nil {
		return nil
	}
	k.barriers.mu.Lock()
	defer k.barriers.mu.Unlock()
	var sum BarrierUse
	for _, u := range k.barriers.uses {
		sum = BarrierUse{sum.Steps + u.Steps, sum.Changed + u.Changed, max(sum.MaxChange, u.MaxChange), sum.Relaxed + u.Relaxed}
	}
	return &sum
}
