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

// randomFlawedCar has each flaw half of the time.
func randomFlawedCar(d dice) sim.Config {
	cfg := randomCar(d)
	maybe := func(v float64) float64 { return v * float64(d.IntN(2)) }
	dt := cfg.Vehicle.Step
	cfg.Flaws = safety.Flaws{
		DeadTime: maybe(d.in(0, 3*dt)), LagSpread: maybe(d.in(0, 0.9*cfg.Vehicle.Lag)), Grade: maybe(d.in(0, 0.14)),
		Grip: maybe(d.in(0.25, 1)), Power: maybe(d.in(10, 100)),
		SensorDelay: maybe(d.in(0, 3*dt)), GapNoise: maybe(d.in(0, 2)), SpeedNoise: maybe(d.in(0, 1)),
		Dropout: maybe(d.in(0, 2)), EstimateLeadAccel: d.IntN(2) == 0,
	}
	return cfg
}

// The simulator's noise is random and its hills are smooth. Here every error is as
// large as declared and switches at will, and the car moves by a model of its own.
func TestGuaranteeAgainstErrorsAtTheirBounds(t *testing.T) {
	const dt, parts = 0.1, 20
	d, least := newDice(9), math.Inf(1)
	cfg := with(sim.RealisticConfig(), func(c *sim.Config) { c.Flaws.Dropout = 0.3 })
	bare := with(cfg, func(c *sim.Config) { // no comfort to keep the car clear of the guarantee
		c.Shield.Braking, c.Shield.Jerk = safety.Limit{Slow: 20, Fast: 20}, safety.Limit{Slow: 100, Fast: 100}
		c.Shield.OrdinaryBraking = 0.1
	})
	for episode := range scale(300) {
		shield := newShield(t, []sim.Config{cfg, bare}[episode%2])
		fade := math.Exp(-dt / parts / d.edgy(0.4, 0.6))
		ego := vehicle.State{Speed: d.in(0, 30)}
		lead := vehicle.State{Position: 10 + 2*ego.Speed, Speed: ego.Speed}
		sent, sign, blind := []float64{0, 0}, [3]float64{1, 1, 1}, 0
		gap, leadSpeed := lead.Position, lead.Speed // one step old

		for step := range 600 {
			if d.IntN(10) == 0 {
				sign[d.IntN(3)] = d.edgy(-1, 1)
			}
			if d.IntN(25) == 0 {
				lead.Accel = []float64{-10, 3, 3, 0}[d.IntN(4)]
			}
			if blind--; blind < 0 && step > 2 && d.IntN(10) == 0 {
				blind = 3
			}
			shield.Observe(&safety.Reading{Blind: blind > 0, State: safety.State{
				Speed: ego.Speed, Accel: ego.Accel, SetSpeed: 45,
				HasLead: gap <= 200, Gap: gap + 0.3*sign[0], LeadSpeed: leadSpeed + 0.2*sign[1],
			}})
			decision := shield.Decision()
			if gap, leadSpeed = lead.Position-ego.Position, lead.Speed; !decision.Guaranteed || gap < 2 {
				require.Failf(t, "the guarantee broke", "episode %d, step %d: %v m, %+v", episode, step, gap, decision)
			}
			least = min(least, gap)

			sent = append(sent, shield.Admit(100).Send)
			u := sent[step] + 0.999*sign[2]*9.81*math.Sin(math.Atan(0.06))
			for range parts {
				a := u + (ego.Accel-u)*fade
				v := ego.Speed + dt/parts*(a+ego.Accel)/2
				if v <= 0 {
					v, a = 0, 0
				}
				ego = vehicle.State{Position: ego.Position + dt/parts*(v+ego.Speed)/2, Speed: v, Accel: a}
			}
			lead = lead.Hold(dt)
		}
	}
	t.Logf("the least gap was %.3f m", least)
	assert.Less(t, least, 2.6, "the test must press the shield")
}

func TestAShortGapSettingIsOverriddenCalmly(t *testing.T) {
	cfg := sim.RealisticConfig()
	for seed, speed := range []float64{0, 3, 10, 20, 30, 40} {
		trace := drive(t, cfg, &road{speed: speed, setSpeed: 45, duration: 200, gap: 4 + 0.8*speed, leadSpeed: speed}, fullThrottle, seed)
		assert.Zero(t, trace.Result().Emergency, "%v m/s", speed)
		assert.Len(t, requireGuarantee(t, cfg, trace[300:]), len(trace)-300)
		assert.Less(t, trace[400:].Result().RMSAccel, 0.15, "%v m/s", speed)
	}
}

