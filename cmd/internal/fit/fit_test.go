package fit_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/cmd/internal/fit"
	"github.com/headway/headway/internal/yamlfile"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/plots"
)

func tryFit(text string, given sim.Config) (*fit.Result, error) {
	log, err := fit.Read("log.csv", strings.NewReader(text), fit.Columns{})
	if err != nil {
		return nil, err
	}
	return fit.Fit(log, given)
}

func mustFit(t testing.TB, text string, given sim.Config) *fit.Result {
	r, err := tryFit(text, given)
	require.NoError(t, err)
	return r
}

// requireResponse checks that the spreads, which must be tight, hold the plant.
func requireResponse(t *testing.T, p *plant, c sim.Config) {
	t.Helper()
	require.InDelta(t, p.deadTime, c.Flaws.DeadTime, min(0.1, c.Flaws.DeadTimeSpread))
	require.InDelta(t, p.lag, c.Vehicle.Lag, min(0.25*p.lag, c.Flaws.LagSpread))
	require.InDelta(t, p.brakeLag, c.Vehicle.BrakeLag, min(0.25*p.brakeLag, c.Flaws.LagSpread))
}

// edit rewrites a log's rows: time, speed, acceleration, command, gap and lead's speed. NaN empties a cell.
func edit(text string, change func(row []float64)) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines[1:] {
		cells := strings.Split(line, ",")
		row := make([]float64, len(cells))
		for j, cell := range cells {
			row[j], _ = strconv.ParseFloat(cell, 64)
		}
		change(row)
		for j, v := range row {
			cells[j] = strings.TrimPrefix(strconv.FormatFloat(v, 'f', -1, 64), "NaN")
		}
		lines[i+1] = strings.Join(cells, ",")
	}
	return strings.Join(lines, "\n")
}

func breach(r *fit.Result, key string) *fit.Breach {
	for i, b := range r.Breaches {
		if b.Key == key {
			return &r.Breaches[i]
		}
	}
	return nil
}

// The estimator was developed on the plants from seed 1000 on.
func TestRandomPlants(t *testing.T) {
	plants := 20
	if testing.Short() {
		plants = 2
	}
	var worstDeadTime, worstLag float64
	for seed := range uint64(plants) {
		p := randomPlant(seed)
		c := mustFit(t, p.log(300, 50, []driver{following, stepping()}[seed%2]), sim.DefaultConfig()).Config
		requireResponse(t, p, c)
		worstDeadTime = max(worstDeadTime, math.Abs(c.Flaws.DeadTime-p.deadTime))
		worstLag = max(worstLag, math.Abs(c.Vehicle.Lag/p.lag-1), math.Abs(c.Vehicle.BrakeLag/p.brakeLag-1))

		assert.InDelta(t, 4.4, c.Flaws.AccelNoise/p.accelNoise, 0.5)
		assert.InDelta(t, 4.4, c.Flaws.GapNoise/p.gapNoise, 0.5)
		assert.InDelta(t, 4.4, c.Flaws.SpeedNoise/p.leadNoise, 0.6)
		assert.InDelta(t, p.speedStep, c.Flaws.EgoSpeedNoise, max(p.speedStep/2, 0.03))
		assert.Greater(t, c.Flaws.EgoSpeedNoise, p.speedStep/2)
		most := p.rolling + p.wind + p.drag*33*33
		assert.InDelta(t, most+0.25, c.Flaws.Disturbance, 0.25, "seed %d", seed)
		assert.Equal(t, []float64{-9, 4, 0, 0, 0}, []float64{c.Vehicle.MinAccel, c.Vehicle.MaxAccel, c.Flaws.Power, c.Flaws.SensorDelay, c.Flaws.Dropout})
	}
	t.Logf("worst errors: dead time %.3f s, lag %.1f%%", worstDeadTime, 100*worstLag)
}

