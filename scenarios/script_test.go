package scenarios_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/internal/scenariotest"
	"github.com/headway/headway/sim"
)

func TestEventsShowInTheRowOfTheirTime(t *testing.T) {
	_, trace := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast), `
duration: 12
ego: {speed: 36 km/h}
lead: {gap: 100, speed: 25}
events:
  - {at: 8, set_speed: 50 mph, time_gap: 2}
  - {at: 1.1, accel: -6, until_speed: 10}
  - {at: 6, cut_in: {gap: 99, speed: 1}}
  - {at: 6, cut_in: {gap: 15, speed: 12}}
  - {at: 7, accel: 1}
  - {at: 7, time_gap: 1}
  - {at: 9, cut_out: {gap: 80, speed: 3}, accel: -2}
  - {at: 11, cut_out: {}}
`)
	require.Len(t, trace, 121)
	for row, want := range map[int]sim.Lead{
		10:  {ID: 1, Gap: 115, Speed: 25},
		11:  {ID: 1, Gap: 116.5, Speed: 25, Accel: -6},
		21:  {ID: 1, Gap: 128.5, Speed: 19, Accel: -6},
		36:  {ID: 1, Gap: 135.25, Speed: 10},
		60:  {ID: 3, Gap: 15, Speed: 12},
		70:  {ID: 3, Gap: 17, Speed: 12, Accel: 1},
		80:  {ID: 3, Gap: 19.5, Speed: 13}, // any later event ends an accel
		90:  {ID: 4, Gap: 80, Speed: 3, Accel: -2},
		109: {ID: 4, Gap: 63.25},
	} {
		got := trace[row].Lead
		assert.InDelta(t, want.Gap, got.Gap, 1e-9, "row %d", row)
		assert.InDelta(t, want.Speed, got.Speed, 1e-9, "row %d", row)
		assert.Equal(t, want.Accel, got.Accel, "row %d", row)
		assert.Equal(t, want.ID, got.ID, "row %d", row)
	}
	assert.False(t, trace[110].HasLead)
	assert.Equal(t, []float64{130 / 3.6, 1.5, 1}, []float64{trace[0].SetSpeed, trace[0].TimeGap, trace[79].TimeGap})
	assert.Equal(t, []float64{22.352, 2}, []float64{trace[80].SetSpeed, trace[80].TimeGap})
}

func TestSetSpeedStartsNoLowerThanTheCar(t *testing.T) {
	_, trace := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast), "{duration: 1, ego: {speed: 40}}")
	assert.Equal(t, 40.0, trace[0].SetSpeed)
}

func TestLeadMovesAlikeAtAnyStepSize(t *testing.T) {
	const text = `
duration: 20
ego: {speed: 5}
lead: {gap: 50, speed: 20}
events:
  - {at: 1.03, accel: -3, until_speed: 11}
  - {at: 7.77, cut_in: {gap: 30, speed: 9}, swing: {amplitude: 2, period: 7}}
`
	_, coarse := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast), text+"settings: {vehicle: {step: 0.25}}")
	_, fine := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast), text+"settings: {vehicle.step: 0.01}")
	require.Len(t, coarse, 81)
	for i, row := range coarse {
		assert.InDelta(t, fine[25*i].Lead.Gap, row.Lead.Gap, 1e-9)
	}
	for i := 780; i < len(fine)-1; i++ { // the swing's three columns agree
		before, now, after := fine[i-1].Lead, fine[i].Lead, fine[i+1].Lead
		assert.InDelta(t, 9+2*math.Sin(2*math.Pi*(fine[i].Time-7.77)/7), now.Speed, 1e-9)
		assert.InDelta(t, (after.Gap-before.Gap)/0.02, now.Speed-5, 1e-4)
		assert.InDelta(t, (after.Speed-before.Speed)/0.02, now.Accel, 1e-4)
	}
}

func TestCutOutCannotHideACollision(t *testing.T) {
	outcome, trace := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast),
		"{duration: 5, ego: {speed: 10}, lead: {gap: 9.5, speed: 0}, events: [{at: 1, cut_out: {}}]}")
	assert.True(t, outcome.Collision)
	assert.Len(t, trace, 11)
}

func TestWrittenScenarioReadsBackExactly(t *testing.T) {
	s := scenarios.Scenario{
		Name:     "no: <b>$5</b> # 1e3",
		Duration: 10,
		Ego:      scenarios.Ego{Speed: 100.0 / 7},
		Lead:     &scenarios.Car{Gap: 100.0 / 3, Speed: 1e-7},
		Events: []scenarios.Event{
			{At: 0.3, Accel: new(scenarios.Accel(math.Pi))},
			{At: 1, Accel: new(scenarios.Accel(0))},
			{At: 2, CutOut: &scenarios.Revealed{}},
		},
		Expect: scenarios.Expect{Limits: scenarios.Limits{MaxSpeed: new(scenarios.Speed(0))}},
	}
	require.NoError(t, s.Validate())
	var text strings.Builder
	require.NoError(t, s.WriteYAML(&text))

	want, wantTrace, err := scenariotest.Unshielded(scenariotest.Coast).Drive(s.Case())
	require.NoError(t, err)
	got, gotTrace := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast), text.String())
	assert.Equal(t, wantTrace, gotTrace)
	assert.Equal(t, s.Name, got.Name)
	assert.Len(t, want.Failures, 1)
	assert.Equal(t, want.Failures, got.Failures)
}

