package scenarios_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/internal/scenariotest"
	"github.com/headway/headway/sim"
)

func TestFaultsInAScenarioNameLineAndCause(t *testing.T) {
	const (
		start = "duration: 10\nego: {speed: 20}\n"
		event = start + "lead: {gap: 30, speed: 20}\nevents:\n  - "
		uses  = start + "lead: {gap: $a, speed: $b}\nmatrix:\n"
	)
	for text, want := range map[string]string{
		"":                                     ":1: the file is empty",
		"duration: 10":                         ":1: ego is missing",
		"ego: {speed: 1}\nduration: 1e12":      ":2: duration must be from 0.01 to 36000",
		"duration: 10\nego: {speed: .nan}":     `:2: ego.speed must be a speed, as a finite number, not ".nan"`,
		"duration: 10\nego: {speed: 9 knots}":  `:2: ego.speed has the unknown unit "knots"; a speed takes m/s, km/h`,
		"duration: 10 m\nego: {speed: 9}":      `:1: duration has the unknown unit "m"`,
		"duration: 1,5\nego: {speed: 9}":       "decimals take a point",
		"duration: 10\nego: {speed: 130}":      "a bare number is in m/s",
		start + "lead:\n  speed: 1\n  gap: -3": ":5: lead.gap must be positive, not -3",
		start + "lead: {gap: 3}":               ":3: lead.speed is missing",
		start + "lead: {gap: $a, speed: 1}":    "the file has no matrix",
		start + "events: [{at: 1, accel: 1}]":  ":3: events.0.accel needs a lead",
		start + "expect: {max_decel: -3}":      ":3: expect.max_decel must be from 0",
		start + "expect: {max_gap_error: 3}":   "such as 0.03 or 3%",
		start + "expect:\n  min_gap:":          ":4: expect.min_gap has no value",
		start + "settings: {shielded: false}":  ":3: a scenario cannot set shielded",
		start + "settings: {vehicle: {lg: 1}}": `:3: unknown key "lg"; did you mean "lag"?`,

		start + "cars: [{gap: 9, speed: 1, lane: 1}]":                                                          `:3: unknown key "lane"; did you mean "lateral"? It is in metres to the left`,
		start + "cars: [{gap: -2, speed: 1}]":                                                                  ":3: cars.0.gap puts the car inside the ego",
		start + "cars: [{name: a, gap: 9, speed: 1}, {name: A, gap: 30, speed: 1}]":                            ":3: cars.1.name is that of another car",
		start + "cars: [{name: van, gap: 9, speed: 1}]\nevents: [{at: 1, car: vann, accel: 1}]":                `:4: events.0.car is "vann", but no car has that name; did you mean "van"?`,
		start + "cars: [{name: van, gap: 9, speed: 1}]\nevents: [{at: 1, car: van, accel: 1, until_speed: 0}]": ":4: events.0.until_speed is never reached",
		start + "events: [{at: 1, car: lead, accel: 1}]":                                                       `:3: events.0.car is "lead", which is not on the road then`,
		start + "events: [{at: 1, lose: 1}]":                                                                   ":3: events.0.lose needs a lead",
		start + "events: [{at: 1, grade: 8}]":                                                                  ":3: events.0.grade must be from -0.5 to 0.5",
		start + "events: [{at: 1, move_to: {lateral: 0, speed: -1}}]":                                          ":3: events.0.move_to.speed must be positive",
		start + "lead: {gap: 4 + 2 knots, speed: 1}":                                                           `:3: in "4 + 2 knots": a formula may hold only`,

		start + "expect: {during: [{from: 11}]}":        ":3: expect.during.0.from must be from 0 to 10",
		start + "expect: {final_gap: {min: 5, max: 3}}": ":3: expect.final_gap.max must be from 5",

		event + "{at: 1, acel: -6}":                  `:5: unknown key "acel"; did you mean "accel"?`,
		event + "{at: 1, decel: 6}":                  `:5: unknown key "decel"; did you mean "accel"? Braking is negative.`,
		event + "{time: 1, accel: 6}":                `:5: unknown key "time"; did you mean "at"?`,
		event + "{at: 1}":                            ":5: events.0.at is all that the event has",
		event + "{at: 11, accel: 1}":                 "would never happen",
		event + "{at: 1, accel: 6, until_speed: 10}": ":5: events.0.until_speed is never reached",
		event + "{at: 1, until_speed: 10}":           "needs an accel",
		event + "{at: 1, cut_out: {gap: 9}}":         "needs both gap and speed",
		event + "{at: 1, time_gap: 0.5}":             "must be from 0.8 to 3",

		uses + "  a: [9, -1, 8]\n  b: [1, 2]":                                          ":3: lead.gap must be positive, not -1 (in the case a=-1, b=1)",
		uses + "  a: [9]\n  bb: [1]":                                                   `:3: in "$b": the matrix has no parameter "b"; did you mean "bb"?`,
		uses + "  a: [9]\n  b: [1]\n  c: [1]":                                          `:7: parameter "c" is never used`,
		uses + "  a: []\n  b: [1]":                                                     `:5: parameter "a" has no values`,
		uses + "  r: [{a: 1, b: 2}, {a: 1}]":                                           ":5: each row needs the keys of the first: a, b",
		uses + "  a: {from: 1, to: 2, step: 0}":                                        ":5: a step of 0 does not lead from 1 to 2",
		uses + "  a: {from: 1 m, to: 2 km, step: 1 m}":                                 ":5: from, to and step need the same unit",
		uses + "  a: {from: 1, to: 1e300, step: 1}":                                    ":5: the matrix is too large to run",
		uses + "  a: {from: 1, to: 2000, step: 1}\n  b: {from: 1, to: 99, step: 0.01}": ":4: the matrix is too large to run: it makes 19602000 cases",

		"duration: 10 h\nego: {speed: $a}\nmatrix: {a: {from: 0, to: 9, step: 0.001}}": ":3: the matrix is too large to run: 9001 cases of 36000 s",
		"duration: 1\nego: {speed: 1 / $a}\nmatrix: {a: [0]}":                          ":2: ego.speed must be a speed, as a finite number",
		"duration: 1\nego: {speed: len(1..$a)}\nmatrix: {a: [1]}":                      "a formula may hold only",
		"duration: 1\nego: {speed: $a +}\nmatrix: {a: [1]}":                            `:2: in "$a +": unexpected token`,
	} {
		_, err := scenariotest.Open(t, text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestMatrixExpandsInOrder(t *testing.T) {
	set := scenariotest.Set(t, `
name: At ${speed}, for $5
matrix:
  speed: {from: 36 km/h, to: 72 km/h, step: 36 km/h}
  pair: [{gap: 0.1 km, slower: 1}, {slower: 2, gap: 50}]
  constant: 3
duration: $constant
ego: {speed: $speed}
lead:
  gap: max($gap, 60) + 2 s * $speed / 4
  speed: $speed - $slower + 3.6km/h
`)
	want := []struct {
		name       string
		gap, speed float64
	}{
		{"At 36 km/h, for $5 (gap=0.1 km, slower=1)", 105, 10},
		{"At 36 km/h, for $5 (gap=50, slower=2)", 65, 9},
		{"At 72 km/h, for $5 (gap=0.1 km, slower=1)", 110, 20},
		{"At 72 km/h, for $5 (gap=50, slower=2)", 70, 19},
	}
	require.Equal(t, len(want), set.Len)
	for i, w := range want {
		c, err := set.Case(i)
		require.NoError(t, err)
		_, trace, err := scenariotest.Unshielded(scenariotest.Coast).Drive(c)
		require.NoError(t, err)
		assert.Equal(t, w.name, c.Name)
		assert.Equal(t, sim.Lead{ID: 1, Gap: w.gap, Speed: w.speed}, trace[0].Lead)
	}

	for choice, index := range map[string]int{"": 0, "2": 1, "72 KM/H": 2} {
		c, err := set.Pick(choice)
		require.NoError(t, err)
		assert.Equal(t, want[index].name, c.Name)
	}
	for _, choice := range []string{"0", "5", "lorry"} {
		_, err := set.Pick(choice)
		assert.Error(t, err, choice)
	}
}

func TestRangeKeepsItsLastValue(t *testing.T) {
	set := scenariotest.Set(t, "{duration: 1, ego: {speed: $v}, matrix: {v: {from: 0, to: 0.3, step: 0.1}}}")
	last, err := set.Case(set.Len - 1)
	require.NoError(t, err)
	assert.Equal(t, "a (v=0.3)", last.Name)
}

func TestOpenFindsFilesAndBuiltIns(t *testing.T) {
	dir := t.TempDir()
	_, err := scenarios.Open(dir)
	assert.ErrorContains(t, err, "holds no scenario")

	for _, name := range []string{"b.yaml", "a/c.YML", ".hidden/d.yaml", "notes.txt"} {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(path, []byte("{duration: 1, ego: {speed: 1}}"), 0o666))
	}
	set, err := scenarios.Open(dir, "ncap/cut-in", "hard-braking")
	require.NoError(t, err)
	var sources []string
	for i := range set.Len {
		c, err := set.Case(i)
		require.NoError(t, err)
		sources = append(sources, c.Source)
	}
	assert.Equal(t, []string{filepath.Join(dir, "a", "c.YML"), filepath.Join(dir, "b.yaml"), "ncap/cut-in", "everyday/hard-braking"}, sources)

	_, err = scenarios.Open("evryday")
	assert.ErrorContains(t, err, `did you mean "everyday"?`)
}

func FuzzScenarioFile(f *testing.F) {
	for _, name := range []string{"brake-and-cut-in", "step-size", "first-step", "stationary-target", "speed-waves"} {
		text, err := scenarios.BuiltInText(name)
		require.NoError(f, err)
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		set, err := scenariotest.Open(t, text)
		if err != nil {
			assert.Regexp(t, `a\.yaml:\d+: `, err.Error())
			return
		}
		if c, err := set.Case(set.Len / 2); err == nil {
			traffic := c.Traffic()
			scene := traffic.Scene(0, sim.Ego{State: traffic.Start(new(sim.DefaultConfig()))})
			assert.True(t, !scene.HasLead || scene.Lead.Gap > 0 && scene.Lead.Speed >= 0)
		}
	})
}
