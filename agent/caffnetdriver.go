package agent

import (
	"math"
	"sync"

	"github.com/headway/headway/agent/policy"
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

// A barrierDriver follows a policy that ends in CAffNet.
type barrierDriver struct {
	*learned
	config     *Config
	layer      *policy.BarrierLayer
	constraint [policy.BarrierConstraint]float32
	use        *BarrierUse
}

func (p *Policy) barrierDriver() *barrierDriver {
	return &barrierDriver{learned: p.learned(), config: &p.Config, layer: policy.NewBarrierLayer(p.Config.CAffNet), use: new(BarrierUse)}
}

func (d *barrierDriver) Accel(obs sim.Observation) (float64, error) {
	d.See(&obs)
	if d.Choice.Low == d.Choice.High {
		return d.Choice.Low, nil
	}
	d.config.Constrain(d.constraint[:], &obs, d.Choice)
	raw := d.actor.Predict(d.Features[:])
	request := d.Choice.Clamp(obs.Accel + d.layer.Correct(raw, d.constraint[:], 0))
	d.count(math.Abs(request - d.Choice.Clamp(obs.Accel+float64(raw[0]))))
	return request, nil
}

func (d *barrierDriver) count(change float64) {
	const noticeable = 0.01 // m/s²
	d.use.Steps++
	relaxed, onBarrier := d.layer.Latest()
	if relaxed {
		d.use.Relaxed++
	}
	if change > noticeable && (relaxed || onBarrier) {
		d.use.Changed++
		d.use.MaxChange = max(d.use.MaxChange, change)
	}
}

// barrierLog holds the counts of all the controllers of a [Kind].
type barrierLog struct {
	mu   sync.Mutex
	uses []*BarrierUse
}

func (p *Policy) barrierKind(name string) Kind {
	log := new(barrierLog)
	return Kind{Name: name, Policy: p, barriers: log, New: func(Options) (sim.Controller, error) {
		d := p.barrierDriver()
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
