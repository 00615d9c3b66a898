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

const tiny = 1e-6

// presets are the cars for which all five promises are tested.
var presets = map[string]sim.Config{"ideal": sim.DefaultConfig(), "realistic": sim.RealisticConfig()}

func eachPreset(t *testing.T, test func(*testing.T, sim.Config)) {
	for name, cfg := range presets {
		t.Run(name, func(t *testing.T) { test(t, cfg) })
	}
}

// requireGuarantee checks that, once guaranteed, an episode with one lead stays
// so and keeps the gap. It returns the guaranteed rows.
func requireGuarantee(t *testing.T, cfg sim.Config, trace sim.Trace) sim.Trace {
	t.Helper()
	for len(trace) > 0 && !trace[0].Guaranteed {
		trace = trace[1:]
	}
	for _, r := range trace {
		if !r.Guaranteed || r.Lead.Gap < cfg.Shield.MinGap-1e-9 || !(r.Low <= r.Command && r.Command <= r.High) {
			require.Failf(t, "the guarantee broke", "%+v\n%+v", cfg, r)
		}
	}
	return trace
}

func TestNoCollision(t *testing.T) {
	hostile := func(t *testing.T, steps int, car func(dice) sim.Config) {
		d, spare := newDice(1), math.Inf(1)
		for seed, done := 0, 0; done < scale(steps); seed++ {
			cfg := car(d)
			rows := requireGuarantee(t, cfg, drive(t, cfg, hostileRoad(d, cfg), hostileDriver(d), seed))
			for _, r := range rows {
				spare = min(spare, r.Lead.Gap-cfg.Shield.MinGap)
			}
			done += len(rows)
		}
		t.Logf("the least gap was %.6f m above the guaranteed one", spare)
		assert.Less(t, spare, 1.5, "the test must press the shield")
	}
	eachPreset(t, func(t *testing.T, cfg sim.Config) { hostile(t, 300_000, func(dice) sim.Config { return cfg }) })
	t.Run("paper", func(t *testing.T) { hostile(t, 100_000, func(dice) sim.Config { return sim.PaperConfig() }) })
	t.Run("random cars", func(t *testing.T) { hostile(t, 200_000, randomCar) })
	t.Run("random flaws", func(t *testing.T) { hostile(t, 200_000, randomFlawedCar) })
}

func TestStopsForACarJustOutOfSight(t *testing.T) {
	eachPreset(t, func(t *testing.T, cfg sim.Config) {
		for seed := range 20 {
			r := &road{speed: 30, setSpeed: 100, duration: 80, gap: 2500 + 0.3*float64(seed)}
			trace := drive(t, cfg, r, fullThrottle, seed)
			assert.Len(t, requireGuarantee(t, cfg, trace), len(trace))
			for _, row := range trace {
				require.False(t, row.Lead.Gap > 200 && row.Mode != safety.Normal, "alarm on an empty road: %+v", row)
			}
			assert.Less(t, trace[len(trace)-1].Lead.Gap, 4.0)
		}
	})
}

// iso returns a limit of ISO 15622.
func iso(speed, slow, fast float64) float64 {
	return slow + (fast-slow)*min(max((speed-5)/15, 0), 1)
}

func TestComfort(t *testing.T) {
	eachPreset(t, func(t *testing.T, cfg sim.Config) {
		d, wait := newDice(2), cfg.Vehicle.Steps(cfg.Flaws.DeadTime)
		slack := tiny + cfg.Flaws.Grade + 2*cfg.Flaws.EgoSpeedNoise // a changing grade is known a moment late
		for seed := range scale(200) {
			trace := drive(t, cfg, hostileRoad(d, cfg), hostileDriver(d), seed)
			for i, r := range trace[:len(trace)-1-wait] {
				if r.Mode == safety.Emergency {
					continue
				}
				ego, next := trace[i+wait].Ego, trace[i+wait+1].Ego // while the command acts
				v := r.Ego.Speed
				v -= 2 * cfg.Flaws.EgoSpeedNoise // as the shield may take it
				if r.Low < -iso(v, 5, 3.5)-tiny || r.High > iso(v, 4, 2)+tiny || r.Ego.Accel > iso(v, 4, 2)+slack {
					require.Failf(t, "harsh command", "%+v", r)
				}
				releasing, stopping := ego.Accel < -iso(v, 5, 3.5), min(r.Ego.Speed, ego.Speed+ego.Accel*0.1) <= 2*cfg.Flaws.EgoSpeedNoise || next.Speed == 0
				if jerk := math.Abs(next.Accel-ego.Accel) / 0.1; !releasing && !stopping && jerk > iso(v, 5, 2.5)*(1+3*cfg.Flaws.AccelNoise)+tiny {
					require.Failf(t, "harsh jerk", "%v m/s³ after %+v", jerk, r)
				}
				if next.Speed > max(trace[0].Ego.Speed, r.SetSpeed)+slack {
					require.Failf(t, "speeding", "%+v", r)
				}
			}
		}
	})
}

