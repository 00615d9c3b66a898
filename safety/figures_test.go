package safety_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// With -v, these tests print the tables of what flaws cost, declared or not.

type namedFlaws struct {
	name string
	safety.Flaws
}

func TestWhatEachFlawCosts(t *testing.T) {
	var ideal []float64
	for _, c := range []namedFlaws{
		{"none", safety.Flaws{}},
		{"dead_time: 0.2", safety.Flaws{DeadTime: 0.2}},
		{"sensor_delay: 0.1", safety.Flaws{SensorDelay: 0.1}},
		{"dropout: 0.3", safety.Flaws{Dropout: 0.3}},
		{"lag_spread: 0.1", safety.Flaws{LagSpread: 0.1}},
		{"grade: 0.06", safety.Flaws{Grade: 0.06}},
		{"grip: 0.5", safety.Flaws{Grip: 0.5}},
		{"power: 30", safety.Flaws{Power: 30}},
		{"gap_noise: 0.3", safety.Flaws{GapNoise: 0.3}},
		{"speed_noise: 0.2", safety.Flaws{SpeedNoise: 0.2}},
		{"estimate_lead_accel: true", safety.Flaws{EstimateLeadAccel: true}},
		{"realistic", sim.RealisticConfig().Flaws},
	} {
		cfg, row := with(sim.DefaultConfig(), func(cfg *sim.Config) { cfg.Flaws = c.Flaws }), "| "+c.name
		for i, speed := range []float64{10, 25, 35} {
			trace := drive(t, cfg, &road{speed: speed, setSpeed: 45, duration: 160, gap: 3 * speed, leadSpeed: speed}, fullThrottle, i)[1000:]
			assert.Zero(t, trace.Result().Emergency, "%s at %v m/s", c.name, speed)
			gap := speed * float64(trace.Result().MeanTimeGap)
			if ideal = append(ideal, gap); gap < ideal[i]-0.01-c.SpeedNoise {
				assert.Fail(t, "a flaw must not shorten the gap", "%s at %v m/s", c.name, speed)
			}
			row += fmt.Sprintf(" | %.1f m", gap)
		}
		t.Log(row + " |")
	}
}

func TestACarThatIsWorseThanDeclared(t *testing.T) {
	crashes := 0
	for _, c := range []namedFlaws{
		{"as declared", safety.Flaws{}},
		{"dead_time: 0.4", safety.Flaws{DeadTime: 0.4}},
		{"dead_time: 0.8", safety.Flaws{DeadTime: 0.8}},
		{"sensor_delay: 0.3", safety.Flaws{SensorDelay: 0.3}},
		{"sensor_delay: 0.8", safety.Flaws{SensorDelay: 0.8}},
		{"dropout: 1", safety.Flaws{Dropout: 1}},
		{"lag_spread: 0.4", safety.Flaws{LagSpread: 0.4}},
		{"grade: 0.15", safety.Flaws{Grade: 0.15}},
		{"grip: 0.5", safety.Flaws{Grip: 0.5}},
		{"gap_noise: 1", safety.Flaws{GapNoise: 1}},
		{"speed_noise: 1", safety.Flaws{SpeedNoise: 1}},
	} {
		cfg, d := with(sim.RealisticConfig(), func(cfg *sim.Config) { cfg.ActualFlaws = c.Flaws }), newDice(10)
		var breached, crashed, warned, unwarned int
		least := math.Inf(1)
		for seed := range scale(40) {
			speed := d.in(10, 35)
			r := stopping(speed, 3*speed, d.in(25, 30), 10)
			r.setSpeed = 40
			inTime, gap := false, math.Inf(1) // it warned before the gap was lost
			trace := drive(t, cfg, r, fullThrottle, seed)
			for _, row := range trace {
				if gap = min(gap, row.Lead.Gap); gap >= 2 && row.Reason.Contradicts() {
					inTime = true
				}
			}
			least = min(least, max(0, gap))
			breached, crashed = breached+count(gap < 2), crashed+count(gap <= 0)
			warned, unwarned = warned+count(inTime), unwarned+count(gap < 2 && !inTime)
			assert.True(t, gap >= 2 || trace.Result().Contradicted != "", "%s: a lost gap must be reported", c.name)
		}
		if crashes += crashed; c.Flaws == (safety.Flaws{}) {
			assert.Zero(t, breached+warned)
		}
		t.Logf("| %s | %.2f m | %d | %d | %d | %d |", c.name, least, breached, crashed, warned, unwarned)
	}
	assert.Positive(t, crashes, "the guarantee is only as good as what is declared")
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
