package vehicle_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/vehicle"
)

func Example() {
	car := vehicle.New(vehicle.Default())
	s := vehicle.State{Speed: 25}
	for s.Speed > 0 {
		s = car.Next(s, car.MinAccel)
	}
	fmt.Printf("stops in %.1f m\n", s.Position)
	// Output: stops in 46.1 m
}

// integrate takes one step of the car's equations by the midpoint rule.
func integrate(p vehicle.Params, s vehicle.State, u float64) vehicle.State {
	const parts = 20_000
	h := p.Step / parts
	u = min(max(u, p.MinAccel), p.MaxAccel)
	for range parts {
		a := s.Accel + h/2*(u-s.Accel)/p.Lag
		s.Position += h * max(0, s.Speed+h/2*s.Accel)
		s.Speed += h * a
		s.Accel += h * (u - a) / p.Lag
		if s.Speed <= 0 {
			s.Speed, s.Accel = 0, 0
		}
	}
	return s
}

func TestNextMatchesFineIntegration(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	stops, restarts := 0, 0
	for i := range 1000 {
		p := vehicle.Default()
		if i%2 == 0 {
			p.Step, p.Lag = 0.01+0.49*dice.Float64(), 0.1+1.9*dice.Float64()
		}
		s := vehicle.State{Position: 7, Speed: 40 * math.Pow(dice.Float64(), 8), Accel: 13*dice.Float64() - 9}
		u := 17*dice.Float64() - 11
		car := vehicle.New(p)

		got, want := car.Next(s, u), integrate(p, s, u)
		require.InDelta(t, want.Position, got.Position, 1e-4, "%+v %+v %v", p, s, u)
		require.InDelta(t, want.Speed, got.Speed, 2e-4, "%+v %+v %v", p, s, u)
		require.InDelta(t, want.Accel, got.Accel, 1e-3, "%+v %+v %v", p, s, u)
		if got.Speed == 0 {
			stops++
		} else if s.Speed+s.Accel*p.Step/4 < 0 {
			restarts++
		}
	}
	assert.Greater(t, stops, 50)
	assert.Greater(t, restarts, 20, "stops and moves off within one step")
}

func TestNeverReverses(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	car := vehicle.New(vehicle.Default())
	var s vehicle.State
	for range 100_000 {
		next := car.Next(s, (7*dice.Float64()-4)*math.Pow(dice.Float64(), 6))
		if next.Speed < 0 || next.Position < s.Position || next.Speed == 0 && next.Accel < 0 {
			require.Failf(t, "the car reverses", "from %+v to %+v", s, next)
		}
		s = next
	}
}

func TestHold(t *testing.T) {
	braking := vehicle.State{Position: 1, Speed: 10, Accel: -5}
	assert.Equal(t, vehicle.State{Position: 8.5, Speed: 5, Accel: -5}, braking.Hold(1))
	assert.Equal(t, vehicle.State{Position: 11}, braking.Hold(2))
	assert.Equal(t, vehicle.State{Position: 11}, braking.Hold(9))
	assert.Equal(t, vehicle.State{Position: 4, Speed: 4, Accel: 2}, vehicle.State{Accel: 2}.Hold(2))
}

func TestValidate(t *testing.T) {
	p := vehicle.Default()
	require.NoError(t, p.Validate())
	p.Lag = math.NaN()
	assert.EqualError(t, p.Validate(), "lag must be from 0.01 to 2, not NaN")
}

func BenchmarkNext(b *testing.B) {
	car := vehicle.New(vehicle.Default())
	s := vehicle.State{Speed: 25}
	for b.Loop() {
		s = car.Next(s, 25-s.Speed+0.1)
	}
}