func TestLogsAsLoggersWriteThem(t *testing.T) {
	p := randomPlant(1001)
	text, nan := p.log(150, 50, stepping()), math.NaN()
	clean := mustFit(t, text, sim.DefaultConfig()).Config
	row := func(r []float64) int { return int(math.Round(50 * r[0])) }
	for name, text := range map[string]string{
		"no acceleration": strings.Replace(text, "ego_accel_mps2", "x", 1),
		"other names and units": strings.Replace(edit(text, func(r []float64) { r[0], r[1], r[2], r[5] = 1.7e12+1e3*r[0], 3.6*r[1], r[2]/9.80665, r[5]-r[1] }),
			header, "timestamp,VehSpd_kph,ax (g),accel_cmd,Range_m,RangeRate_mps\n", 1),
		"a closing speed": strings.Replace(edit(text, func(r []float64) { r[5] = r[1] - r[5] }), "lead_speed_mps", "relative_speed", 1),
		"each signal at its own times": edit(text, func(r []float64) {
			for column := 1; column < len(r); column++ {
				if row(r)%5 != (column+2)%5 {
					r[column] = nan
				}
			}
		}),
		"a driver who takes over": edit(text, func(r []float64) {
			if r[0] > 60 && r[0] < 70 {
				r[2], r[3] = r[2]-3, nan
			}
		}),
		"cut-ins and an empty road": edit(text, func(r []float64) {
			if r[4] += 15 * float64(int(r[0]/17)%2); r[0] > 130 {
				r[4], r[5] = 252, 0
			}
		}),
	} {
		t.Run(name, func(t *testing.T) {
			c := mustFit(t, text, sim.DefaultConfig()).Config
			requireResponse(t, p, c)
			assert.InEpsilon(t, clean.Flaws.GapNoise, c.Flaws.GapNoise, 0.2)
			assert.InEpsilon(t, clean.Flaws.Disturbance, c.Flaws.Disturbance, 0.3)
			assert.Zero(t, c.Flaws.Dropout)
		})
	}
}

func TestZerosWithoutATargetAreNoError(t *testing.T) {
	text := randomPlant(1001).log(150, 20, stepping())
	clean := mustFit(t, text, sim.DefaultConfig()).Config.Flaws
	for _, column := range []string{"lead_speed_mps", "range_rate"} {
		for _, gap := range []float64{0, math.NaN()} {
			got := mustFit(t, strings.Replace(edit(text, func(r []float64) {
				if column == "range_rate" {
					r[5] -= r[1]
				}
				if since := math.Mod(r[0], 10); since > 5 && since < 5.2 || since == 8 {
					r[4], r[5] = gap, 0
				}
			}), "lead_speed_mps", column, 1), sim.DefaultConfig()).Config.Flaws
			assert.InEpsilon(t, clean.SpeedNoise, got.SpeedNoise, 0.15, column)
			assert.InEpsilon(t, clean.GapNoise, got.GapNoise, 0.15, column)
		}
	}
}

func TestAGuessedUnitIsTold(t *testing.T) {
	log, err := fit.Read("log.csv", strings.NewReader("time_s,ego_speed_mps,command_mps2,range\n0,20,0,30\n"), fit.Columns{})
	require.NoError(t, err)
	assert.Contains(t, strings.Join(log.Notes, "\n"), `gap from "range" (no unit stated; taken as m)`)
}

func TestWhatElseALogShows(t *testing.T) {
	fitted := func(change func(*plant)) (*plant, *fit.Result) {
		p := randomPlant(1004)
		change(p)
		r := mustFit(t, p.log(200, 20, stepping()), sim.DefaultConfig())
		requireResponse(t, p, r.Config)
		return p, r
	}
	t.Run("limits", func(t *testing.T) {
		_, r := fitted(func(p *plant) { p.power, p.fullBraking = 25, -2 })
		assert.InEpsilon(t, 25, r.Config.Flaws.Power, 0.07)
		assert.InEpsilon(t, -2, r.Config.Vehicle.MinAccel, 0.07)
		assert.NotNil(t, breach(r, "vehicle.min_accel"))
	})
	t.Run("weak brakes count at full braking", func(t *testing.T) {
		_, r := fitted(func(p *plant) { p.brakeGain = 0.85 })
		assert.Greater(t, r.Config.Flaws.Disturbance, 0.15*9)
	})
	t.Run("hills that the accelerometer misses", func(t *testing.T) {
		p, r := fitted(func(p *plant) { p.grade = 0.5 })
		assert.Greater(t, r.Config.Flaws.Disturbance, p.grade+p.rolling)
		assert.Greater(t, r.Config.Flaws.AccelNoise, p.grade+3*p.accelNoise)
	})
	t.Run("a late sensor", func(t *testing.T) {
		_, r := fitted(func(p *plant) { p.sensorDelay = 0.2 })
		assert.Equal(t, 0.2, r.Config.Flaws.SensorDelay)
	})
}

