package safety_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// The simulator's noise is random and its hills are smooth. In a harsh world every
// error is as large as declared and switches at will, and the car moves by a model of
// its own. A copy goes on alike, given the same commands.
type harsh struct {
	cfg                     sim.Config
	deadTime, lag, brakeLag float64
	script                  []turn // one for each step
	step                    int
	ego, lead               vehicle.State
	sent                    []float64
	seen                    []vehicle.State // gap and the lead's motion, at each step
	appears                 int             // the step from which there is a lead
	leastGap                float64
	grip                    float64 // m/s², the true full braking
}

// A turn is what the world does at one step. The errors are shares of their bounds.
type turn struct {
	gap, leadSpeed, speed, accel, push float64
	leadAccel                          float64
	blind                              bool
}

func newHarsh(d dice, cfg sim.Config, steps int, leadBraking float64) *harsh {
	f, dt := cfg.Flaws, cfg.Vehicle.Step
	w := &harsh{
		cfg: cfg, deadTime: max(0, f.DeadTime+d.edgy(-1, 1)*f.DeadTimeSpread), leastGap: math.Inf(1), grip: cfg.Vehicle.MinAccel,
		lag: cfg.Vehicle.Lag + d.edgy(-1, 1)*f.LagSpread, brakeLag: cfg.Vehicle.Braking().Lag + d.edgy(-1, 1)*f.LagSpread,
	}
	now, blind := turn{gap: 1, leadSpeed: 1, speed: -1, accel: -1, push: 1}, 0
	for step := range steps {
		if d.IntN(5) == 0 {
			*[]*float64{&now.gap, &now.leadSpeed, &now.speed, &now.accel, &now.push}[d.IntN(5)] = d.edgy(-1, 1)
		}
		if d.IntN(25) == 0 {
			now.leadAccel = []float64{-leadBraking, 3, 3, 0}[d.IntN(4)]
		}
		if blind--; blind < 0 && step > 4 && d.IntN(10) == 0 {
			blind = int(f.Dropout/dt + 1e-6)
		}
		now.blind = blind > 0
		w.script = append(w.script, now)
	}
	return w
}

func (w *harsh) fork() *harsh {
	other := *w
	other.sent, other.seen = slices.Clone(w.sent), slices.Clone(w.seen)
	return &other
}

func (w *harsh) read() *safety.Reading {
	f, now := &w.cfg.Flaws, w.script[w.step]
	if w.lead.Accel = now.leadAccel; w.lead.Speed == 0 {
		w.lead.Accel = max(0, w.lead.Accel)
	}
	w.seen = append(w.seen[:w.step], vehicle.State{Position: w.lead.Position - w.ego.Position, Speed: w.lead.Speed, Accel: w.lead.Accel})
	at := max(0, w.step-w.cfg.Vehicle.Steps(f.SensorDelay))
	return &safety.Reading{Blind: now.blind, TimeGap: 1.5, State: safety.State{
		Speed: w.ego.Speed + now.speed*f.EgoSpeedNoise, Accel: w.ego.Accel + now.accel*f.AccelNoise, SetSpeed: 45,
		HasLead: at >= w.appears && (w.seen[at].Position <= w.cfg.Shield.SensorRange || w.cfg.Shield.SensorRange == 0),
		Gap:     w.seen[at].Position + now.gap*f.GapNoise, LeadSpeed: w.seen[at].Speed + now.leadSpeed*f.SpeedNoise, LeadAccel: w.seen[at].Accel,
	}}
}

func (w *harsh) drive(command float64) {
	const parts = 20
	h := w.cfg.Vehicle.Step / parts
	w.sent = append(w.sent, max(command, w.grip))
	fades := [2]float64{math.Exp(-h / w.lag), math.Exp(-h / w.brakeLag)}
	push := 0.999 * w.script[w.step].push * (9.81*math.Sin(math.Atan(w.cfg.Flaws.Grade)) + w.cfg.Flaws.Disturbance)
	for part := range parts {
		u := 0.0
		if i := int(math.Floor(float64(w.step) + (float64(part)+0.5)/parts - w.deadTime/w.cfg.Vehicle.Step)); i >= 0 {
			u = w.sent[i]
		}
		a := u + push + (w.ego.Accel-u-push)*fades[count(u < 0)]
		v := w.ego.Speed + h*(a+w.ego.Accel)/2
		if v <= 0 {
			v, a = 0, 0
		}
		w.ego = vehicle.State{Position: w.ego.Position + h*(v+w.ego.Speed)/2, Speed: v, Accel: a}
		if w.lead = w.lead.Hold(h); w.step >= w.appears {
			w.leastGap = min(w.leastGap, w.lead.Position-w.ego.Position)
		}
	}
	w.step++
}