func TestALateReadingOfAShortGapDoesNotEndTheGuaranteeThatFollowed(t *testing.T) {
	cfg := with(sim.DefaultConfig(), func(c *sim.Config) { c.Flaws.SensorDelay = 0.3 })
	trace := drive(t, cfg, &road{setSpeed: 10, duration: 3, gap: 1, leadSpeed: 5}, fullThrottle, 0)
	assert.NotEmpty(t, requireGuarantee(t, cfg, trace))
	assert.Empty(t, trace.Result().Contradicted)
}

func TestEstimatesAreCloseAndLeaveNoSteadyErrorOnAGrade(t *testing.T) {
	cfg := sim.RealisticConfig()
	for seed := range 10 {
		var seen []sim.Observation
		trace := drive(t, cfg, &road{speed: 20, setSpeed: 30, duration: 200, gap: 50, leadSpeed: 20}, func(obs sim.Observation) float64 {
			seen = append(seen, obs)
			return 0.05*(obs.Gap-50) + 0.4*(obs.LeadSpeed-obs.Speed) // alone, 12 m out on a 6% grade
		}, seed)
		for i := 50; i+2 < len(trace); i++ {
			obs, truth := seen[i], trace[i+2]
			require.InDelta(t, 50, truth.Lead.Gap, 1)
			require.InDelta(t, truth.Lead.Gap, obs.Gap, 0.35)
			require.InDelta(t, 20, obs.LeadSpeed, 0.3)
			require.InDelta(t, 0, obs.LeadAccel, 0.3)
			require.InDelta(t, truth.Ego.Accel, obs.Accel, 0.02+cfg.Flaws.AccelNoise)
		}
	}
}

func TestSaysWhichAssumptionBroke(t *testing.T) {
	for _, c := range []struct {
		actual  safety.Flaws
		braking float64
		want    safety.Reason
	}{
		{safety.Flaws{}, 10, safety.NoReason},
		{safety.Flaws{}, 14, safety.LeadBraking},
		{safety.Flaws{DeadTime: 0.4}, 6, safety.CarResponse},
		{safety.Flaws{LagSpread: 0.4}, 6, safety.CarResponse},
		{safety.Flaws{Grade: 0.15}, 6, safety.CarResponse},
		{safety.Flaws{Grip: 0.3}, 6, safety.CarResponse},
		{safety.Flaws{GapNoise: 1}, 6, safety.LeadJumped},
		{safety.Flaws{Dropout: 1}, 6, safety.SensorSilent},
	} {
		cfg := with(sim.RealisticConfig(), func(cfg *sim.Config) { cfg.ActualFlaws = c.actual })
		said := map[string]int{}
		for seed := range 20 {
			said[drive(t, cfg, stopping(25, 50, 40, c.braking), fullThrottle, seed).Result().Contradicted]++
		}
		// Half of the lags and grades that are drawn err on the safe side.
		assert.GreaterOrEqual(t, said[c.want.String()], 8, "%+v: %v", c, said)
		assert.Equal(t, 20, said[c.want.String()]+said[""]*min(1, int(c.want)), "%+v: %v", c, said)
	}
}

func TestAStrayReadingCostsTheGuaranteeLessThanASecond(t *testing.T) {
	cfg := sim.RealisticConfig()
	for fault, spoil := range map[safety.Reason]func(*safety.Reading){
		safety.NotFinite:    func(r *safety.Reading) { r.Gap = math.NaN() },
		safety.LeadJumped:   func(r *safety.Reading) { r.Gap -= 2 },
		safety.SensorSilent: func(r *safety.Reading) { r.Blind = true },
		safety.CarResponse:  func(r *safety.Reading) { r.Accel = 1 },
	} {
		shield := newShield(t, cfg)
		var decisions []safety.Decision
		for step := range 20 {
			reading := safety.Reading{State: safety.State{Speed: 20, SetSpeed: 30, HasLead: true, Gap: 60, LeadSpeed: 20}}
			if step == 10 {
				spoil(&reading)
			}
			shield.Observe(&reading)
			decisions = append(decisions, shield.Decision())
			shield.Admit(0)
		}
		assert.True(t, decisions[9].Guaranteed)
		assert.Equal(t, fault, decisions[10].Reason)
		assert.False(t, decisions[10].Guaranteed)
		assert.True(t, decisions[19].Guaranteed, fault)
	}
}

func TestFlawsAreValidated(t *testing.T) {
	for want, flaws := range map[string]safety.Flaws{
		"dead_time must be from 0 to 2, not 200":                {DeadTime: 200},
		"lag_spread must be from 0 to less than the lag, 0.5 s": {LagSpread: 0.5},
		"grade must be from 0 to 0.3, not 6":                    {Grade: 6},
		"grade is too steep for the car to stop on":             {Grade: 0.2, Grip: 0.2},
		"gap_noise must be from 0 to 5, not NaN":                {GapNoise: math.NaN()},
	} {
		assert.EqualError(t, flaws.Validate(vehicle.Default()), want)
	}
}
