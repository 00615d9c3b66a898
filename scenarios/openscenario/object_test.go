package openscenario_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/sim"
)

// The catalog's car is 4 m long and 2 m wide, and its front is 3 m from its origin.

func inLane(lane int, s float64, orientation string) string {
	return teleport(fmt.Sprintf(`<LanePosition roadId="1" laneId="%d" s="%g">%s</LanePosition>`, lane, s, orientation))
}

func TestWhichWayObjectsFace(t *testing.T) {
	const round, north = `<Orientation type="relative" h="3.1416"/>`, `<Orientation type="absolute" h="1.5708"/>`
	for name, c := range map[string]struct {
		ego, other, rule    string
		gap, speed, lateral float64
	}{
		"the left lane runs back":  {inLane(1, 1000, ""), inLane(1, 800, ""), "RHT", 196, 5, 0},
		"but not in Britain":       {inLane(1, 800, ""), inLane(1, 1000, ""), "LHT", 196, 5, 0},
		"where the right one does": {inLane(-1, 1000, ""), inLane(-2, 800, ""), "LHT", 196, 5, 3.5},
		"oncoming":                 {inLane(-1, 800, ""), inLane(1, 1000, ""), "RHT", 194, -5, 3.5},
		"turned round again":       {inLane(-1, 800, ""), inLane(1, 1000, round), "RHT", 196, 5, 3.5},
		"by the compass":           {inLane(-1, 800, ""), inLane(1, 1000, north), "RHT", 196, 5, 3.5},
		"along the lane":           {inLane(1, 1000, ""), teleport(`<RelativeLanePosition entityRef="Ego" dLane="0" dsLane="200" offset="1"/>`), "RHT", 196, 5, 1},
		"along the ego":            {inLane(1, 1000, ""), teleport(`<RelativeObjectPosition entityRef="Ego" dx="200" dy="1"/>`), "RHT", 196, 5, 1},
		"no road to run back on":   {inLane(1, 5, ""), inLane(1, 205, ""), "RHT", 196, 5, 0},
	} {
		dir := workspace(t)
		road := strings.Replace(fixture(t, "road.xodr"), `junction="-1"`, `junction="-1" rule="`+c.rule+`"`, 1)
		require.NoError(t, os.WriteFile(filepath.Join(dir, "road.xodr"), []byte(road), 0o600))
		scenario, err := load(t, dir, sketch{ego: c.ego + setSpeed(20), other: c.other + setSpeed(5), stop: at(2)}.String())
		require.NoError(t, err, name)
		car := row(cruise(t, scenario), 2).Cars[0]
		assert.InDeltaSlice(t, []float64{c.gap + 2*(c.speed-20), c.speed, c.lateral}, []float64{car.Gap, car.Speed, car.Lateral}, 1e-9, name)
		assert.Equal(t, name != "but not in Britain" && name != "no road to run back on", scenario.Note() != "", name)
	}
}

func TestConditionsAndLanesOfAnEgoThatRunsBack(t *testing.T) {
	toEgosLane := wrap("PrivateAction/LateralAction/LaneChangeAction", `<LaneChangeActionDynamics `+dynamics("linear", "time", 2)+`/>`+
		`<LaneChangeTarget><RelativeTargetLane entityRef="Ego" value="1"/></LaneChangeTarget>`)
	trace := sketch{
		ego: inLane(1, 1000, "") + setSpeed(20), other: inLane(1, 896, "") + setSpeed(10),
		events: event("e", "", toEgosLane, whenEgo(`<TimeHeadwayCondition entityRef="Other" freespace="true" rule="lessThan" value="4"/>`)),
		stop: whenEgo(`<TimeToCollisionCondition freespace="true" relativeDistanceType="longitudinal" rule="lessOrEqual" value="7">
			<TimeToCollisionConditionTarget><EntityRef entityRef="Other"/></TimeToCollisionConditionTarget></TimeToCollisionCondition>`),
	}.play(t)
	last := trace[len(trace)-1]
	assert.InDeltaSlice(t, []float64{3, 1.75, 1.75}, []float64{last.Time, last.Cars[0].Lateral, last.Cars[0].LateralSpeed}, 1e-9)
}

// Other crosses from the right at 2 m/s, from 1 s on. Its front is then 6 m from the ego's side.
func TestCrossing(t *testing.T) {
	start := teleport(`<RoadPosition roadId="1" s="104" t="-11.75"><Orientation h="1.5707963267948966"/></RoadPosition>`)
	for name, events := range map[string]string{
		"by its heading": event("e", "", setSpeed(2), at(1)),
		"timed":          event("e", "", polyline(relative, 0, 104, -11.75, 1, 104, -9.75, 10, 104, 8.25), at(1)),
		"by the clock":   event("e", "", polyline(`<Timing domainAbsoluteRelative="absolute" scale="2" offset="1"/>`, 0, 104, -11.75, 5, 104, 8.25), ""),
		"untimed":        event("e", "", polyline("<None/>", 0, 104, -11.75, 0, 104, 8.25), "") + event("go", "", setSpeed(2), at(1)),
	} {
		trace := sketch{other: start, events: events}.play(t)
		car := row(trace, 2).Cars[0]
		assert.InDeltaSlice(t, []float64{50, 0, -7, 2, 2, 4}, []float64{car.Gap, car.Speed, car.Lateral, car.LateralSpeed, car.Length, car.Width}, 1e-9, name)
		assert.InDelta(t, 4.1, firstLead(t, trace).Time, 1e-9, name)
		contact := trace[len(trace)-1].Contact
		require.NotNil(t, contact, name)
		assert.InDeltaSlice(t, []float64{4.5, 20}, []float64{contact.Time, contact.Speed}, 1e-6, name)
	}
}

// The sides meet at 1.25 s, when the gap is 1 m, and it has closed by the next step.
func TestACutInBetweenTwoStepsIsACollision(t *testing.T) {
	text := sketch{other: beside(-1, 30) + setSpeed(0), events: event("e", "", changeLane(-1, dynamics("sinusoidal", "rate", 2)), "")}.String()
	scenario, err := load(t, workspace(t), text)
	require.NoError(t, err)
	for _, step := range []float64{0.5, 0.1, 0.01} {
		trace := cruiseBy(t, scenario, step)
		contact := trace[len(trace)-1].Contact
		require.NotNil(t, contact)
		assert.False(t, contact.Side)
		assert.InDeltaSlice(t, []float64{1.3, 20}, []float64{contact.Time, contact.Speed}, 1e-6)
	}
}

func TestASpeedForAnEgoWithAController(t *testing.T) {
	story := sketch{other: beside(0, 104) + setSpeed(20) + activate, egoEvents: event("e", "", setSpeed(12), at(1)), stop: at(2)}
	for mode, want := range map[string]float64{"additive": 12, "override": 20} {
		scenario, err := load(t, workspace(t), controlled(story, "Ego", `<Property name="mode" value="`+mode+`"/>`))
		require.NoError(t, err)
		trace := cruise(t, scenario)
		speeds := func(r sim.Row) []float64 { return []float64{r.SetSpeed, r.Ego.Speed} }
		assert.Equal(t, []float64{20, 20}, speeds(row(trace, 0.9)), mode)
		assert.Equal(t, []float64{want, 20}, speeds(row(trace, 1)), mode)
	}
}
