package judge_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios/internal/scenariotest"
	"github.com/headway/headway/sim"
)

func TestEachLimitPassesAndFailsAtItsValue(t *testing.T) {
	const (
		closing = "duration: 10\nego: {speed: 20}\nlead: {gap: 60, speed: 16}\nexpect: "
		alone   = "duration: 3\nego: {speed: 30}\nexpect: "
		stop    = "duration: 12\nego: {speed: 5}\nexpect: "
		queue   = "duration: 9\nego: {speed: 0}\nlead: {gap: 4, speed: 0}\nevents: [{at: 1, accel: 1}]\nexpect: "
	)
	twoStops := func(obs sim.Observation) float64 {
		if obs.Time > 6 && obs.Time < 7 {
			return 1
		}
		return -1
	}
	for _, c := range []struct {
		file         string
		law          scenariotest.Law
		passes, miss string
		want         string
	}{
		{closing, scenariotest.Coast, "{min_gap: 20}", "{min_gap: 21}", "min_gap: the gap was 20 m at 10 s, 1 m below the limit of 21 m"},
		{closing, scenariotest.Coast, "{max_gap: 60}", "{max_gap: 55}", "max_gap: the gap was 60 m at 0 s, 5 m above"},
		{closing, scenariotest.Coast, "{min_time_gap: 1}", "{min_time_gap: 1.1}", "the time gap was 1 s at 10 s"},
		{closing, scenariotest.Coast, "{min_ttc: 5}", "{min_ttc: 6}", "the time to collision was 5 s at 10 s"},
		{closing, scenariotest.Coast, "{max_gap_error: 77%}", "{max_gap_error: 0.76}", "the error in the gap was 76.47% at 0 s"},
		{closing, scenariotest.Coast, "{final_gap: {min: 20, max: 20}}", "{final_gap: {max: 19}}", "final_gap: the gap was 20 m"},
		{closing, scenariotest.Coast, "{final_speed: {min: 20}}", "{final_speed: {min: 21}}", "final_speed: the speed was 20 m/s"},
		{closing, scenariotest.Coast, "{during: [{to: 5, min_gap: 40}]}", "{during: [{to: 5.1, min_gap: 40}]}", "was 39.6 m at 5.1 s"},
		{closing, scenariotest.Coast, "{during: [{from: 5, max_gap: 40}]}", "{during: [{from: 4.9, max_gap: 40}]}", "was 40.4 m at 4.9 s"},
		{alone, scenariotest.Coast, "{min_gap: 5}", "{final_gap: {min: 5}}", "final_gap: there was no lead at 3 s"},
		{alone, scenariotest.Coast, "{min_ttc: 5}", "{max_gap_error: 5%}", "there was no lead"},
		{alone, scenariotest.Coast, "{}", "{max_move_off: 5}", "never stood behind a lead"},
		// After 3 s through a lag of 0.5 s, a = u(1 − e⁻⁶) and Δv = u(2.5 + e⁻⁶/2).
		{alone, scenariotest.From(0, -2), "{max_decel: 2}", "{max_decel: 1.99}", "deceleration was 1.995 m/s² at 3 s"},
		{alone, scenariotest.From(0, 2), "{max_accel: 2}", "{max_accel: 1.99}", "acceleration was 1.995 m/s² at 3 s"},
		{alone, scenariotest.From(0, 2), "{max_speed: 35.01}", "{max_speed: 35}", "max_speed: the speed was 35 m/s at 3 s, 0.00248 m/s above"},
		{alone, scenariotest.From(0, -2), "{min_speed: 24.99}", "{min_speed: 25}", "min_speed"},
		{alone, scenariotest.From(1, -2), "{max_jerk: 3.63}", "{max_jerk: 3.6}", "jerk was 3.625 m/s³ at 1.1 s"},
		// The lag has died away by the stop, at 5.5 s.
		{stop, scenariotest.From(0, -1), "{max_stop_decel: 1}", "{max_stop_decel: 0.99}", "deceleration on coming to rest was 1 m/s² at 5.5 s"},
		{stop, scenariotest.Coast, "{max_stops: 0}", "{max_stop_decel: 1}", "the car never came to rest"},
		{stop, twoStops, "{max_stops: 2}", "{max_stops: 1}", "the car made stop number 2 at"},
		// The lead passes 0.5 m/s at 1.5 s, and the ego 0.92 s after it starts.
		{queue, scenariotest.From(3, 1), "{max_move_off: 2.5}", "{max_move_off: 2.4}", "the wait to move off was 2.5 s at 4 s"},
		{queue, scenariotest.Coast, "{}", "{max_move_off: 20}", "had not moved off by the end"},
	} {
		outcome, _ := scenariotest.Drive(t, scenariotest.Unshielded(c.law), c.file+c.passes)
		assert.Empty(t, outcome.Failures, c.passes)
		outcome, _ = scenariotest.Drive(t, scenariotest.Unshielded(c.law), c.file+c.miss)
		assert.False(t, outcome.Passed, c.miss)
		if assert.Len(t, outcome.Failures, 1, c.miss) {
			assert.Contains(t, outcome.Failures[0].String(), c.want)
		}
	}
}

