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
