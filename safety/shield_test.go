package safety_test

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

func Example() {
	shield, err := safety.New(safety.DefaultConfig())
	if err != nil {
		panic(err)
	}
	reading := safety.Reading{State: safety.State{Speed: 25, SetSpeed: 30, HasLead: true, Gap: 41.5, LeadSpeed: 25}, TimeGap: 1.5}
	for _, reading.LeadAccel = range []float64{0, -8} {
		shield.Observe(&reading)
		c := shield.Admit(0)
		fmt.Printf("%.2f from [%.2f, %.2f], %v\n", c.Accel, c.Low, c.High, c.Mode)
	}
	// Output:
	// 0.00 from [-1.38, 1.38], normal
	// -4.73 from [-4.73, -4.73], emergency
}

// rollOut returns the least gap if the lead brakes to rest at b, while the ego
// holds u for one step and then does as the next command says. It integrates in
// small steps, and uses nothing of the shield or of package vehicle.
func rollOut(car vehicle.Params, x safety.State, u, b float64, next func(speed, accel float64) float64) float64 {
	parts := int(car.Step/0.002) + 1
	h := car.Step / float64(parts)
	fade := math.Exp(-h / car.Lag)
	gap, v, a, lead := x.Gap, x.Speed, x.Accel, x.LeadSpeed
	least := gap
	for {
		for range parts {
			a1 := u + (a-u)*fade
			v1, lead1 := max(0, v+h*(a+a1)/2), max(0, lead-h*b)
			gap += h * (lead + lead1 - v - v1) / 2
			if v, a, lead, least = v1, a1, lead1, min(least, gap); v == 0 {
				a = max(0, a)
			}
		}
		if v == 0 && a == 0 {
			return least
		}
		u = next(v, a)
	}
}

func worstCase(cfg sim.Config, x safety.State, u float64) float64 {
	return rollOut(cfg.Vehicle, x, u, cfg.Shield.LeadBraking, func(_, _ float64) float64 { return cfg.Vehicle.MinAccel })
}

// pressed returns a state at the least gap, or a little more, at which the shield
// guarantees it, and the decision there.
func pressed(t *testing.T, d dice, cfg sim.Config) (safety.State, safety.Decision) {
	x := safety.State{Speed: d.edgy(0, 40), SetSpeed: 100, HasLead: true}
	x.LeadSpeed = max(0, x.Speed+d.in(-1, 1)*[]float64{2, 15}[d.IntN(2)])
	if x.Speed > 0 {
		x.Accel = d.in(cfg.Vehicle.MinAccel, min(2, cfg.Vehicle.MaxAccel))
	}
	shield := newShield(t, cfg)
	decide := func(gap float64) safety.Decision {
		shield.Reset()
		x.Gap = gap
		return decide(shield, x)
	}
	near, far := 0.0, 2000.0
	for range 30 {
		if mid := (near + far) / 2; decide(mid).Guaranteed {
			far = mid
		} else {
			near = mid
		}
	}
	decision := decide(far + 30*math.Pow(d.Float64(), 4))
	return x, decision
}

func TestHighIsSafeByRollOut(t *testing.T) {
	d := newDice(6)
	for i := range scale(6000) {
		cfg := sim.DefaultConfig()
		if i%3 > 0 {
			cfg = randomCar(d)
			cfg.Vehicle.Lag = max(0.1, cfg.Vehicle.Lag) // or the roll-out is too coarse
		}
		cfg.Shield.SensorRange = 0
		x, decision := pressed(t, d, cfg)
		require.True(t, decision.Guaranteed)
		require.Greater(t, worstCase(cfg, x, decision.High), cfg.Shield.MinGap-1e-3, "%+v\n%+v\n%+v", cfg, x, decision)
	}
}

// The closed forms give away a little distance, since they bound x by x + τv and
// a staircase of commands by a ramp. With that much less, the roll-outs must fail.
func TestHighIsNotNeedlesslyLowByRollOut(t *testing.T) {
	cfg := with(sim.DefaultConfig(), func(c *sim.Config) { c.Shield.SensorRange = 0 })
	change := 2.5 * 0.1 / (1 - math.Exp(-0.1/0.5))
	d, capped := newDice(7), 0
	for range scale(6000) {
		x, decision := pressed(t, d, cfg)
		if x.Accel < -3.5 || decision.Cap != safety.ByGap {
			continue
		}
		capped++
		u := decision.High + 0.01
		worst := worstCase(cfg, x, u)
		ordinary := rollOut(cfg.Vehicle, x, u, 3.5, func(_, a float64) float64 { return max(-3.5, a-change) })
		if worst > 2+1.2 {
			require.Less(t, ordinary, 2+0.8+0.06*x.Speed, "%+v\n%+v", x, decision)
		}
	}
	assert.Greater(t, capped, scale(1000))
}

func TestWhatIsNotFiniteGetsFullBraking(t *testing.T) {
	full := safety.Decision{Interval: safety.Interval{Low: -9, High: -9}, Mode: safety.Emergency}
	good := safety.State{Speed: 25, SetSpeed: 30, HasLead: true, Gap: 41.5, LeadSpeed: 25}
	for _, model := range []safety.LeadModel{safety.WorstCase, safety.Constant} {
		shield := newShield(t, with(sim.DefaultConfig(), func(c *sim.Config) { c.Shield.LeadModel = model }))
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			var x safety.State
			for _, field := range []*float64{&x.Speed, &x.Accel, &x.SetSpeed, &x.Gap, &x.LeadSpeed, &x.LeadAccel} {
				x = good
				*field = bad
				got := decide(shield, x)
				assert.True(t, got.Interval == full.Interval && got.Mode == full.Mode && !got.Guaranteed, "%+v: %+v", x, got)
			}
			assert.NotEqual(t, safety.Emergency, decide(shield, good).Mode, "the fault has passed")
			got := shield.Admit(bad)
			assert.True(t, got.Interval == full.Interval && got.Mode == full.Mode && got.Accel == -9 && got.Send == -9, "%+v", got)
		}
	}
}

func TestAbsurdStatesGetAnIntervalWithinTheCarsLimits(t *testing.T) {
	values := []float64{0, 5e-324, 1e-300, 1e-9, 1, 25, 1e9, 1e200, -1e-300, -1, -1e9, -1e200}
	d := newDice(8)
	pick := func() float64 { return values[d.IntN(len(values))] }
	shield := newShield(t, sim.DefaultConfig())
	for range scale(50_000) {
		x := safety.State{
			Speed: pick(), Accel: pick(), SetSpeed: pick(),
			HasLead: d.IntN(8) > 0, NewLead: d.IntN(2) > 0, Gap: pick(), LeadSpeed: pick(), LeadAccel: pick(),
		}
		if got := decide(shield, x); !(-9 <= got.Low && got.Low <= got.High && got.High <= 4) {
			require.Failf(t, "bad interval", "%+v: %+v", x, got)
		}
	}
}
