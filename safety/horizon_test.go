package safety_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// A car that comes into sight just after a late first reading is read, and so confirmed, later by the delay.
func TestACarJustOutOfSightOfALateFirstReading(t *testing.T) {
	const sight = 90 // m
	for _, flaws := range []safety.Flaws{
		{SensorDelay: 0.6}, {SensorDelay: 0.2, GhostTime: 0.5}, {SensorDelay: 1, GhostTime: 0.3}, {SensorDelay: 0.6, GhostTime: 1},
	} {
		shield, car, claims := flawed(t, flaws, sight), vehicle.New(sim.DefaultConfig().Vehicle), 0
		for speed := shield.TopSpeed(); speed > shield.TopSpeed()-10; speed -= 0.5 {
			shield.Reset()
			var positions []float64 // that the readings are taken from
			for k := -car.Steps(flaws.SensorDelay); k < 0; k++ {
				positions = append(positions, speed*float64(k)*car.Step)
			}
			stopped, ego, claimed := positions[0]+sight+0.01, vehicle.State{Speed: speed}, false
			for k := 0; k < 100 && ego.Position < stopped; k++ {
				positions = append(positions, ego.Position)
				r := safety.Reading{State: safety.State{Speed: ego.Speed, Accel: ego.Accel, SetSpeed: 60}, TimeGap: 1}
				if gap := stopped - positions[k]; gap <= sight {
					r.Add(safety.Object{ID: 1, Gap: gap})
				}
				shield.Observe(&r)
				claimed = claimed || shield.Decision().Guaranteed
				if ego = car.Next(ego, shield.Admit(car.MaxAccel).Send); claimed {
					claims++
					require.GreaterOrEqual(t, stopped-ego.Position, 2.0, "%+v from %.1f m/s", flaws, speed)
				}
			}
		}
		assert.Positive(t, claims)
	}
}