func TestComingToRestIsNoJerk(t *testing.T) {
	outcome, trace := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.From(0, -1)), "{duration: 9, ego: {speed: 5}, expect: {max_jerk: 2}}")
	assert.Zero(t, trace[len(trace)-1].Ego.Speed)
	assert.Empty(t, outcome.Failures)

	stopAndGo := func(obs sim.Observation) float64 {
		if obs.Time < 5 || obs.Speed > 0.05 {
			return -1
		}
		return 0.05
	}
	outcome, trace = scenariotest.Drive(t, scenariotest.Unshielded(stopAndGo), "{duration: 6, ego: {speed: 5.02}, expect: {max_jerk: 2}}")
	assert.False(t, slices.ContainsFunc(trace, func(r sim.Row) bool { return r.Ego.Speed == 0 }), "it rests only between rows")
	assert.Empty(t, outcome.Failures)
}

func TestISOLimitsAreMeansOverTheirWindows(t *testing.T) {
	ramp := func(to float64) scenariotest.Law {
		return func(obs sim.Observation) float64 { return math.Copysign(min(math.Abs(to), 2*obs.Time), to) }
	}
	pulse := func(obs sim.Observation) float64 { return 4 * max(0, 1-math.Floor(obs.Time)) }
	for _, c := range []struct {
		speed string
		law   scenariotest.Law
		want  string
	}{
		{"45", ramp(-3.5), ""},
		{"45", ramp(-3.7), "mean deceleration over 2 s"},
		{"16", ramp(-4.2), ""}, // the limit is higher at low speed
		{"25", ramp(2), ""},
		{"25", ramp(2.1), "mean acceleration over 2 s"},
		{"45", scenariotest.From(1, -2.8), ""}, // 5.1 m/s³ over a step, but 2.42 over 1 s
		{"45", scenariotest.From(1, -3), "mean negative jerk over 1 s was 2.594"},
		{"0", pulse, ""},
	} {
		outcome, _ := scenariotest.Drive(t, scenariotest.Unshielded(c.law), "{duration: 6, expect: {iso_limits: true}, ego: {speed: "+c.speed+"}}")
		if c.want == "" {
			assert.Empty(t, outcome.Failures)
		} else if assert.Len(t, outcome.Failures, 1, c.want) {
			assert.Contains(t, outcome.Failures[0].Text, c.want)
		}
	}
}

func TestEmergencyFailsWhereItIsRuledOut(t *testing.T) {
	const file = "duration: 15\nego: {speed: 25}\nlead: {gap: 41.5, speed: 25}\nexpect: {no_emergency: true}\nevents: "
	outcome, _ := scenariotest.Drive(t, scenariotest.Shielded(t, "idm"), file+"[{at: 1, accel: -2}]")
	assert.True(t, outcome.Passed)
	outcome, _ = scenariotest.Drive(t, scenariotest.Shielded(t, "idm"), file+"[{at: 1, accel: -10}]")
	require.Len(t, outcome.Failures, 1)
	assert.Contains(t, outcome.Failures[0].String(), "no_emergency: the shield braked beyond comfort from 1 s")
}

