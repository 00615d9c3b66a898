package safety_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0x5afe))} }

func (d dice) in(lo, hi float64) float64 { return lo + (hi-lo)*d.Float64() }

// edgy is like in, but lands on each end one time in four.
func (d dice) edgy(lo, hi float64) float64 { return min(max(d.in(1.5*lo-hi/2, 1.5*hi-lo/2), lo), hi) }

// scale shrinks the count of a heavy test under -short.
func scale(n int) int {
	if testing.Short() {
		return max(1, n/20)
	}
	return n
}

// A road is traffic with one lead, which appears at a given time.
type road struct {
	speed, setSpeed float64 // m/s, of the ego
	duration        float64 // s
	appears         float64 // s
	gap, leadSpeed  float64 // then
	// accel picks the lead's acceleration. Without it, the lead holds its speed.
	accel func(time float64, lead vehicle.State) float64

	step    float64
	present bool
	lead    vehicle.State
}

func (r *road) Start(cfg *sim.Config) vehicle.State {
	r.step, r.present = cfg.Vehicle.Step, false
	return vehicle.State{Speed: r.speed}
}

func (r *road) Scene(time float64, ego sim.Ego) sim.Scene {
	if r.present {
		r.lead = r.lead.Hold(r.step)
	} else if time >= r.appears {
		r.present, r.lead = true, vehicle.State{Position: ego.Position + r.gap, Speed: r.leadSpeed}
	}
	if r.present && r.accel != nil {
		if r.lead.Accel = r.accel(time, r.lead); r.lead.Speed == 0 {
			r.lead.Accel = max(0, r.lead.Accel)
		}
	}
	return sim.Scene{
		HasLead: r.present, SetSpeed: r.setSpeed, TimeGap: 1.5, Last: time >= r.duration,
		Lead: sim.Lead{Gap: r.lead.Position - ego.Position, Speed: r.lead.Speed, Accel: r.lead.Accel},
	}
}

// stopping returns a road on which the lead brakes to rest from a given time.
func stopping(speed, gap, at, braking float64) *road {
	return &road{
		speed: speed, setSpeed: speed, duration: at + 10 + speed/braking, gap: gap, leadSpeed: speed,
		accel: func(time float64, _ vehicle.State) float64 {
			if time < at {
				return 0
			}
			return -braking
		},
	}
}

// hostileRoad returns a minute behind a lead that lures the ego on and brakes as
// hard as the shield assumes.
func hostileRoad(d dice, cfg sim.Config) *road {
	accel, until := 0.0, d.edgy(0, 10)
	speed := d.edgy(0, 40)
	return &road{
		speed: speed, setSpeed: d.in(10, 60), duration: 60,
		gap: 3 + speed*d.in(0.5, 4), leadSpeed: max(0, speed+d.in(-3, 5)),
		accel: func(time float64, lead vehicle.State) float64 {
			if time >= until {
				accel, until = d.edgy(-cfg.Shield.LeadBraking, 0), time+6*math.Pow(d.Float64(), 3)
				if d.IntN(3) > 0 && lead.Speed < 45 {
					accel = d.edgy(0, 4)
				}
			}
			return accel
		},
	}
}

// A driver is a controller written as a function.
type driver func(sim.Observation) float64

func (driver) Reset() {}

func (f driver) Accel(obs sim.Observation) (float64, error) { return f(obs), nil }

func fullThrottle(sim.Observation) float64 { return 100 }

// hostileDriver mostly floors it, and at times pumps the pedals or picks at random.
func hostileDriver(d dice) driver {
	style := 0
	return func(obs sim.Observation) float64 {
		if d.IntN(30) == 0 {
			style = d.IntN(8)
		}
		switch style {
		case 0:
			return d.edgy(obs.Low, obs.High)
		case 1:
			return 100 * math.Sin(4*obs.Time)
		}
		return 100
	}
}

func drive(t testing.TB, cfg sim.Config, r *road, c driver, seed int) sim.Trace {
	t.Helper()
	episode, err := sim.NewEpisode(cfg)
	require.NoError(t, err)
	episode.Reset(r, uint64(seed))
	trace := make(sim.Trace, 0, cfg.Vehicle.Steps(r.duration)+2)
	require.NoError(t, episode.Drive(c, trace.Add))
	return trace
}

func newShield(t testing.TB, cfg sim.Config) *safety.Shield {
	t.Helper()
	shield, err := safety.New(cfg.Safety())
	require.NoError(t, err)
	return shield
}

// decide returns the decision on one more reading.
func decide(shield *safety.Shield, x safety.State) safety.Decision {
	shield.Observe(&safety.Reading{State: x, TimeGap: 1.5})
	return shield.Decision()
}

// with returns the settings after a change.
func with(cfg sim.Config, change func(*sim.Config)) sim.Config {
	change(&cfg)
	return cfg
}

// randomCar returns an ideal car and a shield far from the defaults.
func randomCar(d dice) sim.Config {
	cfg := sim.DefaultConfig()
	cfg.Vehicle = vehicle.Params{Step: d.edgy(0.04, 0.5), Lag: d.edgy(0.01, 2), MinAccel: -d.in(2, 12), MaxAccel: d.in(1, 8)}
	cfg.Shield.LeadBraking = -cfg.Vehicle.MinAccel * []float64{d.in(0.3, 1), d.in(0.97, 1), 1, d.in(1, 2)}[d.IntN(4)]
	cfg.Shield.OrdinaryBraking = d.in(0.1, 4)
	cfg.Shield.MinGap = d.in(0.5, 5)
	cfg.Shield.SensorRange = []float64{0, 80, 200}[d.IntN(3)]
	if d.IntN(2) == 0 { // comfort that leaves the guarantee to do all the work
		cfg.Shield.Braking, cfg.Shield.Jerk = safety.Limit{Slow: 20, Fast: 20}, safety.Limit{Slow: 100, Fast: 100}
	}
	return cfg
}
