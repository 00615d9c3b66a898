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

// hold takes a reading at 25 m/s, keeps that speed, and returns the decision.
func hold(shield *safety.Shield, r safety.Reading, objects ...safety.Object) safety.Decision {
	r.Speed, r.SetSpeed, r.TimeGap = 25, 25, 1.5
	for _, o := range objects {
		r.Add(o)
	}
	shield.Observe(&r)
	shield.Bypass(0)
	return shield.Decision()
}

func flawed(t *testing.T, flaws safety.Flaws, sensorRange float64) *safety.Shield {
	t.Helper()
	return newShield(t, with(sim.DefaultConfig(), func(c *sim.Config) { c.Flaws, c.Shield.SensorRange = flaws, sensorRange }))
}

var unusable = safety.Reading{State: safety.State{Accel: math.NaN()}}

func TestALeadIsKeptThroughADeclaredDropout(t *testing.T) {
	for name, r := range map[string]safety.Reading{"near the sensor's range": {}, "under the pedal": {HasPedal: true}} {
		shield := flawed(t, safety.Flaws{Dropout: 1}, 100)
		require.True(t, hold(shield, safety.Reading{}, safety.Object{ID: 1, Gap: 85, Speed: 25}).Guaranteed)
		for range 10 {
			hold(shield, r)
		}
		assert.Len(t, shield.Tracks(nil), 1, name)
	}
}

func TestNothingIsGuaranteedBeforeTheRoadIsRead(t *testing.T) {
	shield := flawed(t, safety.Flaws{Dropout: 1}, 0)
	for step := range 10 {
		require.False(t, hold(shield, safety.Reading{Blind: true}).Guaranteed, "step %d", step)
	}
	assert.True(t, hold(shield, safety.Reading{}).Guaranteed)
}

func TestACarThatCameUnwatchedMayBeReal(t *testing.T) {
	for name, before := range map[string][]safety.Reading{
		"the start": nil, "a blind start": {{Blind: true}}, "an undeclared dropout": {{}, {Blind: true}}, "an unusable reading": {{}, unusable},
	} {
		shield := flawed(t, safety.Flaws{GhostTime: 1}, 200)
		for _, r := range before {
			hold(shield, r)
		}
		for step := range 11 {
			d := hold(shield, safety.Reading{}, safety.Object{ID: 1, Gap: 30 - 2.5*float64(step)})
			if !assert.True(t, !d.Guaranteed && d.Survives == 0, "step %d after %s: %+v", step, name, d) {
				break
			}
		}
	}
}

// A real sensor's first reading is as late as the rest, and a simulated one's may be fresh.
func TestTheFirstReadingMayHaveAnyAge(t *testing.T) {
	const delay, braking = 0.6, 10 // s, m/s²
	d, claims := newDice(7), 0
	cfg := with(sim.DefaultConfig(), func(c *sim.Config) { c.Flaws.SensorDelay, c.Shield.SensorRange = delay, 90 })
	shield, car := newShield(t, cfg), vehicle.New(cfg.Vehicle)
	for range scale(20_000) {
		x := safety.State{Speed: d.in(0, 40), SetSpeed: 60, HasLead: d.IntN(4) > 0, Gap: d.in(2, 90), LeadSpeed: d.in(0, 40)}
		lead := vehicle.State{Position: x.Gap, Speed: x.LeadSpeed, Accel: -braking}
		if !x.HasLead { // one stands just out of sight
			lead = vehicle.State{Position: cfg.Shield.SensorRange}
		}
		shield.Reset()
		decision := decide(shield, x)
		if !decision.Guaranteed {
			continue
		}
		claims++
		age := d.edgy(0, delay)
		lead = lead.Hold(age)
		ego := vehicle.State{Position: x.Speed * age, Speed: x.Speed}
		for u := decision.High; ego.Speed > 0; u = car.MinAccel {
			require.GreaterOrEqual(t, lead.Position-ego.Position, cfg.Shield.MinGap, "%+v, %.2f s old", x, age)
			ego, lead = car.Next(ego, u), lead.Hold(car.Step)
		}
	}
	assert.Greater(t, claims, scale(5000))
}