func TestCollisionSaysWhetherBrakingCouldHaveHelped(t *testing.T) {
	const start = "duration: 20\nego: {speed: 30}\n"
	avoidable := start + "events: [{at: 2, cut_in: {gap: 70, speed: 0}}]\n"
	hopeless := start + "events: [{at: 2, cut_in: {gap: 40, speed: 0}}]\n"

	outcome, _ := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast), avoidable)
	require.Len(t, outcome.Failures, 1)
	assert.Equal(t, "collision: hit the lead at 4.33 s, closing at 30.0 m/s (108 km/h); braking could have avoided it, by 6.12 m", outcome.Failures[0].String())

	outcome, _ = scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast), hopeless)
	require.Len(t, outcome.Failures, 1)
	assert.Contains(t, outcome.Failures[0].Text, "unavoidable: full braking would have hit it at")
	speed, accel := 30.0, 0.0
	for x, dt := 0.0, 1e-5; x < 40; x += speed * dt {
		speed, accel = speed+accel*dt, accel+(-9-accel)/0.5*dt
	}
	assert.InDelta(t, speed, outcome.Impact.LeastSpeed, 0.02)

	for text, passes := range map[string]bool{
		avoidable + "expect: {collision: true}":             true,
		avoidable + "expect: {unavoidable_collision: true}": false,
		hopeless + "expect: {unavoidable_collision: true}":  true,
	} {
		outcome, _ = scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast), text)
		assert.Equal(t, passes, outcome.Passed, text)
	}
}

func TestVerdictOfACollisionDoesNotDependOnTheDuration(t *testing.T) {
	const cutIn = "ego: {speed: 22}\nlead: {gap: 37, speed: 22}\nevents: [{at: 4.1, cut_in: {gap: 11, speed: 19}}, {at: 4.3, accel: -10%s}]\nduration: %v"
	for _, until := range []string{"", ", until_speed: 3.1"} {
		late := scenariotest.Unshielded(scenariotest.From(5, -9))
		long, _ := scenariotest.Drive(t, late, fmt.Sprintf(cutIn, until, 15))
		short, _ := scenariotest.Drive(t, late, fmt.Sprintf(cutIn, until, 5.8))
		require.NotNil(t, short.Impact)
		assert.Equal(t, long.Impact, short.Impact)
		assert.True(t, short.Impact.Unavoidable, until)
	}
}

// The oracle is a controller that brakes in full on its first sight of the car.
func TestUnavoidableIsWhatFullBrakingHits(t *testing.T) {
	sleepy := scenariotest.Unshielded(scenariotest.Coast)
	alert := scenariotest.Unshielded(func(obs sim.Observation) float64 {
		if obs.HasLead {
			return -9
		}
		return 0
	})
	realistic, nearSighted := sim.RealisticConfig(), sim.DefaultConfig()
	nearSighted.Shield.SensorRange = 30
	for _, cfg := range []sim.Config{sim.DefaultConfig(), realistic, nearSighted} {
		cfg.Shielded = false
		sleepy.Config, alert.Config = cfg, cfg
		verdicts := map[bool]int{}
		for gap := 1; gap < 60; gap += 2 {
			text := fmt.Sprintf("{duration: 15, ego: {speed: 22}, events: [{at: 1, cut_in: {gap: %d, speed: 16}, accel: -6}]}", gap)
			hit, _ := scenariotest.Drive(t, sleepy, text)
			braked, _ := scenariotest.Drive(t, alert, text)
			require.Equal(t, braked.Collision, hit.Impact.Unavoidable, text)
			assert.InDelta(t, max(0, float64(braked.MinGap)), float64(hit.Impact.Spare), 1e-6, text)
			verdicts[braked.Collision]++
		}
		assert.Len(t, verdicts, 2)
	}
}