func TestOneBadCommandSetsNoLimit(t *testing.T) {
	for _, c := range []struct{ command, power, want float64 }{{-9, math.Inf(1), 0}, {12, math.Inf(1), 0}, {99, 25, 25}} {
		p := randomPlant(1004)
		p.power = c.power
		got := mustFit(t, edit(p.log(200, 20, stepping()), func(r []float64) {
			if r[0] == 60 {
				r[3] = c.command
			}
		}), sim.DefaultConfig()).Config
		assert.Equal(t, []float64{-9, 4}, []float64{got.Vehicle.MinAccel, got.Vehicle.MaxAccel}, c)
		assert.InDelta(t, c.want, got.Flaws.Power, 0.07*c.want, c)
	}
}

func TestBreaches(t *testing.T) {
	p := randomPlant(1002)
	car := mustFit(t, p.log(200, 20, stepping()), sim.DefaultConfig())
	assert.False(t, car.Checked)
	other := p.log(200, 20, stepping())

	same := mustFit(t, other, car.Config)
	assert.True(t, same.Checked)
	assert.Empty(t, same.Breaches)

	wrong := car.Config
	wrong.Flaws.DeadTime, wrong.Vehicle.BrakeLag, wrong.Flaws.GapNoise = p.deadTime+0.2, 2*p.brakeLag, p.gapNoise
	r := mustFit(t, other, wrong)
	for key, broken := range map[string]bool{"flaws.dead_time": true, "vehicle.brake_lag": true, "flaws.gap_noise": true, "vehicle.lag": false, "flaws.accel_noise": false} {
		assert.Equal(t, broken, breach(r, key) != nil, key)
	}

	r = mustFit(t, edit(other, func(r []float64) {
		if since := r[0] - 100; since > 0 && since < 2 { // a push, and then a pull
			r[1], r[2] = r[1]+2*min(since, 2-since), r[2]+math.Copysign(2, 1-since)
		}
		if r[0] > 30 && r[0] < 30.6 {
			r[4], r[5] = math.NaN(), math.NaN()
		}
	}), car.Config)
	for key, want := range map[string]fit.Span{"flaws.disturbance": {From: 100, To: 102}, "flaws.dropout": {From: 30, To: 30.6}} {
		b := breach(r, key)
		require.NotNil(t, b, key)
		require.Len(t, b.When, 1, key)
		assert.InDelta(t, want.From, b.When[0].From, 0.6, key)
		assert.InDelta(t, want.To, b.When[0].To, 0.6, key)
	}
	assert.Equal(t, 0.5, r.Config.Flaws.Dropout)
	assert.NoError(t, r.Plot("log").Write(io.Discard, plots.SVG))
}

func TestRefusals(t *testing.T) {
	p := randomPlant(1003)
	good := p.log(100, 10, stepping())
	for _, c := range []struct{ name, text, cause string }{
		{"no rows", header, "holds no values"},
		{"one row", header + "0,1,0,0,,\n", "too little driving"},
		{"no command", strings.Replace(good, "command_mps2", "x", 1), "--columns"},
		{"two drives", good + good[len(header):], "log.csv:1002: time runs backwards"},
		{"short", p.log(20, 50, stepping()), "too little driving"},
		{"parked", edit(good, func(r []float64) { r[1] = 0 }), "too little driving"},
		{"slow", p.log(100, 1, following), "too far to show a dead time"},
		{"cruising", p.alone(100, func(float64) float64 { return 0.3 }), "both throttle and brake"},
		{"one slow wave", p.alone(100, func(time float64) float64 { return 0.2 + 0.6*math.Sin(time/8) }), "too little in it"},
		{"mph", edit(good, func(r []float64) { r[1] /= 0.44704 }), "name their units"},
		{"lead in mph", edit(good, func(r []float64) { r[5] /= 0.44704 }), "faster or slower than the speeds say; name the units"},
		{"range rate in km/h", strings.Replace(edit(good, func(r []float64) { r[5] = 3.6 * (r[5] - r[1]) }), "lead_speed_mps", "range_rate", 1), "name the units"},
		{"range rate in mph", strings.Replace(edit(good, func(r []float64) { r[5] = (r[5] - r[1]) / 0.44704 }), "lead_speed_mps", "range_rate", 1), "the speeds differ by 2.2 times"},
		{"gap in feet", edit(good, func(r []float64) { r[4] /= 0.3048 }), "the gap changes at 3."},
		{"dead accelerometer", edit(good, func(r []float64) { r[2] = 0 }), "0 times the rate of change"},
		{"wrong sign", edit(good, func(r []float64) { r[3] = -r[3] }), "does not follow its commands"},
		{"unrelated command", edit(good, func(r []float64) { r[3] = 2 * math.Sin(r[0]*r[0]/20) }), "does not follow its commands"},
		{"copied command", edit(good, func(r []float64) { r[3] = r[2] }), "copy of the acceleration"},
	} {
		_, err := tryFit(c.text, sim.DefaultConfig())
		assert.ErrorContains(t, err, c.cause, c.name)
	}
}

