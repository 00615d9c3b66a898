package openscenario_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/sim"
)

func TestPositionsOfOnePlace(t *testing.T) {
	// The road runs north from (100, 200), so lane −1 lies 1.75 m east of it.
	for _, position := range []string{
		`<LanePosition roadId="1" laneId="-1" s="64"/>`,
		`<LanePosition roadId="1" laneId="-2" s="64" offset="1.6"><Orientation h="0"/></LanePosition>`,
		`<RoadPosition roadId="1" s="64" t="-1.75"/>`,
		`<WorldPosition x="101.75" y="264" h="1.57"/>`,
		`<RelativeLanePosition entityRef="Ego" dLane="1" dsLane="54" offset="-3.5"/>`,
		`<RelativeRoadPosition entityRef="Ego" ds="54" dt="-1.9"/>`,
		`<RelativeObjectPosition entityRef="Ego" dx="54" dy="0"/>`,
		`<RelativeWorldPosition entityRef="Ego" dx="0" dy="54"/>`,
	} {
		first := sketch{other: teleport(position), stop: at(0)}.play(t)[0]
		assert.InDelta(t, 50, first.Lead.Gap, 1e-9, position)
	}
	touching := teleport(`<RelativeRoadPosition entityRef="Ego" ds="54" dt="2"/>`)
	assert.False(t, sketch{other: touching, stop: at(0)}.play(t)[0].HasLead)
}

func TestSpeedShapes(t *testing.T) {
	// From 20 to 10 m/s: the time that it takes, and the speed at a quarter of that.
	for dyn, want := range map[string][2]float64{
		dynamics("linear", "rate", 2.5):                             {4, 17.5},
		dynamics("linear", "rate", -2.5):                            {4, 17.5},
		dynamics("linear", "distance", 120):                         {8, 17.5},
		dynamics("cubic", "time", 2):                                {2, 20 - 10*5.0/32},
		dynamics("cubic", "rate", 3.75):                             {4, 20 - 10*5.0/32},
		dynamics("sinusoidal", "rate", 5*math.Pi/4):                 {4, 15 + 5/math.Sqrt2},
		dynamics("linear", "time", 0.4):                             {0.4, 17.5},
		dynamics("linear", "time", 0.4) + ` followingMode="follow"`: {1.25, math.NaN()}, // 8 m/s² at most
	} {
		trace := sketch{events: event("slow", "", speedTo(10, dyn), at(1)), stop: whenPart("action", "slow", "endTransition")}.play(t)
		duration, last := want[0], trace[len(trace)-1]
		assert.InDelta(t, 1+math.Ceil(10*duration)/10, last.Time, 1e-9, dyn)
		assert.InDelta(t, 100-5*duration-10*(last.Time-1-duration), last.Lead.Gap, 1e-9, dyn)
		if !math.IsNaN(want[1]) {
			assert.InDelta(t, want[1], row(trace, 1+duration/4).Lead.Speed, 1e-9, dyn)
		}
		if duration >= 4 { // acceleration is the slope of speed
			assert.InDelta(t, (row(trace, 2.1).Lead.Speed-row(trace, 1.9).Lead.Speed)/0.2, row(trace, 2).Lead.Accel, 0.01, dyn)
		}
	}
}

func TestRelativeSpeeds(t *testing.T) {
	relative := func(attributes string) sim.Trace {
		action := speedAction(dynamics("linear", "rate", 10), `<RelativeTargetSpeed entityRef="Ego" `+attributes+`/>`)
		return sketch{events: event("e", "", action, ""), stop: at(3)}.play(t)
	}
	assert.InDelta(t, 30, row(relative(`value="1.5" speedTargetValueType="factor" continuous="false"`), 3).Lead.Speed, 1e-9)
	assert.Zero(t, row(relative(`value="-25" speedTargetValueType="delta" continuous="false"`), 3).Lead.Speed, "no car reverses")
	tracking := relative(`value="-4" speedTargetValueType="delta" continuous="true"`)
	assert.InDelta(t, 18, row(tracking, 0.2).Lead.Speed, 1e-9)
	assert.InDelta(t, 16, row(tracking, 3).Lead.Speed, 1e-9)
}