// harshCars returns cars with every kind of flaw, half of them with no comfort to
// keep them clear of the proof's bound.
func harshCars() []sim.Config {
	cars := []sim.Config{
		sim.RealisticConfig(),
		with(sim.RealisticConfig(), func(c *sim.Config) {
			c.Vehicle.Lag, c.Vehicle.BrakeLag, c.Flaws.DeadTime, c.Flaws.DeadTimeSpread, c.Flaws.Dropout = 0.9, 0.3, 0.25, 0.07, 0.3
		}),
	}
	for _, cfg := range cars {
		cfg.Shield.Braking, cfg.Shield.Jerk = safety.Limit{Slow: 20, Fast: 20}, safety.Limit{Slow: 100, Fast: 100}
		cfg.Shield.OrdinaryBraking = 0.1
		cars = append(cars, cfg)
	}
	return cars
}

func TestGuaranteeAgainstErrorsAtTheirBounds(t *testing.T) {
	const steps = 500
	d, least, cars := newDice(9), math.Inf(1), harshCars()
	for episode := range scale(2000) {
		cfg := cars[episode%len(cars)]
		shield, w := newShield(t, cfg), newHarsh(d, cfg, steps, 10)
		w.ego.Speed = d.in(0, 30)
		w.lead = vehicle.State{Position: 10 + 2.5*w.ego.Speed, Speed: w.ego.Speed}
		for range steps {
			shield.Observe(w.read())
			c := shield.Admit(100)
			if w.drive(c.Send); !c.Guaranteed || w.leastGap < 2 {
				require.Failf(t, "the guarantee broke", "episode %d, step %d: %v m, %+v", episode, w.step, w.leastGap, c)
			}
		}
		least = min(least, w.leastGap)
	}
	t.Logf("the least gap was %.3f m", least)
	assert.Less(t, least, 2.6, "the test must press the shield")
}

func TestACutInThatFullBrakingWouldMissIsNotHit(t *testing.T) {
	const steps, far = 160, 150
	d, least, cars := newDice(11), math.Inf(1), append(harshCars(), sim.DefaultConfig(), sim.DefaultConfig())
	for episode := range scale(1500) {
		cfg := cars[episode%len(cars)]
		cfg.Flaws.Dropout = 0
		braking := cfg.Safety().CutInBraking()
		shield, w := newShield(t, cfg), newHarsh(d, cfg, steps, braking)
		w.appears, w.ego.Speed = 10, d.in(0, 35)
		for i := w.appears + d.IntN(2)*d.IntN(30); i < steps && episode%5 > 1; i++ {
			w.script[i].leadAccel = -braking
		}
		for w.step < w.appears+cfg.Vehicle.Steps(cfg.Flaws.SensorDelay) {
			if w.step == w.appears {
				w.lead = vehicle.State{Position: w.ego.Position + far, Speed: max(0, w.ego.Speed-d.in(-4, 12))}
			}
			shield.Observe(w.read())
			w.drive(shield.Admit(d.edgy(-1, 2)).Send)
		}
		if len(w.seen) == w.appears {
			w.lead = vehicle.State{Position: w.ego.Position + far, Speed: max(0, w.ego.Speed-d.in(-4, 12))}
		}

		// Bring the lead so near that full braking from its first reading leaves 0.5 m, or a little more.
		best := w.fork()
		for best.step < steps {
			best.read()
			best.drive(cfg.Vehicle.MinAccel)
		}
		nearer := best.leastGap - 0.5 - 20*math.Pow(d.edgy(0, 1), 3)
		w.lead.Position, w.leastGap = w.lead.Position-nearer, math.Inf(1)
		for i := w.appears; i < len(w.seen); i++ {
			w.seen[i].Position -= nearer
		}
		for w.step < steps {
			shield.Observe(w.read())
			w.drive(shield.Admit(100).Send)
		}
		require.Greater(t, w.leastGap, 0.499, "episode %d", episode)
		least = min(least, w.leastGap)
	}
	assert.Less(t, least, 0.51, "the test must press the shield")
}

func TestWhatItSaysItSurvivesItDoes(t *testing.T) {
	d, cars, between := newDice(12), append(harshCars(), sim.DefaultConfig()), 0
	for episode := range scale(1000) {
		cfg := cars[episode%len(cars)]
		shield, w := newShield(t, cfg), newHarsh(d, cfg, 200, 0)
		w.ego.Speed = d.in(5, 35)
		w.lead = vehicle.State{Position: d.in(1, 30), Speed: w.ego.Speed + d.in(-3, 3)}
		w.script[0].leadAccel = 0
		shield.Observe(w.read())
		c := shield.Admit(100)
		if c.Survives == 0 {
			continue
		}
		between += count(c.Survives < 10)
		for i := range w.script {
			w.script[i].leadAccel = -c.Survives
		}
		w.lead.Accel = -c.Survives
		for w.drive(c.Send); w.step < len(w.script); w.drive(shield.Admit(100).Send) {
			shield.Observe(w.read())
		}
		require.Greater(t, w.leastGap, 0.499, "episode %d: %+v", episode, c)
	}
	assert.Greater(t, between, scale(400))
}

