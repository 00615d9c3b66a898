package openscenario_test

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/scenarios/openscenario"
	"github.com/headway/headway/sim"
)

// These tests play the public Euro NCAP and ALKS files. Expected values are worked
// out from their parameters and catalogs.
const (
	public = "../../../shared/data/"
	ncap   = "openscenario/ncap/OpenSCENARIO/NCAP/"
	alks   = "openscenario/alks/logical_scenarios/"
	kmh    = 1 / 3.6
)

func openPublic(t testing.TB, pattern string) *openscenario.File {
	if _, err := os.Stat(public); os.IsNotExist(err) {
		t.Skip("the public OpenSCENARIO files are absent:", err)
	}
	paths, err := filepath.Glob(public + pattern)
	require.NoError(t, err)
	require.Len(t, paths, 1)
	file, err := openscenario.Open(paths[0])
	require.NoError(t, err)
	return file
}

func cruisePublic(t *testing.T, pattern string, i int) sim.Trace {
	scenario, err := openPublic(t, pattern).Scenario(i)
	require.NoError(t, err)
	return cruise(t, scenario)
}

func TestNCAPMotion(t *testing.T) {
	// Origins start 5 s apart. The ego's front and the target's rear lie this far from them.
	const overhangs = 1.349 + 4.358/2 + 4.023/2 - 1.328
	stationary := cruisePublic(t, ncap+"AEB*/Variations/*CCRs_50kph*", 0)
	assert.InDelta(t, 5*50*kmh-overhangs, stationary[0].Lead.Gap, 1e-9)
	assert.InDelta(t, 50*kmh, stationary[0].SetSpeed, 1e-9)
	assert.True(t, stationary.Result().Collision)

	moving := cruisePublic(t, ncap+"CA-FC*/Variations/SingleExecution/CCRm*", 0)
	assert.InDelta(t, 5*50*kmh-overhangs-2*30*kmh, row(moving, 2).Lead.Gap, 1e-9)

	braking := cruisePublic(t, ncap+"AEB*/Variations/*CCRb_Variation*", 3) // 40 m, 6 m/s² after 3 s, down to 2 km/h
	assert.InDelta(t, 40, braking[0].Lead.Gap, 1e-9)
	assert.Equal(t, []float64{0, -6}, []float64{row(braking, 2.9).Lead.Accel, math.Round(row(braking, 3).Lead.Accel)})
	assert.InDelta(t, 40-6*2*2/2, row(braking, 5).Lead.Gap, 1e-9)
	assert.InDelta(t, 2*kmh, row(braking, 5.3).Lead.Speed, 1e-9)
}

func TestALKSMotion(t *testing.T) {
	const speed, front, rear = 60 * kmh, 3.9, 1.1
	template := func(number string) sim.Trace { return cruisePublic(t, alks+"concrete_scenarios/*_"+number+"_*", 0) }

	free := template("4_1_1")
	assert.InDelta(t, 5000/speed, end(free), 1e-9)
	assert.Equal(t, []bool{true, false}, []bool{row(free, 2.9).Manual, row(free, 3).Manual})

	assert.InDelta(t, 500-5-front, template("4_2_1")[0].Lead.Gap, 1e-9)

	follow := template("4_3_1") // 5 m/s faster from 10 s, and 5 m/s slower from 10 s after that, at 1 m/s²
	assert.InDelta(t, 1.6*speed, follow[0].Lead.Gap, 1e-9)
	for time, offset := range map[float64]float64{10: 0, 12: 2, 25: 5, 28: 2, 36: -5} {
		assert.InDelta(t, speed+offset, row(follow, time).Lead.Speed, 1e-9, time)
	}

	assert.InDelta(t, 2*speed-9.81/2, row(template("4_3_2"), 11).Lead.Gap, 1e-9)

	// The gap starts 10 s of closing, less the overhangs, past the trigger's. That is met at 9.1 s.
	for number, c := range map[string]struct{ trigger, lateral float64 }{"4_4_1": {30, 2}, "4_4_2": {10, 3}} {
		overlap := 9.1 + 3.5/2/c.lateral*math.Acos(1.0/7)
		cutIn := firstLead(t, template(number))
		assert.InDelta(t, math.Ceil(10*overlap)/10, cutIn.Time, 1e-9, number)
		assert.InDelta(t, c.trigger+(10-cutIn.Time)*20*kmh-front-rear, cutIn.Lead.Gap, 1e-9, number)
	}

	// The lead turns out 50 m before a pedestrian, and clears the ego's path after 2 m of the 3.5.
	cutOut := template("4_5_1")
	turns := (500 - 50 - (5 + front + 2*speed + rear + front)) / speed
	clears := math.Ceil(10*(turns+3.5/2/2*math.Acos(-1.0/7))) / 10
	assert.InDelta(t, 2*speed, row(cutOut, clears-0.1).Lead.Gap, 1e-9)
	assert.InDelta(t, 500-5-front-clears*speed, row(cutOut, clears).Lead.Gap, 1e-9)
}

