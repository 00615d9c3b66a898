package sim

import (
	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/vehicle"
)

// An Episode is one car in traffic. [Episode.Reset] starts it, and can start it again.
type Episode struct {
	cfg     Config
	car     vehicle.Model
	shield  *safety.Shield
	rate    float64 // steps per s; dividing by it gives times such as 0.3 exactly
	plant   Plant   // nil for an ideal car
	hills   hills
	load    RoadLoad
	sensor  sensor
	reading *safety.Reading

	traffic  Traffic
	road     road
	step     int
	now      Row // lacks request and command until the step is taken
	obs      Observation
	taken    Row
	seen     Observation // that of the row taken, if it is kept
	raw      rawView
	foreseen bool // the lead has been beyond the sensor's range
}

// NewEpisode returns an episode for the settings, or their first fault.
func NewEpisode(cfg Config) (*Episode, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	shield, err := safety.New(cfg.Safety())
	e := &Episode{cfg: cfg, car: vehicle.New(cfg.Vehicle), shield: shield, rate: 1 / cfg.Vehicle.Step}
	e.sensor = newSensor(cfg.Vehicle, cfg.trueFlaws(), cfg.Shield.SensorRange)
	e.obs.Objects = make([]safety.Track, 0, 2*safety.MaxObjects)
	e.plant, e.hills.steepest, e.load = cfg.newPlant(), cfg.trueFlaws().Pull(), cfg.Body.RoadLoad()
	return e, err
}

// Reset starts the episode at time 0. The seed draws what is random in the car itself.
func (e *Episode) Reset(traffic Traffic, seed uint64) {
	e.traffic, e.step, e.now, e.taken, e.foreseen = traffic, 0, Row{}, Row{}, false
	start := traffic.Start(&e.cfg)
	if e.plant != nil {
		e.plant.Reset(start, seed)
	}
	e.hills.reset(seed)
	e.sensor.reset(seed)
	e.shield.Reset()
	e.arrive(Ego{State: start})
}

// Observation returns what a controller sees now. The next step overwrites it.
func (e *Episode) Observation() *Observation { return &e.obs }

// Now returns the true state now, as a row without request or command. The next
// step overwrites it.
func (e *Episode) Now() *Row { return &e.now }

// Reading returns what the sensors say now, before any filter. The next step overwrites it.
func (e *Episode) Reading() *safety.Reading { return e.reading }

// Shield returns the episode's shield, to be looked at and not stepped. A row differs
// from its decision in claiming no guarantee behind a lead that it has yet to read.
func (e *Episode) Shield() *safety.Shield { return e.shield }

// Step applies a request, in m/s², and returns the finished row, which the next
// step overwrites. The episode moves on, unless that row is its last.
func (e *Episode) Step(request float64) *Row {
	e.taken = e.now
	row := &e.taken
	row.Request = request
	if e.cfg.KeepSeen {
		e.seen, row.Seen = Observation{Time: e.obs.Time, Observation: e.obs.Observation, Objects: append(e.seen.Objects[:0], e.obs.Objects...)}, &e.seen
	}
	var sent float64 // m/s², to the actuators: the command less the estimated push of the road
	if e.cfg.Shielded || row.Reason == safety.Driver {
		c := e.shield.Admit(request)
		row.Interval, row.Mode, row.Command, sent = c.Interval, max(row.Mode, c.Mode), c.Accel, c.Send
	} else {
		if !finite.Is(request) {
			row.High, row.Mode, request = row.Low, safety.Emergency, row.Low
		}
		row.Command = row.Clamp(request)
		sent = e.shield.Bypass(row.Command)
	}
	if row.Last {
		return row
	}
	var ego Ego
	pull := e.hills.next(row, e.car.Step)
	if e.plant == nil {
		ego.State = e.car.Roll(row.Ego, e.car.Clamp(sent)+pull)
	} else {
		ego.State = e.plant.Next(row.Ego, sent, pull)
	}
	e.now.Energy += e.load.Energy(row.Ego, ego.State, pull)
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
	now := &e.now
	now.Time, now.Ego = float64(e.step)/e.rate, ego.State
	now.Scene = e.traffic.Scene(now.Time, ego)
	e.road.settle(now, &e.taken)
	now.GapToKeep = e.cfg.Spacing.Gap(ego.Speed, now.TimeGap)
	e.reading = e.sensor.read(e.step, now, &e.taken)
	e.observe()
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
