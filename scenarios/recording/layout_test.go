package recording_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/sim"
)

const foot = 0.3048 // m

func fixture(t *testing.T, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return string(text)
}

func TestFilesAsTheyAreBrought(t *testing.T) {
	for _, c := range []struct {
		file, mapping  string
		drives         []string
		ego, lead, gap float64 // at the start
	}{
		{"four-roles.csv", "time=stamp,leader=front", []string{": 4.9 s"}, 25, 20, 12},
		{"negative-spacing.csv", "", []string{"car 1: 4.9 s", "car 2: 4.9 s"}, 10, 10, 20},
		{"spelt-out-units.csv", "", []string{": 29 s"}, 0, 0, 4},
		{"ngsim-layout.csv", "", []string{"vehicle 2: 9.9 s"}, 40 * foot, 40 * foot, (80 - 15) * foot},
		{"highd-layout.csv", "", []string{"vehicle 7: 1.96 s"}, 30, 30, 45},
		{"day-serials.csv", "time=time:days", []string{": 39 s"}, 30, 30, 49},
	} {
		rec, err := read(fixture(t, c.file), c.mapping)
		require.NoError(t, err, c.file)
		assert.Equal(t, c.drives, names(rec), c.file)
		first := cruise(t, rec.Drives[0])[0]
		assert.InDeltaSlice(t, []float64{c.ego, c.lead, c.gap}, []float64{first.Ego.Speed, first.Lead.Speed, first.Lead.Gap}, 1e-9, c.file)
	}

	_, err := read(fixture(t, "day-serials.csv"), "")
	assert.ErrorContains(t, err, `if it counts days, as spreadsheets do, pass --columns "time=time:days"`)
}

// Vehicle 3 follows the lorry 2, which follows 1. After 2 s the lorry has left the lane.
func TestNGSIMJoinsRowsInAnyOrder(t *testing.T) {
	var rows []string
	for frame := range 41 {
		add := func(id, length, speed, preceding int, spacing float64) {
			rows = append(rows, fmt.Sprintf("%d,%d,%d,%d,%d,%d,%g,i-80\n", id, frame, 1113433136100+100*frame, length, speed, preceding, spacing))
		}
		add(1, 15, 42, 0, 0)
		if opened := 0.2 * float64(frame); frame < 20 {
			add(2, 60, 40, 1, 50+opened)
			add(3, 14, 40, 2, 100)
		} else {
			add(2, 60, 40, 0, 0)
			add(3, 14, 40, 1, 150+opened)
		}
	}
	rows = append(rows, rows[7]) // the published files repeat some
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })

	for header, mapping := range map[string]string{
		"Vehicle_ID,Frame_ID,Global_Time,v_length,v_Vel,Preceding,Space_Headway,Location\n": "",
		"Vehicle_ID,Frame_ID,x,v_Length,v_Vel,Preceeding,Space_Hdwy,Location\n":             "", //nolint:misspell // as published
		"": "vehicle=1,time=3,length=4:ft,follower=5:ft/s,lead_id=6,gap=7:ft,pair=8",
	} {
		rec, err := read(header+strings.Join(rows, ""), mapping)
		require.NoError(t, err)
		require.Equal(t, []string{"pair i-80 vehicle 2: 1.9 s", "pair i-80 vehicle 3: 4 s"}, names(rec))

		trace := cruise(t, rec.Drives[1])
		assert.InDelta(t, (100-60)*foot, trace[19].Lead.Gap, 1e-6)
		require.Len(t, trace[19].Cars, 2)
		assert.InDelta(t, (100-60+53.8-15)*foot+sim.DefaultLength, trace[19].Cars[1].Gap, 1e-6)
		assert.InDeltaSlice(t, []float64{(154 - 15) * foot, 42 * foot}, []float64{trace[20].Lead.Gap, trace[20].Lead.Speed}, 1e-6)
		assert.Empty(t, trace[20].Cars)
	}
}

func TestHighDOnTheUpperCarriageway(t *testing.T) {
	text := "frame,id,xVelocity,dhw,precedingXVelocity,precedingId\n"
	for frame := range 101 {
		if frame <= 50 {
			text += fmt.Sprintf("%d,7,-30,%g,-29,6\n", frame, 45-float64(frame)/25)
		} else { // the leader has left the picture
			text += fmt.Sprintf("%d,7,-30,0,0,0\n", frame)
		}
	}
	rec := mustRead(t, text)
	require.Equal(t, []string{"vehicle 7: 2 s"}, names(rec))
	last := cruise(t, rec.Drives[0])[20]
	assert.InDeltaSlice(t, []float64{30, 29, 43}, []float64{last.Ego.Speed, last.Lead.Speed, last.Lead.Gap}, 1e-9)
}

// In every file the lead holds 10 m/s, and the second car goes from 10 to 12 m/s in 2 s.
func TestTheCarAheadOfTheLead(t *testing.T) {
	for name, c := range map[string]struct {
		text, mapping string
		spacing       float64
	}{
		"by name":    {"time_s,leader_speed_mps,second_speed_mps,second_spacing_m\n0,10,10,25\n1,10,11,25.5\n2,10,12,27\n", "", 25},
		"mapped":     {"t,a,b,c\n0,10,36,25\n1,10,,\n2,10,43.2,27\n", "leader=a,second=b:km/h,second_gap=c", 25},
		"platoon":    {"Time,Speed1,Speed2,Speed3,IVS1,IVS2\n0,10,10,10,25,19\n1,11,10,10,90,19\n2,12,10,10,27,19\n", "", 25},
		"no spacing": {"time,lead_speed,second_speed\n0,10,10\n2,10,12\n", "", 19.5},
	} {
		rec, err := read(c.text, c.mapping)
		require.NoError(t, err, name)
		trace := cruise(t, rec.Drives[len(rec.Drives)-1])
		for _, row := range trace {
			require.Len(t, row.Cars, 2, name)
			second, time := row.Cars[1], row.Time
			require.Equal(t, trace[0].Cars[1].ID, second.ID, name)
			require.InDeltaSlice(t, []float64{19, 19 + sim.DefaultLength + c.spacing + time*time/2, 10 + time, 1},
				[]float64{row.Lead.Gap, second.Gap, second.Speed, second.Accel}, 1e-6, name)
		}
	}
}

func TestTheLeadNeverRunsIntoTheSecondCar(t *testing.T) {
	text := "time,lead_speed,second_speed,second_gap\n"
	for i := range 601 {
		text += fmt.Sprintf("%g,10,9.5,4\n", float64(i)/10) // the speeds belie the spacing
	}
	rec := mustRead(t, text)
	assert.Contains(t, strings.Join(rec.Notes, "\n"), "second car's spacing, each taken as another car: 7")
	for _, row := range cruise(t, rec.Drives[0]) {
		require.Greater(t, row.Cars[1].Gap, row.Lead.Gap+sim.DefaultLength-1e-9)
	}
}
