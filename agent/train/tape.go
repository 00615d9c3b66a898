package train

import (
	"context"

	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// A motion is a change in the ego's position, speed and acceleration, or a
// derivative by them.
type motion [3]float64

const (
	position = iota
	speed
	accel
)

func (m motion) dot(n motion) float64 { return m[0]*n[0] + m[1]*n[1] + m[2]*n[2] }

// A tape drives an episode, and records the slopes of each step. They are
// differences of the very functions that drive: features, guard, car and reward.
//
// The other cars, and the noise, count as given. So does the memory of the features,
// which depends on those alone. An observation is an estimate for the moment when
// its command starts to act, so a change in the true state at that moment changes
// it alike, and a command's effects are recorded with it, a dead time earlier.
type tape struct {
	network           *nn.Predictor
	car               carSlopes
	inputs, egoInputs int
	entering          bool // a car was moving in at the last step
	steps             []slopes
	// For each step, the features, and then their derivatives by each part of the motion.
	features []float32
}

// slopes holds the derivatives of one step.
type slopes struct {
	raw             [policy.MaxOutputs]float32 // the network's output itself
	commandByRaw    [policy.MaxOutputs]float32
	commandByMotion motion // with the output held

	// Of the step's own reward, with the car's response included.
	rewardByMotion  motion
	rewardByCommand float64

	held bool // the step ends at rest, whatever the motion was
	// newCar says that a car has appeared. Traffic places it relative to the ego, so
	// no earlier command bears on what follows.
	newCar bool
}

// A tally sums up episodes.
type tally struct {
	Episodes, Steps, Collisions int
	Reward                      float64
}

func (t *tally) add(u tally) {
	*t = tally{t.Episodes + u.Episodes, t.Steps + u.Steps, t.Collisions + u.Collisions, t.Reward + u.Reward}
}

// record drives the environment's episode to its end, and returns what happened.
func (t *tape) record(ctx context.Context, e *Environment) (o tally, err error) {
	t.steps, t.features, t.entering = t.steps[:0], t.features[:0], false
	deadTime := e.episode.Shield().DeadSteps()
	for last := false; !last; o.Steps++ {
		if err := ctx.Err(); err != nil {
			return o, err
		}
		request := t.recordPolicy(e)
		decided := e.actor.Decided()
		reward, _ := e.Step(request)
		o.Reward += reward
		last = e.episode.Now().Last
		if at := o.Steps - deadTime; at >= 0 {
			s := &t.steps[at]
			s.recordReward(e, &t.car, reward)
			s.held = decided && e.episode.Now().Ego.Speed == 0
		}
	}
	if o.Episodes = 1; e.episode.Now().Collision() {
		o.Collisions = 1
	}
	return o, nil
}

// recordPolicy adds a step, and returns its request.
func (t *tape) recordPolicy(e *Environment) (request float64) {
	const h = 1e-3 // well above the rounding of a float32
	obs, x := &e.Observation().Observation, e.Features()
	t.steps = append(t.steps, slopes{newCar: (obs.NewLead || obs.Entering.Seen) && !t.entering})
	t.features, t.entering = append(t.features, x...), obs.Entering.Seen
	s := &t.steps[len(t.steps)-1]

	if !e.actor.Decided() {
		copy(s.raw[:], t.network.Predict(x))
	}
	request = e.actor.Act(&s.raw)
	command := obs.Clamp(request)
	for j := range e.outputs {
		raw := s.raw
		raw[j] += h
		s.commandByRaw[j] = float32((obs.Clamp(e.actor.Act(&raw)) - command) / h)
	}

	actor := e.actor
	for part := range s.commandByMotion {
		nudged := *obs
		e.nudge(&nudged, part, h)
		actor.Suppose(&nudged)
		at := len(t.features)
		t.features = append(t.features, actor.Features[:t.egoInputs]...)
		for j, moved := range t.features[at:] {
			t.features[at+j] = (moved - x[j]) * (1 / h)
		}
		s.commandByMotion[part] = (nudged.Clamp(actor.Act(&s.raw)) - command) / h
	}
	return request
}

// featuresAt returns those of a step.
func (t *tape) featuresAt(step int) []float32 {
	return t.features[step*(t.inputs+3*t.egoInputs):][:t.inputs]
}

// featuresBy returns their derivatives by a part of the motion, as far as they have any.
func (t *tape) featuresBy(step, part int) []float32 {
	return t.features[step*(t.inputs+3*t.egoInputs)+t.inputs+part*t.egoInputs:][:t.egoInputs]
}

// nudge changes an observation as h more of one part of the ego's motion would.
func (e *Environment) nudge(obs *safety.Observation, part int, h float64) {
	shield, was := e.episode.Shield(), obs.Comfort
	switch part {
	case position:
		obs.Gap, obs.Entering.Gap = obs.Gap-h, obs.Entering.Gap-h
	case speed:
		obs.Speed += h
		obs.GapToKeep, obs.ShortestGap = e.cfg.Spacing.Gap(obs.Speed, obs.TimeGap), shield.ShortestGap(obs.Speed)
		obs.Comfort = shield.Comfort(&obs.State)
	case accel:
		obs.Accel += h
		obs.Comfort = shield.Comfort(&obs.State)
	}
	follow := func(end float64) float64 {
		switch {
		case end == was.Low:
			return obs.Comfort.Low
		case end == was.High:
			return obs.Comfort.High
		case end > was.High || end == e.cfg.Vehicle.MinAccel: // the car's own limits
			return end
		}
		// The shield has set this end for the gap's sake, by a search whose own slopes
		// are steep and rough. They are taken to be those of a smooth rule to the same
		// end: let the room to stop in, gap − T·(v + τa), shrink by its own size each second.
		lag := e.cfg.Vehicle.Lag
		perRoom := 1 / (lag + obs.Speed/e.cfg.Shield.Braking.Fast) // 1/T
		return end - h*motion{perRoom, 1 + perRoom, lag}[part]
	}
	obs.High = follow(obs.High)
	obs.Low = min(follow(obs.Low), obs.High)
}

// recordReward notes the slopes of the environment's last reward.
func (s *slopes) recordReward(e *Environment, car *carSlopes, reward float64) {
	const h = 1e-6
	from, to := e.from, e.episode.Now()
	if to.Collision() {
		return
	}
	// The energy moves as it would on a level road.
	load, used := &e.load, to.Energy
	level := load.Energy(from.Ego, to.Ego, 0)
	start, end := placeOf(from), placeOf(to)
	slope := func(first, next motion) float64 {
		e.displace(from, &start, first, h)
		e.displace(to, &end, next, h)
		to.Energy = used + (load.Energy(from.Ego, to.Ego, 0) - level)
		return (e.reward() - reward) / h
	}
	for part := range s.rewardByMotion {
		var unit motion
		unit[part] = 1
		s.rewardByMotion[part] = slope(unit, car.byMotion[part])
	}
	command := from.Command
	from.Command += h
	s.rewardByCommand = slope(motion{}, car.byCommand)
	e.displace(to, &end, motion{}, h)
	from.Command, to.Energy = command, used
}

// A place is what the ego's motion decides of a row.
type place struct {
	ego                         vehicle.State
	gap, gapToKeep, shortestGap float64 // m
}

func placeOf(r *sim.Row) place { return place{r.Ego, r.Lead.Gap, r.GapToKeep, r.ShortestGap} }

// displace puts a row's ego h times a motion away from a place. A car at rest stays at rest.
func (e *Environment) displace(r *sim.Row, p *place, m motion, h float64) {
	r.Ego, r.GapToKeep, r.ShortestGap = p.ego, p.gapToKeep, p.shortestGap
	r.Ego.Position, r.Lead.Gap = p.ego.Position+h*m[position], p.gap-h*m[position]
	if p.ego.Speed == 0 {
		return
	}
	r.Ego.Accel += h * m[accel]
	if m[speed] != 0 {
		shield := e.episode.Shield()
		r.Ego.Speed += h * m[speed]
		r.GapToKeep = e.cfg.Spacing.Gap(r.Ego.Speed, r.TimeGap)
		r.ShortestGap += shield.ShortestGap(r.Ego.Speed) - shield.ShortestGap(p.ego.Speed)
	}
}

// carSlopes holds the change in a rolling car's next motion for a unit more of each
// part of its motion, and of its command. The car is linear, so they are exact.
type carSlopes struct {
	byMotion  [3]motion
	byCommand motion
}

func newCarSlopes(p vehicle.Params) (c carSlopes) {
	const rolling = 100 // m/s
	car := vehicle.New(p)
	change := func(m motion, u float64) motion {
		base := car.Roll(vehicle.State{Speed: rolling}, 0)
		next := car.Roll(vehicle.State{Position: m[position], Speed: rolling + m[speed], Accel: m[accel]}, u)
		return motion{next.Position - base.Position, next.Speed - base.Speed, next.Accel - base.Accel}
	}
	for i := range c.byMotion {
		var unit motion
		unit[i] = 1
		c.byMotion[i] = change(unit, 0)
	}
	c.byCommand = change(motion{}, 1)
	return c
}
