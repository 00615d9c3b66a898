package classical

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

var classicalNames = []string{"idm", "linear", "sumo-acc", "mpc"}

func builtInController(t testing.TB, name string, cfg sim.Config) sim.Controller {
	require.Contains(t, builtIn, name)
	return builtIn[name](cfg, 0)
}

// A brakingLead starts ahead of an ego of its own speed, and from 5 s brakes to rest.
type brakingLead struct {
	gap, speed, braking, timeGap float64
}

func (l brakingLead) Start(*sim.Config) vehicle.State { return vehicle.State{Speed: l.speed} }

func (l brakingLead) Scene(time float64, ego sim.Ego) sim.Scene {
	car := vehicle.State{Position: l.gap, Speed: l.speed}.Hold(min(time, 5))
	if time >= 5 {
		car.Accel = -l.braking
		car = car.Hold(time - 5)
	}
	lead := sim.Lead{Gap: car.Position - ego.Position, Speed: car.Speed, Accel: car.Accel}
	return sim.Scene{HasLead: true, Lead: lead, SetSpeed: l.speed + 5, TimeGap: l.timeGap, Last: time >= 150}
}

func TestClassicalControllersSettleAndStop(t *testing.T) {
	slowSteps, paper := sim.DefaultConfig(), sim.PaperConfig()
	slowSteps.Vehicle.Step = 0.25
	for _, name := range classicalNames {
		for i, cfg := range []sim.Config{sim.DefaultConfig(), paper, slowSteps} {
			cfg.Shielded = false // or the shield would do the work
			for _, timeGap := range []float64{1, 1.5, 3} {
				for _, speed := range []float64{8, 35} {
					what := fmt.Sprintf("%s, car %d, %v s, %v m/s", name, i, timeGap, speed)
					keep := cfg.Spacing.Gap(speed, timeGap)
					drive := func(lead brakingLead) sim.Row {
						trace, err := sim.Run(cfg, lead, builtInController(t, name, cfg), 0)
						require.NoError(t, err)
						return trace[len(trace)-1]
					}
					assert.InEpsilon(t, keep, drive(brakingLead{1.5 * keep, speed, 0, timeGap}).Lead.Gap, 0.03, what)

					end := drive(brakingLead{keep, speed, 2, timeGap})
					assert.Zero(t, end.Ego.Speed, what)
					// The paper's gap to keep all but ends at a crawl, unless the time gap is its own 2 s.
					if assert.Positive(t, end.Lead.Gap, what); cfg.Spacing.FadeSpeed == 0 {
						assert.InDelta(t, cfg.Spacing.Standstill, end.Lead.Gap, 2, what)
					}
				}
			}
		}
	}
}

func TestClassicalControllersBrakeBeyondComfortOnlyWhenUrgent(t *testing.T) {
	cfg := sim.DefaultConfig()
	cfg.Shielded = false
	for _, name := range classicalNames {
		drive := func(lead brakingLead) sim.Result {
			trace, err := sim.Run(cfg, lead, builtInController(t, name, cfg), 0)
			require.NoError(t, err)
			return trace.Result()
		}
		assert.LessOrEqual(t, drive(brakingLead{gap: 5, speed: 30, timeGap: 1.5}).MaxDecel, cfg.Shield.Braking.At(15), name)
		hard := drive(brakingLead{gap: 49, speed: 30, braking: 6, timeGap: 1.5})
		assert.Greater(t, hard.MaxDecel, 4.5, name)
		assert.False(t, hard.Collision, name)
	}
}

func TestClassicalResultsDoNotDependOnThreads(t *testing.T) {
	cfg := sim.DefaultConfig()
	for _, name := range classicalNames {
		run := func(threads int) string {
			results, err := sim.Batch{
				Config: cfg, Episodes: 12, Threads: threads, Traffic: sim.Everyday.Series(3),
				Controller: func() (sim.Controller, error) { return builtIn[name](cfg, 0), nil },
			}.Run(t.Context())
			require.NoError(t, err)
			return fmt.Sprint(results) // in which NaN equals itself
		}
		assert.Equal(t, run(1), run(12), name)
	}
}

func TestClassicalStepsDoNotAllocate(t *testing.T) {
	cfg := sim.DefaultConfig()
	episode, err := sim.NewEpisode(cfg)
	require.NoError(t, err)
	traffic := sim.Traffic(brakingLead{50, 30, 6, 1.5})
	for _, name := range classicalNames {
		c := builtInController(t, name, cfg)
		assert.Zero(t, testing.AllocsPerRun(2, func() {
			episode.Reset(traffic, 0)
			_ = episode.Drive(c, func(*sim.Row) {})
		}), name)
	}
}