func TestClosesOnTheSetSpeedGently(t *testing.T) {
	eachPreset(t, func(t *testing.T, cfg sim.Config) {
		for seed, speed := range []float64{0, 19, 21, 45} {
			trace := drive(t, cfg, &road{speed: speed, setSpeed: 20, duration: 60, appears: 100}, fullThrottle, seed)
			assert.InDelta(t, 20, trace[len(trace)-1].Ego.Speed, 0.05+cfg.Flaws.EgoSpeedNoise)
			assert.Less(t, trace.Result().MaxDecel, cfg.Shield.CruiseBraking+0.05+cfg.Flaws.AccelNoise)
		}
	})
}

func TestOrdinaryBrakingCausesNoEmergency(t *testing.T) {
	eachPreset(t, func(t *testing.T, cfg sim.Config) {
		d := newDice(3)
		for seed := range scale(300) {
			speed, at, braking := d.edgy(1, 40), d.edgy(0, 20), d.edgy(1, 3.5)
			r := stopping(speed, max(4+1.5*speed, 1.05*newShield(t, cfg).ShortestGap(speed)), at, braking)
			if cfg.Flaws == (safety.Flaws{}) {
				r.setSpeed += d.edgy(0, 5) // with speed to spare, the ego first closes in
			}
			trace := drive(t, cfg, r, fullThrottle, seed)
			require.Zero(t, trace.Result().Emergency, "seed %d: from %v m/s at %v s and %v m/s²", seed, speed, at, braking)
			require.Len(t, requireGuarantee(t, cfg, trace), len(trace))
		}
	})
}

// When the lead brakes, the ego is catching up at the shield's bound, or has reached the shortest gap.
func TestOrdinaryBrakingWhileClosingInSeldomCausesAnEmergency(t *testing.T) {
	d, cfg, stops, alarms := newDice(31), sim.RealisticConfig(), scale(400), 0
	for seed := range stops {
		speed, faster := d.in(5, 34), d.in(2, 9)
		r := stopping(speed, 60+2*speed+6*faster, d.in(0, 45), 3.5)
		r.speed, r.setSpeed = speed+faster, speed+faster
		if drive(t, cfg, r, fullThrottle, seed).Result().Emergency > 0 {
			alarms++
		}
	}
	t.Logf("%d of %d stops have an emergency", alarms, stops)
	assert.LessOrEqual(t, alarms, 1+stops/50)
}

func TestSteadyFollowingAtOneSecond(t *testing.T) {
	shield := newShield(t, sim.DefaultConfig())
	for speed := 0.0; speed <= 40; speed += 0.5 {
		shield.Reset()
		d := decide(shield, safety.State{Speed: speed, SetSpeed: 50, HasLead: true, NewLead: true, Gap: 4 + speed, LeadSpeed: speed})
		assert.True(t, d.Guaranteed && d.Mode == safety.Normal && d.Low < 0 && d.High > 0, "%v m/s: %+v", speed, d)
	}
}

func TestGradedBraking(t *testing.T) {
	eachPreset(t, func(t *testing.T, cfg sim.Config) {
		for seed := range scale(40) {
			before := 0.0
			for _, braking := range []float64{4, 6, 8} {
				trace := drive(t, cfg, stopping(25, 41.5, 15, braking), fullThrottle, seed)
				requireGuarantee(t, cfg, trace)
				peak := trace.Result().MaxDecel
				assert.Greater(t, peak, before, "seed %d", seed)
				if before = peak; braking == 6 {
					assert.Less(t, peak, 6.0, "seed %d", seed)
				}
			}
		}
	})
}

