package sim_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// drifting is cars that hold their accelerations and lateral speeds, round an
// ego that holds its speed.
type drifting struct {
	speed    float64
	cars     []sim.Car
	leadOnly bool
	now      []sim.Car
}

func (d *drifting) Start(*sim.Config) vehicle.State { return vehicle.State{Speed: d.speed} }

func (d *drifting) at(c sim.Car, time float64) sim.Car {
	s := vehicle.State{Position: c.Gap, Speed: c.Speed, Accel: c.Accel}.Hold(time)
	c.Gap, c.Speed, c.Accel, c.Lateral = s.Position-d.speed*time, s.Speed, s.Accel, c.Lateral+c.LateralSpeed*time
	return c
}

func (d *drifting) Scene(time float64, _ sim.Ego) sim.Scene {
	d.now = d.now[:0]
	for _, c := range d.cars {
		d.now = append(d.now, d.at(c, time))
	}
	scene := sim.Scene{SetSpeed: 60, TimeGap: 1.5, Manual: true, Last: time >= 4}
	if d.leadOnly {
		scene.HasLead, scene.Lead = true, d.now[0].AsLead()
	} else {
		scene.Cars = d.now
	}
	return scene
}

// firstTouch finds the contact with the first car by brute force.
func (d *drifting) firstTouch() *sim.Contact {
	const tick = 1e-4
	for time, ahead := 0.0, true; time <= 4; time += tick {
		c := d.at(d.cars[0], time)
		if c.Gap <= 0 && c.Gap >= -sim.DefaultLength-c.Length && math.Abs(c.Lateral) < (sim.DefaultWidth+c.Width)/2 {
			return &sim.Contact{Time: time, Speed: d.speed - c.Speed, Side: !ahead}
		}
		ahead = c.Gap > 0
	}
	return nil
}

func (d *drifting) run(t *testing.T, step float64) (trace sim.Trace) {
	cfg := sim.DefaultConfig()
	cfg.Vehicle.Step = step
	episode, err := sim.NewEpisode(cfg)
	require.NoError(t, err)
	for episode.Reset(d, 1); len(trace) == 0 || !trace[len(trace)-1].Last; {
		trace.Add(episode.Step(0))
	}
	return trace
}

func TestContactsMatchBruteForceAtAnyStep(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	draw := func(lo, hi float64) float64 { return lo + (hi-lo)*dice.Float64() }
	var collisions, sides, misses int
	for range 300 {
		d := &drifting{speed: draw(0, 50), cars: []sim.Car{{
			Gap: draw(-20, 40), Speed: draw(12, 30), Accel: draw(-3, 3),
			Lateral: draw(2.5, 4), LateralSpeed: draw(-3, 0), Size: sim.Size{Length: draw(0.5, 6), Width: draw(0.5, 2.5)},
		}}}
		want := d.firstTouch()
		switch {
		case want == nil:
			misses++
		case want.Side:
			sides++
		default:
			collisions++
		}
		for _, step := range []float64{0.02, 0.1, 0.5} {
			trace := d.run(t, step)
			last := trace[len(trace)-1]
			if want == nil {
				require.Nil(t, last.Contact, "%+v at %v s", d.cars, step)
				continue
			}
			require.NotNil(t, last.Contact, "%+v at %v s", d.cars, step)
			require.Equal(t, want.Side, last.Contact.Side, "%+v at %v s", d.cars, step)
			require.Equal(t, !want.Side, trace.Result().Collision)
			require.Equal(t, want.Side, trace.Result().SideContact != nil)
			require.InDelta(t, want.Time, last.Contact.Time, 1e-3)
			require.InDelta(t, want.Speed, last.Contact.Speed, 1e-2)
		}
	}
	assert.Greater(t, min(collisions, sides, misses), 25)
}

func TestNoCarIsPassedThroughOrGrazedUnseen(t *testing.T) {
	for name, c := range map[string]struct {
		lead        sim.Car
		time, speed float64
	}{
		"behind the ego by the next row": {sim.Car{Gap: 2}, 0.05, 40},
		"clear again by the next row":    {sim.Car{Gap: 0.2, Speed: 38, Accel: 8}, (2 - math.Sqrt(0.8)) / 8, math.Sqrt(0.8)},
	} {
		for _, leadOnly := range []bool{true, false} {
			trace := (&drifting{speed: 40, cars: []sim.Car{c.lead}, leadOnly: leadOnly}).run(t, 0.5)
			require.Len(t, trace, 2, name)
			assert.True(t, trace[1].Collision(), name)
			assert.InDelta(t, c.time, trace[1].Contact.Time, 1e-3, name)
			assert.InDelta(t, c.speed, trace[1].Contact.Speed, 1e-2, name)
		}
	}
}

func TestTheLeadIsTheNearestRealCarInThePath(t *testing.T) {
	d := &drifting{speed: 20, cars: []sim.Car{
		{ID: 1, Gap: 90, Speed: 20},
		{ID: 2, Gap: 50, Speed: 20, Hidden: true},
		{ID: 3, Gap: 20, Speed: 20, Lateral: 3.5, LateralSpeed: -0.8},
		{ID: 4, Gap: 5, Ghost: true},
		{ID: 5, Gap: -30, Speed: 20},
	}}
	trace := d.run(t, 0.1)
	require.Len(t, trace, 41)
	assert.Equal(t, 2, trace[21].Lead.ID)
	assert.Equal(t, 3, trace[22].Lead.ID, "1.8 m apart after 2.125 s")
	assert.InDelta(t, 2.7, trace[10].Cars[2].Lateral, 1e-9, "each row keeps its own cars")
}