// This lead was 100 m ahead a second ago, which may be before the drive began.
func TestAReadingAfterALostFirstOneGuaranteesNothing(t *testing.T) {
	shield := flawed(t, safety.Flaws{SensorDelay: 1}, 200)
	hold(shield, unusable)
	for step := range 11 {
		require.False(t, hold(shield, safety.Reading{}, safety.Object{ID: 1, Gap: 100 - 2.5*float64(step)}).Guaranteed, "step %d", step)
	}
}

// While its own speed is unknown, the car may go further than the shield reckons.
func TestNoBoundOutlivesAGuessedOdometer(t *testing.T) {
	high := func(before float64) float64 {
		shield := flawed(t, safety.Flaws{GapNoise: 2, Grade: 0.3}, 0)
		for _, r := range []safety.Reading{
			{State: safety.State{HasLead: true, Gap: before}}, unusable, {State: safety.State{HasLead: true, Gap: 3.9}},
		} {
			shield.Observe(&r)
		}
		return shield.Decision().High
	}
	assert.Equal(t, -9.0, high(7.5), "the lead may be at 1.9 m")
}

func TestTheGuaranteeComesBackOnlyAtTheLeastGap(t *testing.T) {
	shield := flawed(t, safety.Flaws{GapNoise: 1}, 0)
	// Every reading is 1 m too long. The lead rolls back from 3.2 m to 0.9, and later pulls away.
	require.True(t, decide(shield, safety.State{HasLead: true, Gap: 4.2}).Guaranteed)
	for step := range 16 {
		gap := 0.9 + 0.4*float64(max(0, step-10))
		d := decide(shield, safety.State{HasLead: true, Gap: gap + 1, LeadSpeed: 4 * float64(count(step >= 10))})
		require.Equal(t, gap >= 2, d.Guaranteed, "step %d: %v m", step, gap)
	}
}

func TestAbsurdCommandsLeaveTheShieldWhole(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300, -1e300} {
		for name, spoil := range map[string]func(*safety.Shield){
			"Bypass": func(s *safety.Shield) { assert.InDelta(t, 0, s.Bypass(bad), 9) },
			"Amend":  func(s *safety.Shield) { s.Amend(bad) },
		} {
			shield := newShield(t, sim.RealisticConfig())
			hold(shield, safety.Reading{})
			spoil(shield)
			for range 10 {
				hold(shield, safety.Reading{})
				assert.InDelta(t, 0, shield.Admit(0).Send, 9, "%s(%v)", name, bad)
			}
		}
	}
}

func TestOnlyTheIDOfACarThatLeftIsRead(t *testing.T) {
	assert.True(t, hold(flawed(t, safety.Flaws{}, 200), safety.Reading{}, safety.Object{ID: 1, Gap: math.NaN(), Left: true}).Guaranteed)
}

// A higher reading of the ego's speed shortens its sight, but not the stop that it had planned.
func TestACutInAtTheEdgeOfSightIsGuaranteedOnlyIfItCanBe(t *testing.T) {
	cfg := with(sim.DefaultConfig(), func(c *sim.Config) { c.Flaws, c.Shield.SensorRange = safety.Flaws{EgoSpeedNoise: 2, GhostTime: 2}, 120 })
	shield, car, least := newShield(t, cfg), vehicle.New(cfg.Vehicle), math.Inf(1)
	for i := range 40 * 60 {
		shield.Reset()
		ego, guaranteed := vehicle.State{Speed: shield.TopSpeed() + 2 + 0.1*float64(i/60)}, true
		for _, noise := range []float64{-2, 2} {
			guaranteed = decide(shield, safety.State{Speed: ego.Speed + noise, Accel: ego.Accel, SetSpeed: 50}).Guaranteed && guaranteed
			ego = car.Next(ego, shield.Admit(100).Send)
		}
		x := safety.State{Speed: ego.Speed, Accel: ego.Accel, SetSpeed: 50, HasLead: true, Gap: 20 + float64(i%60)}
		if guaranteed && decide(shield, x).Guaranteed {
			least = min(least, worstCase(cfg, x, -9))
		}
	}
	assert.InDelta(t, 2, least, 2*0.2, "the odometer may err by 0.2 m in each of two steps")
}