func TestCutInAtTheSameSpeedIsGentle(t *testing.T) {
	eachPreset(t, func(t *testing.T, cfg sim.Config) {
		d := newDice(4)
		for seed := range scale(200) {
			speed, gap := d.edgy(1, 40), d.edgy(3, 15)
			if cfg.Flaws.DeadTime > 0 {
				gap += 10 // that much is needed to survive its braking
			}
			r := &road{speed: speed, setSpeed: speed, duration: 40, appears: 10, gap: gap, leadSpeed: speed}
			trace := drive(t, cfg, r, fullThrottle, seed)
			require.Zero(t, trace.Result().Emergency, "seed %d: %v m/s, %v m", seed, speed, gap)
			require.Len(t, requireGuarantee(t, cfg, trace[300:]), 101, "seed %d: %v m/s, %v m", seed, speed, gap)
			if gap < speed/2 {
				require.Equal(t, safety.Recover, trace[103].Mode)
			}
		}
	})
}

// A lead whose acceleration is measured may brake harder still, if it holds that braking.
func TestASteadilyBrakingCutInThatFullBrakingWouldMissIsNotHit(t *testing.T) {
	const far = 1e4
	d, cfg, least := newDice(5), sim.DefaultConfig(), math.Inf(1)
	for seed := range scale(400) {
		speed, accel := d.in(0, 40), d.in(-10, 2)
		r := &road{speed: speed, setSpeed: speed + d.edgy(0.1, 10), appears: 2, duration: 17, gap: far, leadSpeed: max(0, speed-d.in(-3, 25))}
		r.accel = func(float64, vehicle.State) float64 { return accel }
		best := drive(t, cfg, r, func(obs sim.Observation) float64 {
			if obs.Time >= r.appears {
				return math.NaN() // which gets full braking
			}
			return fullThrottle(obs)
		}, seed)
		r.gap = far - float64(best.Result().MinGap) + 0.5 + 20*math.Pow(d.edgy(0, 1), 3)
		least = min(least, float64(drive(t, cfg, r, fullThrottle, seed).Result().MinGap))
	}
	assert.InDelta(t, 0.5, least, 0.01)
}

func TestPressingUpToAStoppedLeadStaysComfortable(t *testing.T) {
	eachPreset(t, func(t *testing.T, cfg sim.Config) {
		for seed, gap := range []float64{3, 10, 80} {
			trace := drive(t, cfg, &road{setSpeed: 30, duration: 40, gap: gap}, fullThrottle, seed)
			assert.Len(t, requireGuarantee(t, cfg, trace), len(trace))
			assert.Zero(t, trace.Result().Emergency)
			for i := 1; i < len(trace); i++ {
				if trace[i].Ego.Speed > 0 {
					require.LessOrEqual(t, math.Abs(trace[i].Ego.Accel-trace[i-1].Ego.Accel)/cfg.Vehicle.Step, 5+1e-9, "%+v", trace[i])
				}
			}
			assert.Less(t, trace[300:].Result().RMSAccel, 0.05)
		}
	})
}

func TestUnavoidableCutInGetsFullBraking(t *testing.T) {
	trace := drive(t, sim.DefaultConfig(), &road{speed: 30, setSpeed: 30, duration: 9, gap: 20, leadSpeed: 5}, fullThrottle, 0)
	assert.True(t, trace.Result().Collision)
	for _, r := range trace {
		assert.True(t, r.Command == -9 && r.Mode == safety.Emergency && !r.Guaranteed, "%+v", r)
	}
}

func TestALeadThatStartsToBrakeDefeatsThePapersRule(t *testing.T) {
	cfg := with(sim.DefaultConfig(), func(c *sim.Config) { c.Shield.LeadModel = safety.Constant })
	approach := drive(t, cfg, &road{speed: 30, setSpeed: 30, duration: 60, gap: 150, leadSpeed: 10}, fullThrottle, 0)
	assert.InDelta(t, 2, float64(approach.Result().MinGap), 0.05)

	r := stopping(25, 41.5, 30, 6)
	r.setSpeed = 30
	trace := drive(t, cfg, r, fullThrottle, 0)
	assert.True(t, trace.Result().Collision)
	assert.Zero(t, trace.Result().Emergency)
	assert.Empty(t, requireGuarantee(t, cfg, trace))
}