func TestALKSGridSkipsWhatItsConstraintsRuleOut(t *testing.T) {
	file := openPublic(t, alks+"*4_4_1*")
	require.Equal(t, 52_500, file.Len())
	for i := 0; i < file.Len(); i += 37 {
		ego, relative, lateral := float64(20+i/10_500*10), float64(-50+i/210%5*10), float64(1+i/5%6)/2
		_, err := file.Scenario(i)
		assert.Equal(t, lateral >= (ego+relative)*kmh, errors.Is(err, openscenario.ErrConstraint), file.Label(i))
	}
}

// floor asks for more acceleration than any car has.
type floor struct{ coast }

func (floor) Accel(sim.Observation) (float64, error) { return 100, nil }

// repeat gives the commands of a trace again, at any step.
type repeat struct {
	coast
	trace sim.Trace
}

func (r repeat) Accel(obs sim.Observation) (float64, error) {
	return r.trace[min(int(obs.Time/0.1+1e-6), len(r.trace)-1)].Command, nil
}

// Under the same commands, a finer step finds the same contact. So whatever differs
// between steps is decided by when the controller and the shield act.
func TestALKSContactsDoNotDependOnTheStep(t *testing.T) {
	file := openPublic(t, alks+"*4_4_1*")
	fine := sim.DefaultConfig()
	fine.Shielded, fine.Vehicle.Step = false, 0.02
	contacts := map[bool]int{}
	for i := 0; i < file.Len(); i += 61 {
		scenario, err := file.Scenario(i)
		if errors.Is(err, openscenario.ErrConstraint) {
			continue
		}
		coarse, err := sim.Run(sim.DefaultConfig(), scenario, floor{}, 1)
		require.NoError(t, err)
		again, err := sim.Run(fine, scenario, repeat{trace: coarse}, 1)
		require.NoError(t, err)

		want, got := coarse[len(coarse)-1].Contact, again[len(again)-1].Contact
		if assert.Equal(t, want != nil, got != nil, file.Label(i)) && want != nil {
			contacts[want.Side]++
			assert.Equal(t, want.Side, got.Side, file.Label(i))
			assert.InDelta(t, want.Time, got.Time, 1e-3, file.Label(i))
		}
	}
	assert.Len(t, contacts, 2, "the sample has contacts of both kinds")
}

// Every file runs, and the shield alone avoids all that can be avoided. Of a large
// distribution, this takes an even sample.
func TestPublicFilesEndInNoAvoidableCollision(t *testing.T) {
	openPublic(t, alks+"*4_1_1*")
	runner := judge.Runner{Config: sim.DefaultConfig(), Controller: func(sim.Config) (sim.Controller, error) { return floor{}, nil }}
	most, files := 200, 0
	if testing.Short() {
		most = 10
	}
	require.NoError(t, filepath.WalkDir(public+"openscenario", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) != ".xosc" || strings.Contains(strings.ToLower(path), "catalogs") {
			return err
		}
		set, err := scenarios.Open(path)
		require.NoError(t, err)
		stride := set.Len/most | 1
		sample := scenarios.Set{Len: (set.Len + stride - 1) / stride, Case: func(i int) (scenarios.Case, error) { return set.Case(i * stride) }}
		report, err := runner.Test(t.Context(), sample)
		for _, o := range report.Cases {
			assert.True(t, o.Passed || o.Impact.Unavoidable && strings.Contains(path, "4_4_1_cut_in_no_collision_variation"), "%s: %s", path, o.Name)
		}
		files++
		return err
	}))
	assert.Equal(t, 34, files)
}
