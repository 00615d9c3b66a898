package sim

import (
	"io"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/vehicle"
)

// An Observation is what the car can sense at one step, and what it may do. For a
// car with flaws, the state is an estimate, for the moment when this step's
// command starts to act.
type Observation struct {
	Time float64 // s; 0 on an episode's first step
	safety.State
	TimeGap   float64 // s, the driver's setting
	GapToKeep float64 // m, at the present speed
	// Interval holds the commands that will reach the car unchanged.
	safety.Interval
	// Comfort holds the commands within the comfort limits and the set speed,
	// whatever lies ahead, and whether or not the shield is on.
	Comfort safety.Interval
}

// A Controller asks for an acceleration, in m/s², once per step.
type Controller interface {
	// Reset starts a new episode.
	Reset()
	Accel(obs Observation) (float64, error)
}

// Release closes a controller that is an [io.Closer], as one that runs a program is.
func Release(c Controller) error {
	if closer, ok := c.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// An Episode is one car in traffic. [Episode.Reset] starts it, and can start it again.
type Episode struct {
	cfg    Config
	car    vehicle.Model
	shield *safety.Shield
	rate   float64 // steps per s; dividing by it gives times such as 0.3 exactly
	// A car with flaws has these in place of car and shield.
	flawed  *flawedCar
	robust  *safety.Robust
	reading safety.Reading

	decision safety.Decision // the shield's own
	sent     float64         // m/s²

	traffic Traffic
	road    road
	step    int
	leads   int // new leads so far
	now     Row // lacks request and command until the step is taken
	obs     Observation
	taken   Row
}

// NewEpisode returns an episode for the settings, or their first fault.
func NewEpisode(cfg Config) (*Episode, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	e := &Episode{cfg: cfg, car: vehicle.New(cfg.Vehicle), rate: 1 / cfg.Vehicle.Step}
	if flaws := cfg.trueFlaws(); flaws == (safety.Flaws{}) {
		e.shield = safety.New(cfg.Shield, cfg.Vehicle)
	} else {
		e.flawed, e.robust = newFlawedCar(cfg.Vehicle, flaws), safety.NewRobust(cfg.Shield, cfg.Vehicle, cfg.Flaws)
	}
	return e, nil
}

// Reset starts the episode at time 0. The seed draws what is random in the car itself.
func (e *Episode) Reset(traffic Traffic, seed uint64) {
	e.traffic, e.step, e.leads, e.now, e.taken = traffic, 0, 0, Row{}, Row{}
	start := traffic.Start(&e.cfg)
	if e.flawed == nil {
		e.shield.Reset()
	} else {
		e.flawed.start(start, seed)
		e.robust.Reset()
	}
	e.arrive(Ego{State: start})
}

// Observation returns what a controller sees now. The next step overwrites it.
func (e *Episode) Observation() *Observation { return &e.obs }

// Now returns the true state now, as a row without request or command. The next
// step overwrites it.
func (e *Episode) Now() *Row { return &e.now }

// Reading returns what the sensors say now, before any filter.
func (e *Episode) Reading() safety.Reading {
	if e.flawed == nil {
		return safety.Reading{State: e.obs.State, Odometer: e.now.Ego.Position}
	}
	return e.reading
}

// Decision returns what the shield makes of that reading. A row differs from it in
// claiming no guarantee behind a lead that the sensors have yet to report.
func (e *Episode) Decision() safety.Decision { return e.decision }

// Sent returns what the last step sent to the actuators, in m/s²: its command,
// less the estimated pull of the grade.
func (e *Episode) Sent() float64 { return e.sent }

// Step applies a request, in m/s², and returns the finished row, which the next
// step overwrites. The episode moves on, unless that row is its last.
func (e *Episode) Step(request float64) *Row {
	e.taken = e.now
	row := &e.taken
	row.Request = request
	row.Command = row.Admit(request, e.car.MinAccel)
	if e.sent = row.Command; e.flawed != nil {
		e.sent = e.robust.Actuate(row.Command)
	}
	if row.Last {
		return row
	}
	ego := Ego{Recovering: row.Reason == safety.TooClose || row.Reason == safety.UnseenLead}
	if e.flawed == nil {
		ego.State = e.car.Next(row.Ego, row.Command)
	} else {
		ego.State = e.flawed.next(row.Ego, e.sent)
	}
	e.step++
	e.arrive(ego)
	return row
}

// Drive lets the controller drive to the episode's end, and shows visit each row.
func (e *Episode) Drive(c Controller, visit func(*Row)) error {
	c.Reset()
	for {
		request, err := c.Accel(e.obs)
		if err != nil {
			return err
		}
		row := e.Step(request)
		visit(row)
		if row.Last {
			return nil
		}
	}
}

// arrive brings traffic, sensors and shield to the time of the present step.
func (e *Episode) arrive(ego Ego) {
	now, obs := &e.now, &e.obs
	hadLead, leadID := now.HasLead, now.Lead.ID

	now.Time, now.Ego = float64(e.step)/e.rate, ego.State
	now.Scene = e.traffic.Scene(now.Time, ego)
	e.road.settle(now, &e.taken)
	now.GapToKeep = e.cfg.Spacing.Gap(ego.Speed, now.TimeGap)

	obs.Time, obs.TimeGap, obs.GapToKeep = now.Time, now.TimeGap, now.GapToKeep
	obs.State = safety.State{Speed: ego.Speed, Accel: ego.Accel, SetSpeed: now.SetSpeed}
	if sight := e.cfg.Shield.SensorRange; now.HasLead && (sight == 0 || now.Lead.Gap <= sight) {
		// A lead that drives into range is not new: the shield allowed for it.
		obs.HasLead, obs.NewLead = true, !hadLead || now.Lead.ID != leadID
		obs.Gap, obs.LeadSpeed, obs.LeadAccel = now.Lead.Gap, now.Lead.Speed, now.Lead.Accel
	}

	now.Decision = safety.Decision{Interval: safety.Interval{Low: e.car.MinAccel, High: e.car.MaxAccel}}
	if e.flawed != nil {
		e.perceive()
	} else if obs.Comfort = e.shield.Comfort(&obs.State); e.cfg.Shielded {
		now.Decision = e.shield.Decide(obs.State)
	}
	if now.Manual || now.HasPedal {
		now.Decision = safety.Decision{}
		if now.HasPedal {
			now.Low = e.car.Clamp(now.Pedal)
			now.High = now.Low
		}
		if e.robust != nil {
			e.robust.Yield()
		}
	}
	obs.Interval, e.decision = now.Interval, now.Decision
	if e.flawed != nil && now.Guaranteed && e.flawed.delivered != e.leads {
		now.Guaranteed, now.Reason, now.Mode = false, safety.UnseenLead, max(now.Mode, safety.Recover)
	}
}

// perceive replaces the true observation by what a flawed car makes of it, and decides on that.
func (e *Episode) perceive() {
	obs := &e.obs
	if obs.NewLead {
		e.leads++
	}
	e.reading = e.flawed.sense(e.step, e.now.Ego.Position, sighting{obs.State, e.leads})
	obs.State = e.robust.Observe(e.reading)
	obs.GapToKeep = e.cfg.Spacing.Gap(obs.Speed, obs.TimeGap)
	if obs.Comfort = e.robust.Comfort(); e.cfg.Shielded {
		e.now.Decision = e.robust.Decide()
	}
}

// Run drives one episode and returns its trace.
func Run(cfg Config, traffic Traffic, c Controller, seed uint64) (Trace, error) {
	e, err := NewEpisode(cfg)
	if err != nil {
		return nil, err
	}
	var trace Trace
	e.Reset(traffic, seed)
	err = e.Drive(c, trace.Add)
	return trace, err
}