func TestSeveralCarsPlayAsWritten(t *testing.T) {
	outcome, trace := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast), `
duration: 30
ego: {speed: 25, length: 5}
lead: {gap: 46, speed: 28}
cars:
  - {name: van, gap: 12, lateral: 3.5, speed: 26, length: 6, width: 2}
  - {name: far, gap: 95, speed: 28}
events:
  - {at: 1, car: lead, accel: 0.1}
  - {at: 3, car: van, move_to: {lateral: 0, speed: 0.8, accel: 1.6}}
  - {at: 8, accel: 1, until_speed: 40}
  - {at: 14, ghost: {gap: 40, speed: 8, for: 0.3}}
  - {at: 16, lose: 1}
  - {at: 18, grade: -8%}
  - {at: 22, pedal: {accel: 1.5, for: 3}}
`)
	require.Len(t, trace, 301)
	assert.False(t, outcome.Collision)
	const lead, van, far = 0, 1, 2
	assert.Equal(t, sim.Size{Length: 5, Width: 1.8}, trace[0].EgoSize)
	assert.Equal(t, sim.Car{ID: 2, Gap: 12, Speed: 26, Lateral: 3.5, Size: sim.Size{Length: 6, Width: 2}}, trace[0].Cars[van])

	// The van reaches 0.8 m/s after 0.5 s and 0.2 m, and overlaps at 1.9 m, 1.75 s later.
	assert.InDelta(t, 3.3, trace[35].Cars[van].Lateral, 1e-9)
	assert.InDelta(t, -0.8, trace[35].Cars[van].LateralSpeed, 1e-9)
	assert.Equal(t, []int{1, 2}, []int{trace[52].Lead.ID, trace[53].Lead.ID})
	assert.Equal(t, []float64{0, 0}, []float64{trace[77].Cars[van].Lateral, trace[77].Cars[van].LateralSpeed})

	assert.Equal(t, []float64{0.1, 1, 0}, []float64{trace[150].Cars[lead].Accel, trace[150].Cars[van].Accel, trace[150].Cars[far].Accel},
		"an event without a car acts on the present lead, and a ghost ends no motion")
	for i, row := range trace {
		assert.Equal(t, 140 <= i && i < 143, len(row.Cars) == 4 && row.Cars[3].Ghost, "row %d", i)
		assert.Equal(t, 160 <= i && i < 170, row.Cars[van].Hidden, "row %d", i)
		assert.Equal(t, i >= 180, row.HasGrade && row.Grade == -0.08, "row %d", i)
		assert.Equal(t, 220 <= i && i < 250, row.Command == 1.5, "row %d", i)
	}
}

func TestAnAbortedLaneChangeTurnsAtItsAcceleration(t *testing.T) {
	_, trace := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast), `
duration: 6
ego: {speed: 20}
cars: [{name: a, gap: 20, lateral: -3.5, speed: 20}]
events:
  - {at: 0, car: a, move_to: {lateral: 0, speed: 1}}
  - {at: 1, car: a, move_to: {lateral: -3.5, speed: 1, accel: 2}}
`)
	for row, want := range map[int]float64{10: -2.5, 15: -2.25, 20: -2.5, 30: -3.5, 60: -3.5} {
		assert.InDelta(t, want, trace[row].Cars[0].Lateral, 1e-9, "row %d", row)
	}
}

func TestACarThatMovesInAlongsideIsASideContact(t *testing.T) {
	outcome, _ := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast), `
duration: 6
ego: {speed: 20}
cars: [{name: a, gap: -3, lateral: 3.5, speed: 20}]
events: [{at: 1, car: a, move_to: {lateral: 0, speed: 0.8}}]
`)
	assert.False(t, outcome.Collision)
	require.NotNil(t, outcome.SideContact)
	assert.InDelta(t, 1+1.7/0.8, *outcome.SideContact, 1e-6)
}

func TestAnEventThatFindsNoLeadInPlayIsAnError(t *testing.T) {
	s := scenarios.Scenario{
		Duration: 10, Ego: scenarios.Ego{Speed: 20},
		Cars:   []scenarios.Neighbour{{Car: scenarios.Car{Gap: 20, Speed: 20}, Lateral: 3.5}},
		Events: []scenarios.Event{{At: 2, Accel: new(scenarios.Accel(-3))}},
	}
	require.NoError(t, s.Validate())
	_, _, err := scenariotest.Unshielded(scenariotest.Coast).Drive(s.Case())
	assert.ErrorContains(t, err, "the event at 2 s: accel needs a lead, but there is none then")
}

func TestAFormulaNeedsNoParameter(t *testing.T) {
	for _, matrix := range []string{"", "matrix: {v: [36 / 3.6]}\nsettings: {vehicle.step: 1 / $v}\n"} {
		_, trace := scenariotest.Drive(t, scenariotest.Unshielded(scenariotest.Coast), matrix+`
duration: 1 min / 60
ego: {speed: 90/3.6}
lead: {gap: 4 + 1.5 * 90 km/h, speed: "max(20, 100 km/h - 10 km/h)"}
cars: [{name: 2+2 coupe, gap: -(3), lateral: 3.5, speed: 1e+1}]
`)
		require.Len(t, trace, 11)
		assert.InDeltaSlice(t, []float64{25, 41.5, 25, -3}, []float64{trace[0].Ego.Speed, trace[0].Lead.Gap, trace[0].Lead.Speed, trace[0].Cars[1].Gap}, 1e-9)
	}
}
