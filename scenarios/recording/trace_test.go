package recording_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/sim/tracefile"
	"github.com/headway/headway/vehicle"
)

// busyRoad has a lead that brakes, a van that moves in ahead of it, a ghost, a hill,
// a pedal, and at 8 s a car that takes the lead's place, 30 m ahead of the ego.
type busyRoad struct{ joined float64 }

func (*busyRoad) Start(*sim.Config) vehicle.State { return vehicle.State{Speed: 20} }

func (b *busyRoad) Scene(time float64, ego sim.Ego) sim.Scene {
	scene := sim.Scene{SetSpeed: 25, TimeGap: 2, EgoSize: sim.Size{Length: 5, Width: 2}, Last: time > 9.99,
		HasGrade: time > 2.99, HasPedal: time > 0.99 && time < 1.99}
	if scene.HasGrade {
		scene.Grade = -0.02
	}
	if scene.HasPedal {
		scene.Pedal = 0.5
	}
	scene.Cars = []sim.Car{
		{ID: 1, Gap: 70 + 20*time - time*time/4 - ego.Position, Speed: 20 - time/2, Accel: -0.5},
		{ID: 2, Gap: 100 + 22*time - ego.Position, Speed: 22, Lateral: 3.5 - 0.3*time, LateralSpeed: -0.3, Size: sim.Size{Length: 6, Width: 2}},
		{ID: 3, Gap: 300 - ego.Position, Lateral: -7, Ghost: true},
	}
	if time < 8.01 {
		b.joined = ego.Position + 30
	}
	if time > 7.99 {
		scene.Cars[0] = sim.Car{ID: 4, Gap: b.joined + 25*(time-8) - ego.Position, Speed: 25}
	}
	return scene
}

func TestATraceReplaysWithItsNeighbours(t *testing.T) {
	cfg := sim.DefaultConfig()
	original, err := sim.Run(cfg, &busyRoad{}, coast{}, 1)
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, tracefile.Write(&text, original))
	drive := mustRead(t, strings.ReplaceAll(text.String(), "_", " ")).Drives[0] // as a person may retype the header

	again, err := sim.Run(cfg, drive.Traffic(), coast{}, 1)
	require.NoError(t, err)
	require.Len(t, again, len(original))
	for i, want := range original {
		require.Equal(t, want.Scene, again[i].Scene, want.Time)
		require.Equal(t, want.Ego, again[i].Ego, want.Time)
	}

	// With another controller, at another step, the cars do what they would have done.
	cfg.Vehicle.Step = 0.04
	other, err := sim.Run(cfg, drive.Traffic(), brake{}, 1)
	require.NoError(t, err)
	require.Len(t, other, 251)
	road := &busyRoad{}
	for _, row := range other {
		for i, want := range road.Scene(row.Time, sim.Ego{State: row.Ego}).Cars {
			got := row.Cars[i]
			assert.InDeltaSlice(t, []float64{want.Gap, want.Speed, want.Lateral}, []float64{got.Gap, got.Speed, got.Lateral}, 1e-6, row.Time)
		}
	}
}

// brake slows gently.
type brake struct{ coast }

func (brake) Accel(sim.Observation) (float64, error) { return -1, nil }
