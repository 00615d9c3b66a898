package safety_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// randomFlaws returns a valid car with any mix of flaws.
func randomFlaws(d dice) sim.Config {
	for {
		cfg := randomCar(d)
		some := func(most float64) float64 { return float64(d.IntN(2)) * most * math.Pow(d.Float64(), 2) }
		cfg.Vehicle.Step, cfg.Vehicle.Lag, cfg.Vehicle.BrakeLag = d.in(0.04, 0.2), d.in(0.1, 1.5), some(1.5)
		cfg.Flaws = safety.Flaws{
			DeadTime: some(1), DeadTimeSpread: some(0.5), LagSpread: some(0.5), Grade: some(0.3), Disturbance: some(1),
			EgoSpeedNoise: some(2), AccelNoise: some(3), SensorDelay: some(1), GapNoise: some(5), SpeedNoise: some(5),
			GhostTime: some(1), Dropout: some(2), EstimateLeadAccel: d.IntN(2) == 0,
		}
		cfg.Shield.SensorRange = d.in(40, 200)
		if cfg.Validate() == nil && min(cfg.Vehicle.Lag, cfg.Vehicle.Braking().Lag)-cfg.Flaws.LagSpread > 0.05 {
			return cfg
		}
	}
}

// Two cars drive in and out of the sensor's range, and through each other. Each has a
// harsh world of its own, and both worlds have the same ego.
func TestAnyMixOfFlawsKeepsTheGuaranteeOnceGiven(t *testing.T) {
	const steps, summing = 400, 0.002 // m that the world's small steps may err by
	d, given := newDice(17), 0
	for episode := range scale(1000) {
		cfg := randomFlaws(d)
		shield, w := newShield(t, cfg), newHarsh(d, cfg, steps, cfg.Shield.LeadBraking)
		w.ego.Speed = d.edgy(0, 20)
		other := w.fork()
		other.script = newHarsh(d, cfg, steps, cfg.Shield.LeadBraking).script
		for i := range other.script {
			other.script[i].push = w.script[i].push
		}
		worlds := []*harsh{w, other}
		for _, w := range worlds {
			w.lead = vehicle.State{Position: d.in(10, 300), Speed: d.edgy(0, 20)}
		}
		for guaranteed := false; w.step < steps; {
			var r safety.Reading
			for id, w := range worlds {
				seen := w.read()
				if id == 0 {
					r, r.HasLead = *seen, false
				}
				r.Add(safety.Object{ID: id, Gap: seen.Gap, Speed: seen.LeadSpeed, Accel: seen.LeadAccel, Left: !seen.HasLead})
			}
			shield.Observe(&r)
			c := shield.Admit(100)
			w.drive(c.Send)
			other.drive(c.Send)
			if !guaranteed && min(w.leastGap, other.leastGap) < cfg.Shield.MinGap && !c.Guaranteed {
				break // it started too close
			}
			given += count(c.Guaranteed && !guaranteed)
			guaranteed = guaranteed || c.Guaranteed
			if least := min(w.leastGap, other.leastGap); guaranteed && (!c.Guaranteed || least < cfg.Shield.MinGap-summing) {
				require.Failf(t, "the guarantee broke", "episode %d, step %d: %v m, %+v\n%+v", episode, w.step, least, c, cfg)
			}
		}
	}
	assert.Greater(t, given, scale(700))
}

func TestAbsurdReadingsGetAnIntervalUnderAnyFlaws(t *testing.T) {
	values := []float64{0, 5e-324, 1e-9, 1, 3.5, 25, 25, 1e10, -1e-300, -1, -1e10}
	d := newDice(18)
	pick := func() float64 { return values[d.IntN(len(values))] }
	for range scale(500) {
		cfg := randomFlaws(d)
		shield := newShield(t, cfg)
		for range 100 {
			r := safety.Reading{
				State: safety.State{Speed: pick(), Accel: pick(), SetSpeed: pick(), HasLead: d.IntN(2) == 0, Gap: pick(), LeadSpeed: pick(), LeadAccel: pick()},
				Blind: d.IntN(9) == 0, HasPedal: d.IntN(9) == 0, Pedal: pick(),
			}
			for range d.IntN(12) {
				r.Add(safety.Object{ID: d.IntN(6) - 1, Gap: pick(), Lateral: pick(), Speed: pick(), Accel: pick(), Confirmed: d.IntN(2) == 0, Left: d.IntN(9) == 0})
			}
			shield.Observe(&r)
			c, car := shield.Admit(pick()), cfg.Vehicle
			if !(car.MinAccel <= c.Low && c.Low <= c.High && c.High <= car.MaxAccel && car.MinAccel <= c.Send && c.Send <= car.MaxAccel) {
				require.Failf(t, "bad interval", "%+v\n%+v\n%+v", cfg, r, c)
			}
		}
	}
}
