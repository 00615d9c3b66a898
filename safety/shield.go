package safety

import (
	"math"

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/safety/internal/proof"
)

// rounding is the shortfall, in m or s, that is put down to arithmetic.
const rounding = 1e-9

// A Shield keeps one car safe. Each step, call [Shield.Observe] and then
// [Shield.Admit]. It holds no pointer, so a copy is a snapshot.
type Shield struct {
	set     Settings
	flaws   Flaws
	spacing Spacing
	bounds  proof.Bounds

	comfortable, full plan
	cutInBraking      float64 // m/s²
	sight             float64 // m within which every car is read
	topSpeed          float64 // m/s from which the car can stop within sight
	shortestGaps      [gapSpeeds]float64
	sensorDelay       float64 // s
	blindTime         float64 // s from a change in the road to the first effect of the answer, at most
	confirmation      int     // steps from an object's first reading until it counts
	unconfirmed       float64 // s for which that can take, dropouts included
	longestMemory     float64 // readings
	uncertain         bool    // the proof's bounds are wider than the estimates

	step         int     // −1 before the first usable reading
	speed, accel float64 // the ego's, as last read
	odometer     history // m; as deep as the sensor's delay
	pending      proof.Pending
	sent         float64 // m/s², to the actuators at this step
	pedalAt      int     // the last step at which the driver drove
	ego          egoFilter
	monitor      monitor

	tracks  [maxTracks]track
	count   int
	lead    int  // an index into tracks, or −1
	swapped bool // the lead of the State is another car than at the last reading
	seenAt  int  // the step that the last reading of the road describes
	// missedAt is the last step whose reading failed beyond what is declared, or −1, and
	// resumedAt the first that a reading of the road describes after that.
	missedAt, resumedAt int
	// horizon is the nearest position that an unseen car could have then. While
	// sighted, the guarantee covers one at rest there.
	horizon float64
	sighted bool

	obs      Observation
	decision Decision
}

// New returns a shield that is ready for its first step, or the first fault of the settings.
func New(c Config) (*Shield, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	const memoryTime = 1 // s; a longer one is calmer, but trails the lead, so that speed waves grow
	car, f := c.Flaws.Gripping(c.Vehicle), c.Flaws
	s := &Shield{
		set: c.Shield, flaws: f, spacing: c.Spacing, bounds: c.bounds(), cutInBraking: c.CutInBraking(),
		sight: math.Inf(1), longestMemory: max(firstMemory, memoryTime/car.Step),
	}
	s.ego = egoFilter{flaws: f, limits: car, maxPush: f.Push(), exact: f.Push()+f.LagSpread+f.AccelNoise+f.EgoSpeedNoise == 0}
	s.odometer.depth, s.ego.sent.depth = car.Steps(f.SensorDelay), s.bounds.Latest
	if f.DeadTimeSpread > 0 {
		s.ego.sent.depth = int(math.Round(f.DeadTime / car.Step))
	}
	s.sensorDelay = float64(s.odometer.depth) * car.Step
	s.blindTime = s.sensorDelay + f.Dropout + float64(s.bounds.Latest)*car.Step
	s.uncertain = !s.ego.exact || s.blindTime+f.GapNoise+f.SpeedNoise > 0 || s.bounds.Fastest != s.bounds.Slowest
	if s.confirmation = f.Confirmation(car.Step); s.confirmation > 0 {
		s.unconfirmed = float64(s.confirmation)*car.Step + f.Dropout
	}
	if c.Shield.SensorRange > 0 {
		s.sight = c.Shield.SensorRange - 2*f.GapNoise
	}
	if !s.ego.exact {
		// The rest is for the road, and for errors in the estimates.
		s.set.Jerk, s.set.Accel, s.set.Braking = s.set.Jerk.share(0.95), s.set.Accel.share(0.98), s.set.Braking.share(0.98)
	}
	s.full = plan{braking: f.FullBraking(car)}
	s.comfortable = plan{min(s.set.Braking.least(), s.full.braking), s.set.Jerk.least()}
	s.Reset()
	s.tabulate()
	return s, nil
}

// Reset starts a new drive.
func (s *Shield) Reset() {
	s.step, s.pedalAt, s.count, s.lead, s.seenAt = -1, -2-s.bounds.Latest, 0, -1, 0
	s.missedAt, s.resumedAt = -1, 0
	s.swapped, s.sighted, s.horizon, s.monitor = false, false, 0, monitor{quiet: spellEnd}
	s.obs = Observation{Step: s.bounds.Step}
	s.ego.start(0, 0)
	s.fail()
}

