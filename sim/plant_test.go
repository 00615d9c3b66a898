package sim

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/vehicle"
)

// Euler's method in steps of 10 µs is the oracle. It takes the plant's draws, which must lie within the flaws.
func TestPlantAgainstEuler(t *testing.T) {
	cfg := DefaultConfig()
	cfg.Vehicle.Lag, cfg.Vehicle.BrakeLag = 0.8, 0.3
	cfg.Flaws = safety.Flaws{DeadTime: 0.15, DeadTimeSpread: 0.2, LagSpread: 0.1, Disturbance: 0.3}
	p := cfg.newPlant().(*flawedPlant)
	commands := []float64{0, 2, 2, 3, -5, -5, -9, -1, 1, 4, -2, 0, 0, 0, 0, 0}
	fractional := 0
	for seed := range uint64(12) {
		s := vehicle.State{Speed: 20}
		p.Reset(s, seed)
		deadTime, lag, brakeLag := 0.1*float64(len(p.commands))+p.first.brake.Step, p.rest.throttle.Lag, p.rest.brake.Lag
		require.InDelta(t, 0.175, deadTime, 0.175+1e-9)
		require.InDelta(t, 0.8, lag, 0.1+1e-9)
		require.InDelta(t, 0.3, brakeLag, 0.1+1e-9)
		if p.first.brake.Step > 0 {
			fractional++
		}

		const ticks, dt, pull = 10_000, 1e-5, -0.4
		want := s
		for step, command := range commands {
			missed := p.rolling + p.drag*want.Speed*want.Speed
			require.LessOrEqual(t, math.Abs(missed), 0.3)
			for tick := range ticks {
				u, tau := commands[int(max(0, float64(step*ticks+tick)*dt-deadTime)/0.1)], lag
				if u < 0 {
					tau = brakeLag
				}
				want = vehicle.State{Position: want.Position + want.Speed*dt, Speed: want.Speed + want.Accel*dt, Accel: want.Accel + (u+pull-missed-want.Accel)*dt/tau}
			}
			s = p.Next(s, command, pull)
			require.InDeltaSlice(t, []float64{want.Position, want.Speed, want.Accel}, []float64{s.Position, s.Speed, s.Accel}, 2e-3)
		}
	}
	assert.Greater(t, fractional, 5)
}

// emptyRoad lasts a minute, and has a grade from 10 s on.
type emptyRoad struct{ speed, grade float64 }

func (r emptyRoad) Start(*Config) vehicle.State { return vehicle.State{Speed: r.speed} }

func (r emptyRoad) Scene(time float64, _ Ego) Scene {
	return Scene{SetSpeed: DefaultSetSpeed, TimeGap: DefaultTimeGap, HasGrade: time >= 10, Grade: r.grade, Last: time >= 60}
}

type constantRequest float64

func (constantRequest) Reset()                               {}
func (c constantRequest) Accel(Observation) (float64, error) { return float64(c), nil }

func TestScriptedGrade(t *testing.T) {
	ideal, err := Run(DefaultConfig(), emptyRoad{20, -0.02}, constantRequest(0), 1)
	require.NoError(t, err)
	assert.Zero(t, ideal[100].Ego.Accel)
	assert.InDelta(t, 9.81*math.Sin(math.Atan(0.02)), ideal[200].Ego.Accel, 1e-6)
	assert.Equal(t, safety.CarResponse.String(), ideal.Result().Contradicted, "a grade declares nothing")

	declared, err := Run(RealisticConfig(), emptyRoad{20, -0.05}, constantRequest(0), 1)
	require.NoError(t, err)
	assert.InDelta(t, 0, declared[500].Ego.Accel, 0.05)
	assert.Empty(t, declared.Result().Contradicted)
}

func TestDisturbanceBeyondTheDeclaredOneIsSeen(t *testing.T) {
	for actual, want := range map[float64]bool{0: false, 1.5: true} {
		cfg, seen := DefaultConfig(), false
		cfg.Flaws.Disturbance, cfg.ActualFlaws.Disturbance = 0.15, actual
		for seed := range uint64(8) {
			trace, err := Run(cfg, emptyRoad{speed: 30}, constantRequest(0), seed)
			require.NoError(t, err)
			seen = seen || trace.Result().Contradicted != ""
		}
		assert.Equal(t, want, seen)
	}
}

func TestEnergy(t *testing.T) {
	body := Body{Mass: 2000, DragArea: 0.8, RollingResistance: 0.012, Efficiency: 0.9, Recuperation: 0.5}
	cfg := DefaultConfig()
	cfg.Body = body
	trace, err := Run(cfg, emptyRoad{speed: 25}, constantRequest(0), 1)
	require.NoError(t, err)
	force := 2000*9.81*0.012 + 0.5*1.2*0.8*25*25 // N, which is also kJ/km
	assert.InEpsilon(t, force/0.9/3.6, float64(trace.Result().Energy), 1e-9)

	// Without resistance, a rise and fall of speed or of height costs only the losses.
	body.DragArea, body.RollingResistance = 0, 0
	load, losses := body.RoadLoad(), (1/0.9-0.5)/3600
	slow, fast, farther := vehicle.State{Speed: 10}, vehicle.State{Speed: 20}, vehicle.State{Position: 100, Speed: 10}
	assert.InEpsilon(t, losses*2000*(400-100)/2, load.Energy(slow, fast, 0)+load.Energy(fast, slow, 0), 1e-9)
	assert.InEpsilon(t, losses*2000*0.5*100, load.Energy(slow, farther, -0.5)+load.Energy(slow, farther, 0.5), 1e-9)

	parked, err := Run(cfg, emptyRoad{}, constantRequest(-1), 1)
	require.NoError(t, err)
	assert.False(t, parked.Result().Energy.Exists())
}
