package judge_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/internal/yamlfile"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/internal/scenariotest"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// inCar returns a runner of the named controller in "realistic", "van" or "lorry".
func inCar(t *testing.T, car, controller string) judge.Runner {
	r := scenariotest.Shielded(t, controller)
	if car == "realistic" {
		r.Config = sim.RealisticConfig()
	} else {
		_, err := yamlfile.Load("../../examples/cars/"+car+".yaml", &r.Config)
		require.NoError(t, err)
	}
	return r
}

func driving(r judge.Runner, l scenariotest.Law) judge.Runner {
	r.Controller = func(sim.Config) (sim.Controller, error) { return l, nil }
	return r
}

func TestOutOfReachNamesItsCause(t *testing.T) {
	const start = "duration: 30\nego: {speed: 20, set_speed: 40}\n"
	for text, want := range map[string]string{
		"ego: {speed: 20, set_speed: 20}\nduration: 20\nevents: [{at: 1, cut_in: {gap: 40, speed: 0}}]": "its brakes and delays; even braking as early and as hard as it may, collision:",
		start + "expect: {during: [{from: 6, min_speed: 30}]}":                                          "its engine; even as fast as it may go, min_speed:",
		"duration: 60\nego: {speed: 30, set_speed: 45}\nexpect: {final_speed: {min: 44}}":               "the sensor's range; even as fast as it may go, final_speed:",
		start + "lead: {gap: 34, speed: 20}\nexpect: {final_gap: {max: 40}}":                            "the shield, not the setting, decides the gap",
	} {
		ideal, _ := scenariotest.Drive(t, scenariotest.Shielded(t, "full-throttle"), text)
		assert.True(t, ideal.Passed, text)
		for _, controller := range []string{"full-throttle", "idm", "random"} {
			o, _ := scenariotest.Drive(t, inCar(t, "van", controller), text)
			assert.Contains(t, o.OutOfReach, want)
			assert.Equal(t, judge.OutOfReach, o.Verdict())
			assert.Empty(t, o.Failures)
		}
	}
}

func TestWhatIsNotTheCarsDoingStillFails(t *testing.T) {
	van := inCar(t, "van", "idm")
	bare, wet := driving(van, scenariotest.Coast), scenariotest.Shielded(t, "idm")
	bare.Config.Shielded, wet.Config.ActualFlaws.Grip = false, 0.3
	for why, c := range map[string]struct {
		r    judge.Runner
		text string
	}{
		"no car could":           {van, "{duration: 20, ego: {speed: 20}, events: [{at: 1, cut_in: {gap: 5, speed: 0}}]}"},
		"another controller can": {driving(van, scenariotest.Coast), "{duration: 20, ego: {speed: 20}, expect: {final_speed: {min: 25}}}"},
		"braking would miss it":  {bare, "{duration: 20, ego: {speed: 20}, lead: {gap: 90, speed: 0}, expect: {during: [{from: 2, min_speed: 24}]}}"},
		"the flaw is undeclared": {wet, "{duration: 20, ego: {speed: 20, set_speed: 20}, events: [{at: 1, cut_in: {gap: 50, speed: 0}}]}"},
	} {
		o, _ := scenariotest.Drive(t, c.r, c.text)
		assert.Equal(t, judge.Failed, o.Verdict(), why)
	}
}

func TestALesserBoundExcusesNoCollision(t *testing.T) {
	const text = "{duration: 20, ego: {speed: 30, set_speed: 30}, events: [{at: 1, cut_in: {gap: 160, speed: 0}}], expect: {no_emergency: true}}"
	van := inCar(t, "van", "idm")
	dry, _ := scenariotest.Drive(t, van, text)
	require.Equal(t, judge.OutOfReach, dry.Verdict())
	van.Config.ActualFlaws.Grip = 0.2
	icy, _ := scenariotest.Drive(t, van, text)
	assert.True(t, icy.Impact.Unavoidable)
	assert.Equal(t, judge.Failed, icy.Verdict())
}

func TestALeadAtTheEdgeOfSightIsWithinReach(t *testing.T) {
	o, _ := scenariotest.Drive(t, inCar(t, "realistic", "default"),
		"{duration: 40, ego: {speed: 36, set_speed: 36}, lead: {gap: 199, speed: 25}, events: [{at: 20, accel: -3.5}], expect: {no_emergency: true}}")
	assert.Equal(t, judge.Passed, o.Verdict(), o.OutOfReach)
}

func TestCaseForAnyCarStartsFromTheGapThatItMayKeep(t *testing.T) {
	const text = "duration: 20\nego: {speed: 25}\nlead: {gap: 41.5, speed: 25}\nexpect: {max_gap_error: 3%, max_decel: 0.05}\n"
	van := driving(inCar(t, "van", "idm"), scenariotest.Coast)
	shield, err := safety.New(van.Config.Safety())
	require.NoError(t, err)

	_, trace := scenariotest.Drive(t, van, text)
	assert.Equal(t, 41.5, trace[0].Lead.Gap, "only on request")
	o, trace := scenariotest.Drive(t, van, text+"any_car: true")
	assert.InDelta(t, shield.ShortestGap(25), trace[0].Lead.Gap, 1e-9)
	assert.Empty(t, o.Failures)

	o, _ = scenariotest.Drive(t, driving(van, scenariotest.From(0, -0.1)), text+"any_car: true")
	require.NotEmpty(t, o.Failures)
	assert.Contains(t, o.Failures[0].Text, "the shield, not the setting, decides the gap")
}

func TestAnyCarLoosensNothingForTheIdealCar(t *testing.T) {
	set := scenariotest.AllBuiltIn(t)
	strict := scenarios.Set{Len: set.Len, Case: func(i int) (scenarios.Case, error) {
		c, err := set.Case(i)
		c.AnyCar = false
		return c, err
	}}
	r := scenariotest.Shielded(t, "random")
	report := scenariotest.Test(t, r, set)
	assert.Zero(t, report.OutOfReach)
	assert.Greater(t, report.Failed, set.Len/4)
	for i, o := range scenariotest.Test(t, r, strict).Cases {
		assert.Equal(t, o.Faults(), report.Cases[i].Faults())
	}
}

func TestCreepingFailsInEveryCar(t *testing.T) {
	set, err := scenarios.BuiltIn("moves-off", "noise-at-rest")
	require.NoError(t, err)
	for _, car := range []string{"realistic", "van", "lorry"} {
		r := driving(inCar(t, car, "idm"), func(obs sim.Observation) float64 {
			return max(0.05*(obs.Gap-obs.GapToKeep)+0.5*(obs.LeadSpeed-obs.Speed), 0.02-obs.Speed)
		})
		for _, o := range scenariotest.Test(t, r, set).Cases {
			assert.Contains(t, strings.Join(o.Faults(), "\n"), "max_speed", "%s: %s", car, o.Name)
		}
	}
}

func TestMPCFailsNoBuiltInCaseInAnyCar(t *testing.T) {
	if testing.Short() {
		t.Skip("it drives every suite three times")
	}
	set := scenariotest.AllBuiltIn(t)
	for car, share := range map[string]float64{"realistic": 0.1, "van": 0.25, "lorry": 0.25} {
		report := scenariotest.Test(t, inCar(t, car, "mpc"), set)
		assert.LessOrEqual(t, float64(report.OutOfReach), share*float64(set.Len), car)
		for _, o := range report.Cases {
			assert.Empty(t, o.Faults(), "%s: %s", car, o.Name)
		}
	}
}