func TestALastingMismatchEndsTheGuaranteeForGood(t *testing.T) {
	eachPreset(t, func(t *testing.T, cfg sim.Config) {
		shield, w := newShield(t, cfg), newHarsh(newDice(13), cfg, 600, 0)
		w.ego.Speed, w.appears, w.grip = 30, len(w.script), cfg.Vehicle.MinAccel/2
		var c safety.Command
		for w.step < len(w.script) {
			shield.Observe(w.read())
			request := 0.0
			if w.step > 100 && w.step < 115 {
				request = math.NaN() // which gets full braking
			}
			c = shield.Admit(request)
			require.True(t, c.Guaranteed || w.step > 100)
			w.drive(c.Send)
		}
		assert.Equal(t, safety.CarResponse, c.Reason)
	})
}

func TestAStrayReadingCostsTheGuaranteeASecondAtMost(t *testing.T) {
	spoil := map[string]func(r *safety.Reading, by float64){
		"gap":        func(r *safety.Reading, by float64) { r.Gap += by },
		"lead speed": func(r *safety.Reading, by float64) { r.LeadSpeed += by },
		"speed":      func(r *safety.Reading, by float64) { r.Speed += by },
		"accel":      func(r *safety.Reading, by float64) { r.Accel += by },
		"blind":      func(r *safety.Reading, _ float64) { r.Blind = true },
	}
	eachPreset(t, func(t *testing.T, cfg sim.Config) {
		for name, spoil := range spoil {
			for _, by := range []float64{-4, 4, math.NaN()} {
				shield, w := newShield(t, cfg), newHarsh(newDice(14), cfg, 300, 0)
				w.ego.Speed, w.lead = 20, vehicle.State{Position: 70, Speed: 20}
				doubted := 0
				for w.step < len(w.script) {
					w.script[w.step].leadAccel = 0
					r := w.read()
					if w.step%100 == 50 {
						spoil(r, by)
					}
					shield.Observe(r)
					c := shield.Admit(0)
					since := (w.step + 50) % 100
					require.True(t, c.Guaranteed || w.step >= 50 && since < 10, "%s by %v: %+v at step %d", name, by, c, w.step)
					doubted += count(!c.Guaranteed)
					w.drive(c.Send)
				}
				assert.Positive(t, doubted, "%s by %v", name, by)
			}
		}
	})
}

func TestThePedalIsNoMismatchAndIsLeftSmoothly(t *testing.T) {
	eachPreset(t, func(t *testing.T, cfg sim.Config) {
		shield, w := newShield(t, cfg), newHarsh(newDice(15), cfg, 200, 0)
		w.ego.Speed, w.appears = 22, len(w.script)
		for w.step < len(w.script) {
			w.script[w.step].push = 0
			r, before := w.read(), w.ego.Accel
			r.SetSpeed, r.HasPedal, r.Pedal = 22, w.step >= 20 && w.step < 50, 4
			shield.Observe(r)
			c := shield.Admit(100)
			if w.drive(c.Send); r.HasPedal {
				require.True(t, c.Accel == 4 && c.Reason == safety.Driver && !c.Guaranteed, "%+v", c)
				continue
			}
			require.True(t, c.Guaranteed && c.Mode == safety.Normal, "step %d: %+v", w.step, c)
			require.Less(t, (before-w.ego.Accel)/cfg.Vehicle.Step, 2.6)
		}
	})
}

func TestSlowsFirmlyAboveTheSpeedThatSightAllows(t *testing.T) {
	cfg := with(sim.DefaultConfig(), func(c *sim.Config) { c.Shield.SensorRange = 40 })
	trace := drive(t, cfg, &road{speed: 35, setSpeed: 35, duration: 30, appears: 100}, fullThrottle, 0)
	assert.Equal(t, safety.TooFast, trace[0].Reason)
	assert.Less(t, trace[20].Ego.Accel, -3.0)
	end := trace[len(trace)-1]
	assert.True(t, end.Guaranteed && end.Cap == safety.BySight, "%+v", end)
	assert.InDelta(t, newShield(t, cfg).TopSpeed(), end.Ego.Speed, 0.01)
}

func TestNewValidates(t *testing.T) {
	_, err := safety.New(safety.Config{})
	assert.ErrorContains(t, err, "vehicle.step")
}