func TestDistanceAction(t *testing.T) {
	keep := func(attributes, body string) sim.Trace {
		action := wrap("PrivateAction/LongitudinalAction", `<LongitudinalDistanceAction entityRef="Ego" `+attributes+`>`+body+`</LongitudinalDistanceAction>`)
		return sketch{other: beside(0, 104) + setSpeed(21), events: event("e", "", action, at(1)), stop: at(60)}.play(t)
	}
	jump := keep(`distance="30" freespace="false" continuous="false" displacement="any"`, "")
	assert.InDelta(t, 26, row(jump, 1).Lead.Gap, 1e-9)
	assert.InDelta(t, 27, row(jump, 2).Lead.Gap, 1e-9)
	assert.NotEqual(t, jump[0].Lead.ID, row(jump, 1).Lead.ID, "a jump makes another lead")

	rigid := keep(`timeGap="2" freespace="true" continuous="true" displacement="leadingReferencedEntity"`, "")
	assert.InDelta(t, 40, row(rigid, 60).Lead.Gap, 1e-9)
	assert.False(t, row(keep(`distance="30" freespace="true" continuous="true"`, ""), 1).HasLead, "it trails by default")

	limited := keep(`distance="30" freespace="true" continuous="true" displacement="any"`, `<DynamicConstraints maxAcceleration="3" maxDeceleration="1.5" maxSpeed="40"/>`)
	assert.InDelta(t, -1.5, row(limited, 1).Lead.Accel, 1e-9)
	assert.InDelta(t, 30, row(limited, 60).Lead.Gap, 0.01)
}

func TestLaneChanges(t *testing.T) {
	// Boxes 2 m wide overlap once 1.5 m of the 3.5 m are covered.
	sine := 3.5 * math.Pi / 2 / 2
	offset := wrap("PrivateAction/LateralAction/LaneOffsetAction", `<LaneOffsetActionDynamics dynamicsShape="sinusoidal" maxLateralAcc="1"/>
		<LaneOffsetTarget><RelativeTargetLaneOffset entityRef="Ego" value="0"/></LaneOffsetTarget>`)
	swerve := math.Pi * math.Sqrt(3.5/2)
	for action, want := range map[string][2]float64{
		changeLane(-1, dynamics("sinusoidal", "rate", 2)):                                         {sine * math.Acos(1.0/7) / math.Pi, sine},
		changeLane(-1, dynamics("linear", "time", 3)):                                             {9.0 / 7, 3},
		changeLane(-1, dynamics("linear", "distance", 100)):                                       {15.0 / 7, 5},
		changeLane(-1, dynamics("step", "time", 9)):                                               {0, 0},
		strings.Replace(offset, "<LaneOffsetAction>", `<LaneOffsetAction continuous="false">`, 1): {swerve * math.Acos(1.0/7) / math.Pi, swerve},
	} {
		trace := sketch{other: beside(1, 104) + setSpeed(20), events: event("e", "", action, ""), stop: whenPart("event", "e", "completeState")}.play(t)
		assert.InDelta(t, math.Ceil(10*want[0])/10, firstLead(t, trace).Time, 1e-9, action)
		assert.InDelta(t, math.Ceil(10*want[1])/10, end(trace), 1e-9, action)
	}
}

func TestContacts(t *testing.T) {
	for name, c := range map[string]struct {
		sketch
		collision, side bool
		end             float64
	}{
		"ahead":       {sketch{other: beside(0, 23)}, true, false, 1},
		"tunnelling":  {sketch{ego: teleport(`<LanePosition roadId="1" laneId="-1" s="0"/>`) + setSpeed(140), other: beside(0, 5)}, true, false, 0.1},
		"alongside":   {sketch{other: beside(-1, 2) + setSpeed(20), events: event("e", "", changeLane(-1, dynamics("linear", "time", 3)), "")}, false, true, 1.3},
		"from behind": {sketch{other: beside(0, -8.5) + setSpeed(30)}, false, true, 0.5},
		"passed":      {sketch{other: beside(-1, 20), stop: at(5)}, false, false, 5},
		"deleted too late": {sketch{other: beside(0, 23), events: event("e", "",
			`<GlobalAction><EntityAction entityRef="Other"><DeleteEntityAction/></EntityAction></GlobalAction>`, at(1))}, true, false, 1},
		"deleted in time": {sketch{other: beside(0, 23), stop: at(5), events: event("e", "",
			`<GlobalAction><EntityAction entityRef="Other"><DeleteEntityAction/></EntityAction></GlobalAction>`, at(0.9))}, false, false, 5},
	} {
		scenario, err := load(t, workspace(t), c.String())
		require.NoError(t, err, name)
		trace := cruise(t, scenario)
		assert.Equal(t, []bool{c.collision, c.side}, []bool{trace.Result().Collision, trace.Result().SideContact != nil}, name)
		assert.InDelta(t, c.end, end(trace), 1e-9, name)
		assert.Equal(t, trace, cruise(t, scenario), "%s: Start rewinds", name)
	}
}

func TestHandOver(t *testing.T) {
	scenario, err := load(t, workspace(t), sketch{other: beside(0, 124), egoEvents: event("e", "", activate, at(3))}.String())
	require.NoError(t, err)
	trace, err := sim.Run(sim.DefaultConfig(), scenario, coast{}, 1)
	require.NoError(t, err)
	assert.Equal(t, 20.0, row(trace, 3).Ego.Speed, "the shield would have braked earlier")
	assert.False(t, row(trace, 2.9).Guaranteed)
	assert.Negative(t, row(trace, 3).Command)
	assert.False(t, trace.Result().Collision)
}