// A late sensor, like a wrong unit, makes the gap change at another rate than the speeds say.
func TestHonestLeadsAreNotRefused(t *testing.T) {
	for seed := range uint64(12) {
		p := randomPlant(seed + 200)
		p.sensorDelay = 0.3 * float64(seed%4)
		_, err := tryFit(edit(p.log(150, 10, stepping()), func(r []float64) {
			switch seed % 3 {
			case 0: // cut-ins, and a gap in whole metres
				r[4] = math.Round(r[4]) + 9*float64(int(r[0]/11)%2)
			case 1: // a road that is mostly empty
				if r[0] > 40 {
					r[4], r[5] = 255, 0
				}
			}
		}), sim.DefaultConfig())
		assert.NoError(t, err, "seed %d", seed)
	}
}

// However little a log holds, it is either refused or fitted within the spreads.
func TestNoConfidentGuess(t *testing.T) {
	accepted := 0
	const logs = 30
	for seed := range uint64(logs) {
		p := randomPlant(seed + 100)
		size, period := between(p.random, 0.3, 1.5), between(p.random, 4, 40)
		r, err := tryFit(p.alone(between(p.random, 40, 90), func(time float64) float64 {
			return 0.2 + min(max(size*4*math.Sin(2*math.Pi*time/period), -size), size)
		}), sim.DefaultConfig())
		if err == nil {
			requireResponse(t, p, r.Config)
			accepted++
		}
	}
	t.Log(accepted)
	assert.InDelta(t, logs/2, accepted, logs/2-3)
}

func TestDamagedLogsGiveValidSettingsOrAnError(t *testing.T) {
	p := randomPlant(1006)
	good := p.log(70, 10, stepping())
	for range 40 {
		column, from, seconds, share := p.random.IntN(6), between(p.random, -20, 70), between(p.random, 0, 100), 2*p.random.Float64()
		damage := []func(float64) float64{
			func(float64) float64 { return math.NaN() }, func(float64) float64 { return 1 }, math.Round,
			func(v float64) float64 { return 1e3 * v }, func(v float64) float64 { return v + 3*p.random.Float64() },
		}[p.random.IntN(5)]
		r, err := tryFit(edit(good, func(r []float64) {
			if r[0] > from && r[0] < from+seconds && p.random.Float64() < share {
				r[column] = damage(r[column])
			}
		}), sim.RealisticConfig())
		if err == nil {
			require.NoError(t, r.Config.Validate())
			_, err = json.Marshal(r) // which refuses NaN
			require.NoError(t, err)
			r.Plot("log")
		}
	}
}

func TestSettingsLoad(t *testing.T) {
	given := agent.DefaultConfig()
	given.Vehicle.MinAccel, given.Shield.Jerk.Fast, given.Flaws.Grade = -6, 2, 0.04
	r := mustFit(t, randomPlant(1005).log(100, 10, stepping()), given.Config)
	text, err := r.Settings(given)
	require.NoError(t, err)
	assert.Regexp(t, `(?m)^  min_accel: -6 # as given`, string(text))
	assert.NotContains(t, string(text), "training")

	asJSON, err := text.MarshalJSON()
	require.NoError(t, err)
	for _, file := range [][]byte{text, asJSON} {
		root, err := yamlfile.Parse("car.yaml", file)
		require.NoError(t, err)
		loaded := agent.DefaultConfig()
		require.NoError(t, root.Decode(&loaded))
		assert.Equal(t, r.Config, loaded.Config)
		assert.Equal(t, []float64{-6, 2, 0.04}, []float64{loaded.Vehicle.MinAccel, loaded.Shield.Jerk.Fast, loaded.Flaws.Grade})
	}
}

func BenchmarkFit(b *testing.B) {
	for _, size := range []struct{ seconds, rate int }{{300, 50}, {3600, 100}} {
		b.Run(fmt.Sprintf("%ds-%dHz", size.seconds, size.rate), func(b *testing.B) {
			text := randomPlant(1).log(float64(size.seconds), size.rate, following)
			for b.Loop() {
				mustFit(b, text, sim.DefaultConfig())
			}
		})
	}
}