// Observe takes this step's reading, and decides on the safe commands. A reading that
// is not finite gets full braking. The next step overwrites the result.
func (s *Shield) Observe(r *Reading) *Observation {
	usable := r.usable()
	if usable || s.step >= 0 {
		s.readEgo(r, usable)
		s.readRoad(r, usable)
	}
	if usable {
		s.estimate(r)
		s.obs.Comfort = s.Comfort(&s.obs.State)
		s.decide(r)
	} else {
		// The odometer runs on a guess. At the start, the next reading may describe a time before this one.
		s.missedAt = max(0, s.step)
		s.monitor.suspect(NotFinite)
		s.fail()
	}
	s.obs.Interval = s.decision.Interval
	s.sent = s.ego.compensate(s.decision.High) // the worst, should Admit not be called
	return &s.obs
}

// fail decides on full braking.
func (s *Shield) fail() {
	full := Interval{s.bounds.Full, s.bounds.Full}
	s.obs.Comfort, s.decision = full, Decision{Interval: full, Mode: Emergency, Reason: NotFinite}
}

// readEgo moves on by a step, and takes what a reading says of the car itself.
func (s *Shield) readEgo(r *Reading, usable bool) {
	b := &s.bounds
	if s.step++; s.step == 0 {
		s.ego.start(r.Speed, r.Accel)
		s.odometer.fill(0)
		s.monitor.trust(b, r)
		b.Fill(&s.pending, r.Accel+b.AccelError)
		s.speed, s.accel = r.Speed, r.Accel
		return
	}
	before, acted := s.speed, b.Send(&s.pending, s.sent)
	s.ego.advance(s.sent, r, usable)
	s.monitor.wait(b.Step)
	s.speed, s.accel = r.Speed, r.Accel
	switch {
	case !usable:
		s.speed, s.accel, s.monitor.speed = s.ego.now.Speed, s.ego.now.Accel, math.Inf(1)
	case s.step <= s.pedalAt+b.Latest+1 || s.monitor.speed == math.Inf(1): // there is nothing to check it against
		s.monitor.trust(b, r)
	default:
		s.monitor.check(b, r, acted)
	}
	s.odometer.push(s.odometer.ago(0) + b.Step*(before+s.speed)/2)
}

// Decision returns what the shield has made of the last reading.
func (s *Shield) Decision() Decision { return s.decision }

// Admit returns the command that the car gets for a request, in m/s²: the nearest in
// the interval. A request that is not finite shows that the controller has failed,
// and gets full braking, unless the driver has the controls.
func (s *Shield) Admit(request float64) Command {
	c := Command{Decision: s.decision, Accel: s.decision.Clamp(request)}
	if !finite.Is(request) {
		if c.Reason != Driver {
			c.Interval, c.Mode = Interval{s.bounds.Full, s.bounds.Full}, Emergency
		}
		c.Accel = c.Low
	}
	c.Send = s.Bypass(c.Accel)
	return c
}

// Bypass takes the place of [Shield.Admit] for a command, in m/s², that need not lie
// in the interval, and returns what to send. Above it, nothing is guaranteed. One that
// is not finite gets full braking.
func (s *Shield) Bypass(command float64) float64 {
	if !finite.Is(command) {
		command = s.bounds.Full
	}
	s.obs.Sent, s.sent = command, s.ego.compensate(command)
	if command > s.decision.High {
		s.endGuarantees()
	}
	return s.sent
}

// Amend says that the actuators got another value than was to be sent, as when a bus
// rounds it. One above the interval ends the guarantee until it is shown afresh.
func (s *Shield) Amend(sent float64) {
	const printed = 1e-6 // m/s², what a value may lose on its way through text
	if !(sent <= s.ego.compensate(s.decision.High)+printed) {
		s.endGuarantees()
	}
	if finite.Is(sent) {
		sent = s.ego.limits.Clamp(sent)
		s.obs.Sent += sent - s.sent
		s.sent = sent
	}
}

// DeadSteps returns the likely dead time, in steps, over which observations are carried.
func (s *Shield) DeadSteps() int { return s.ego.sent.depth }

// car returns the model that comfort plans its stops with.
func (s *Shield) car() *dynamics { return &s.ego.quickBrakes }