// planSpy shows each plan of a predictive controller.
type planSpy struct {
	*mpc
	see func(*mpc, *sim.Observation, []float64)
}

func (s planSpy) follow(obs *sim.Observation, urgent bool) float64 {
	if urgent || math.Mod(obs.Time, 4) == 0 {
		s.see(s.mpc, obs, s.plan(obs, urgent))
	}
	return s.mpc.follow(obs, urgent)
}

// eachPlan shows a sample of the plans made in everyday traffic, and all urgent ones.
func eachPlan(t *testing.T, see func(*mpc, *sim.Observation, []float64)) {
	cfg := sim.DefaultConfig()
	spy := following(func(cfg *sim.Config) law { return planSpy{newMPC(cfg, everyday.mpc), see} })
	_, err := sim.Batch{
		Config: cfg, Episodes: 40, Threads: 1, Traffic: sim.Everyday.Series(5),
		Controller: func() (sim.Controller, error) { return spy(cfg, 0), nil },
	}.Run(t.Context())
	require.NoError(t, err)
}

// The matrices stand for the car's motion. Here the motion is integrated directly.
func TestMPCPlansKeepTheirLimits(t *testing.T) {
	plans := 0
	eachPlan(t, func(c *mpc, obs *sim.Observation, plan []float64) {
		plans++
		limits := &c.cfg.Shield
		ego := vehicle.State{Speed: obs.Speed, Accel: obs.Accel}
		lead := vehicle.State{Position: obs.Gap, Speed: obs.LeadSpeed, Accel: min(0, obs.LeadAccel)}
		best, _ := c.cfg.BrakeInFull(ego, sim.Lead{Gap: obs.Gap, Speed: lead.Speed, Accel: lead.Accel})
		for k, jerk := range plan {
			const slices = 20
			dt := mpcStages[k] / slices
			for range slices {
				accel := ego.Accel + jerk*dt
				speed := ego.Speed + dt*(ego.Accel+accel)/2
				ego = vehicle.State{Position: ego.Position + dt*(ego.Speed+speed)/2, Speed: speed, Accel: accel}
			}
			lead = lead.Hold(mpcStages[k])
			command := ego.Accel + c.cfg.Vehicle.Lag*jerk
			if k == 0 {
				command = obs.Accel + jerk*c.commandPerJerk
			}
			require.LessOrEqual(t, jerk, limits.Jerk.At(obs.Speed)+1e-3)
			require.LessOrEqual(t, command, max(obs.Accel, limits.Accel.At(obs.Speed))+1e-3)
			require.GreaterOrEqual(t, command, c.cfg.Vehicle.MinAccel-1e-3)
			if best > 4 { // the soft limits are within reach
				require.Greater(t, lead.Position-ego.Position, limits.MinGap)
				require.Greater(t, ego.Speed, -1.0)
			}
		}
	})
	assert.Greater(t, plans, 500)
}

func BenchmarkClassicalStep(b *testing.B) {
	cfg := sim.DefaultConfig()
	for _, name := range classicalNames {
		b.Run(name, func(b *testing.B) {
			c, steps, seed := builtInController(b, name, cfg), 0, uint64(0)
			episode, err := sim.NewEpisode(cfg)
			require.NoError(b, err)
			for ; b.Loop(); seed++ {
				episode.Reset(sim.Everyday.Traffic(seed), seed)
				require.NoError(b, episode.Drive(c, func(*sim.Row) { steps++ }))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(steps), "ns/step")
		})
	}
}

// The lead holds its speed, but the car ahead of it has begun to brake.
func TestTheSecondCarGivesWarning(t *testing.T) {
	cfg := sim.DefaultConfig()
	obs := sim.Observation{Observation: safety.Observation{
		State:   safety.State{Speed: 20, SetSpeed: 30, HasLead: true, Gap: 34, LeadSpeed: 20},
		TimeGap: 1.5, GapToKeep: 34, Step: 0.1, Comfort: safety.Interval{Low: -3, High: 2},
	}}
	for _, name := range []string{"linear", "mpc"} {
		request := func(second safety.Neighbour) float64 {
			obs.Second = second
			u, err := builtInController(t, name, cfg).Accel(obs)
			require.NoError(t, err)
			return u
		}
		assert.InDelta(t, 0, request(safety.Neighbour{}), 1e-6, name)
		assert.Less(t, request(safety.Neighbour{Seen: true, Gap: 70, Speed: 18, Accel: -1}), -0.1, name)
		assert.InDelta(t, 0, request(safety.Neighbour{Seen: true, Gap: 400, Speed: 18, Accel: -1}), 0.02, name)
	}
}
