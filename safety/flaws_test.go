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
		DeadTimeSpread: maybe(d.in(0, dt)), Disturbance: maybe(d.in(0, 0.1)), EgoSpeedNoise: maybe(d.in(0, 0.3)), AccelNoise: maybe(d.in(0, 0.3)),
	}
	return cfg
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
		assert.GreaterOrEqual(t, said[c.want.String()], 5, "%+v: %v", c, said)
		assert.Equal(t, 20, said[c.want.String()]+said[""]*min(1, int(c.want)), "%+v: %v", c, said)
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