func TestACarThatWasSeenBeyondTheLeadIsNoSurprise(t *testing.T) {
	const cutOut = `
duration: 20
ego: {speed: 20}
lead: {gap: 15, speed: 20}
cars: [{name: stopped, gap: 155, lateral: 0, speed: 0}]
events: [%s {at: 6, move_to: {lateral: 3.5, speed: 2}}]`
	for events, unavoidable := range map[string]bool{"": false, "{at: 0, car: stopped, lose: 6.9},": true} {
		outcome, _ := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast), fmt.Sprintf(cutOut, events))
		assert.Equal(t, unavoidable, outcome.Impact.Unavoidable, events)
	}
}

func TestAFollowerDoesNotMakeACollisionAvoidable(t *testing.T) {
	outcome, _ := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast),
		"{duration: 10, ego: {speed: 30}, lead: {gap: 45, speed: 0}, cars: [{name: follower, gap: -11, lateral: 0, speed: 30}]}")
	assert.True(t, outcome.Impact.Unavoidable)
}

// The oracle brakes in full on the first reading of the car in its path, which comes late.
func TestACarThatSwervesInIsJudgedFromItsFirstReadingInThePath(t *testing.T) {
	sleepy := scenariotest.Unshielded(scenariotest.Coast)
	sleepy.Config.Flaws.SensorDelay = 0.3
	alert := driving(sleepy, func(obs sim.Observation) float64 {
		if obs.HasLead {
			return -9
		}
		return 0
	})
	verdicts := map[bool]int{}
	for gap := 30; gap < 50; gap++ {
		text := fmt.Sprintf(`{duration: 10, ego: {speed: 25}, cars: [{name: a, gap: %d, lateral: 3.5, speed: 10}],
events: [{at: 1, car: a, move_to: {lateral: 0, speed: 40}}]}`, gap)
		hit, _ := scenariotest.Drive(t, sleepy, text)
		braked, _ := scenariotest.Drive(t, alert, text)
		require.Equal(t, braked.Collision, hit.Impact.Unavoidable, text)
		verdicts[braked.Collision]++
	}
	assert.Len(t, verdicts, 2)
}

func TestTheSpareGapCountsTheTimeBeforeTheFirstReading(t *testing.T) {
	r := scenariotest.Unshielded(func(sim.Observation) float64 { return 3 })
	r.Config.Flaws.SensorDelay = 0.3
	o, _ := scenariotest.Drive(t, r, "{duration: 20, ego: {speed: 10}, events: [{at: 1, cut_in: {gap: 0.3, speed: 20}}]}")
	assert.InDelta(t, 0.3, float64(o.Impact.Spare), 1e-9)
}

func TestWhatChecksNothingIsAnError(t *testing.T) {
	for _, window := range []string{
		"{from: 5.01, to: 5.05, max_speed: 0}", "{to: 0, max_jerk: 0}", "{from: 5, to: 5, iso_limits: true}", "{from: 5.01, to: 5.05, no_emergency: true}",
	} {
		_, err := scenariotest.Unshielded(scenariotest.Coast).Judge(scenariotest.Case(t, "{duration: 9, ego: {speed: 20}, expect: {during: ["+window+"]}}"))
		assert.ErrorContains(t, err, "checks nothing", window)
	}
	_, err := scenariotest.Open(t, "{duration: 9, ego: {speed: 20}, expect: {during: [{from: 5}]}}")
	assert.ErrorContains(t, err, "a.yaml:1: expect.during.0 checks nothing")
}

func TestSideContactDoesNotPassWhatItLeavesUnchecked(t *testing.T) {
	outcome, _ := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast), `
duration: 9
ego: {speed: 20}
cars: [{name: van, gap: -3, lateral: 3.5, speed: 20}]
events: [{at: 1, car: van, move_to: {lateral: 0, speed: 1}}]
expect: {max_speed: 20, final_speed: {min: 20}}`)
	require.Len(t, outcome.Failures, 1)
	assert.Equal(t, "final_speed: a side contact at 2.7 s ended the episode first", outcome.Failures[0].String())
}
