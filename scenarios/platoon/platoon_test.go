package platoon_test

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/internal/scenariotest"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/scenarios/platoon"
	"github.com/headway/headway/sim"
)

// A linear law's gain from the speed of the car ahead is known in closed form.
func TestPlatoonMatchesTheTransferFunction(t *testing.T) {
	const kGap, kSpeed, timeGap, lag, period, cars = 0.2, 0.1, 1.5, 0.5, 15, 4
	r := scenariotest.Unshielded(func(obs sim.Observation) float64 {
		return kGap*(obs.Gap-obs.GapToKeep) + kSpeed*(obs.LeadSpeed-obs.Speed)
	})
	var traces []sim.Trace
	r.Trace = func(_ judge.Outcome, trace sim.Trace) error {
		traces = append(traces, slices.Clone(trace))
		return nil
	}
	p, err := platoon.Drive(r, scenariotest.Case(t, `
duration: 300
ego: {speed: 5}
lead: {gap: 100, speed: 20}
events: [{at: 0, swing: {amplitude: 0.2, period: 15}}]
`), cars)
	require.NoError(t, err)

	s := complex(0, 2*math.Pi/period)
	hold := cmplx.Exp(-s * 0.05) // holding a command for a step delays it by half of one
	gain := cmplx.Abs((kGap + kSpeed*s) / (s*s*(1+lag*s)/hold + (kSpeed+kGap*timeGap)*s + kGap))
	require.Len(t, traces, cars)
	for i, trace := range traces {
		assert.Equal(t, []float64{20, 34}, []float64{trace[0].Ego.Speed, trace[0].Lead.Gap})
		var top float64
		for _, row := range trace[2500:] {
			top = max(top, row.Ego.Speed-20)
		}
		assert.InEpsilon(t, 0.2*math.Pow(gain, float64(i+1)), top, 0.005)
	}
	assert.InDelta(t, 0.4, p.LeaderSwing, 1e-3)
	assert.InEpsilon(t, math.Pow(gain, cars), float64(p.Amplification), 0.05)
	assert.Greater(t, float64(p.Amplification), 2.0)
}

func TestEachCarSeesTwoAheadAndStartsWhereTheShieldAllows(t *testing.T) {
	r := scenariotest.Shielded(t, "idm")
	r.Config.KeepSeen, r.Config.Vehicle.MinAccel = true, -4
	var traces []sim.Trace
	r.Trace = func(_ judge.Outcome, trace sim.Trace) error {
		traces = append(traces, slices.Clone(trace))
		return nil
	}
	_, err := platoon.Drive(r, scenariotest.Case(t, "{duration: 9, ego: {speed: 5}, lead: {gap: 9, speed: 25}, events: [{at: 1, accel: -1}]}"), 3)
	require.NoError(t, err)
	for i, trace := range traces {
		assert.Greater(t, trace[0].ShortestGap, trace[0].GapToKeep)
		assert.InDelta(t, trace[0].ShortestGap, trace[0].Lead.Gap, 1e-9)
		row := trace[60]
		require.Equal(t, i > 0, row.Seen.Second.Seen)
		if i > 0 {
			second := traces[i-1][60].Lead
			assert.InDelta(t, second.Speed, row.Seen.Second.Speed, 1e-9)
			assert.InDelta(t, row.Lead.Gap+sim.DefaultLength+second.Gap, row.Seen.Second.Gap, 1e-9)
		}
	}
}

func TestDefaultPolicyDampsWaves(t *testing.T) {
	set, err := scenarios.BuiltIn("speed-waves")
	require.NoError(t, err)
	worst, all, err := platoon.Worst(t.Context(), scenariotest.Shielded(t, "default"), set, 10)
	require.NoError(t, err)
	require.Len(t, all, set.Len)
	most := slices.MaxFunc(all, func(a, b platoon.Platoon) int { return cmp.Compare(a.Amplification, b.Amplification) })
	assert.Equal(t, most.Name, worst.Name)
	assert.LessOrEqual(t, float64(most.Amplification), 1.0)
}

// An estimate of the lead's acceleration that trails by a second doubles these waves.
func TestNoisySensorsLetWavesGrowLittle(t *testing.T) {
	set, err := scenarios.BuiltIn("speed-waves")
	require.NoError(t, err)
	r := scenariotest.Shielded(t, "default")
	r.Config = sim.RealisticConfig()
	_, all, err := platoon.Worst(t.Context(), r, set, 10)
	require.NoError(t, err)
	for _, p := range all {
		assert.Less(t, float64(p.Amplification), 1.8, p.Name)
	}
}

func TestPlatoonEndsAtACollision(t *testing.T) {
	braking := scenariotest.Case(t, "{duration: 30, ego: {speed: 20}, lead: {gap: 34, speed: 20}, events: [{at: 1, accel: -10}]}")
	p, err := platoon.Drive(scenariotest.Unshielded(scenariotest.Coast), braking, 3)
	require.NoError(t, err)
	assert.Equal(t, 1, p.Collisions)
	assert.Equal(t, p.Cars[0].Steps, p.Cars[2].Steps)

	p, err = platoon.Drive(scenariotest.Shielded(t, "full-throttle"), braking, 20)
	require.NoError(t, err)
	for _, car := range p.Cars {
		assert.GreaterOrEqual(t, float64(car.MinGap), 2.0)
	}

	_, err = platoon.Drive(scenariotest.Unshielded(scenariotest.Coast), scenariotest.Case(t, "{duration: 1, ego: {speed: 1}}"), 3)
	assert.ErrorContains(t, err, "a platoon needs a leader")
}

func TestAWaveThatIsCutShortDoesNotReadAsDamped(t *testing.T) {
	const stop, wave = "{at: 3, accel: -6}", "{at: 0, swing: {amplitude: 1, period: 5}}"
	idm, linear := scenariotest.Shielded(t, "idm"), scenariotest.Shielded(t, "linear")
	for name, c := range map[string]struct {
		judge.Runner
		event    string
		cars     int
		cutShort bool
	}{
		"passed":            {idm, stop, 2, false},
		"half way":          {idm, stop, 12, true},
		"not reached":       {idm, stop, 40, true},
		"died out":          {linear, wave, 40, false},
		"a little to come":  {linear, "{at: 1, accel: -2, until_speed: 21}, {at: 3, accel: 2, until_speed: 25}, {at: 24.8, accel: 1}", 3, false},
		"only just begun":   {idm, "{at: 24.8, accel: -6}", 2, true},
		"a collision first": {scenariotest.Unshielded(scenariotest.Coast), "{at: 3, accel: -6, until_speed: 20}", 2, true},
	} {
		leader := scenariotest.Case(t, "{duration: 25, ego: {speed: 25}, lead: {gap: 40, speed: 25}, events: ["+c.event+"]}")
		p, err := platoon.Drive(c.Runner, leader, c.cars)
		require.NoError(t, err, name)
		assert.Equal(t, c.cutShort, p.CutShort, name)
	}
}

// faulty is traffic that has met a fault in its file.
type faulty struct{ sim.Traffic }

func (faulty) Err() error { return assert.AnError }

func TestPlatoonReportsAFaultOfItsTraffic(t *testing.T) {
	c := scenarios.Case{Traffic: func() sim.Traffic { return faulty{sim.Paper.Traffic(1)} }}
	_, err := platoon.Drive(scenariotest.Shielded(t, "idm"), c, 2)
	assert.ErrorIs(t, err, assert.AnError)
}
