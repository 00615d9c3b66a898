package openscenario_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhenConditionsFire(t *testing.T) {
	// Other is 10 m/s slower, so the gap is 100 − 10·t.
	const never = 10 // s, the collision
	for stop, want := range map[string]float64{
		condition("none", 0, clock("greaterThan", 2)):           2.1,
		condition("none", 1.5, clock("equalTo", 2)):             3.5,
		condition("rising", 0, clock("greaterOrEqual", 0)):      never,
		condition("falling", 1, clock("lessThan", 2)):           3,
		condition("risingOrFalling", 0, clock("notEqualTo", 2)): 2,
		at(3) + condition("none", 2, clock("lessThan", 1.5)):    3,
		at(3) + condition("rising", 0, clock("greaterThan", 1)): never,

		whenEgo(`<RelativeDistanceCondition entityRef="Other" freespace="true" relativeDistanceType="longitudinal" rule="lessThan" value="65.5"/>`):  3.5,
		whenEgo(`<RelativeDistanceCondition entityRef="Other" freespace="false" relativeDistanceType="longitudinal" rule="lessThan" value="65.5"/>`): 3.9,
		whenEgo(`<RelativeDistanceCondition entityRef="Other" freespace="false" relativeDistanceType="lateral" rule="greaterThan" value="0"/>`):      never,
		whenEgo(`<TimeHeadwayCondition entityRef="Other" freespace="true" rule="lessOrEqual" value="2"/>`):                                           6,
		whenEgo(`<TimeToCollisionCondition freespace="true" rule="lessOrEqual" value="3">
			<TimeToCollisionConditionTarget><EntityRef entityRef="Other"/></TimeToCollisionConditionTarget></TimeToCollisionCondition>`): 7,
		whenEgo(`<DistanceCondition freespace="false" rule="lessOrEqual" value="20"><Position><LanePosition roadId="1" laneId="-1" s="110"/></Position></DistanceCondition>`): 4,
		whenEgo(`<ReachPositionCondition tolerance="0.1"><Position><LanePosition roadId="1" laneId="-1" s="51"/></Position></ReachPositionCondition>`):                        2.1,
		whenEgo(`<TraveledDistanceCondition value="30"/>`):                                  1.5,
		whenEgo(`<RelativeSpeedCondition entityRef="Other" rule="greaterThan" value="9"/>`): 0,
		whenEgo(`<SpeedCondition rule="lessThan" value="20"/>`):                             never,
		whenEgo(`<AccelerationCondition rule="equalTo" value="0"/>`):                        0,
		whenEgo(`<StandStillCondition duration="0"/>`):                                      never,
	} {
		assert.InDelta(t, want, end(sketch{other: beside(0, 104) + setSpeed(10), stop: stop}.play(t)), 1e-9, stop)
	}
	standing := teleport(`<LanePosition roadId="1" laneId="-1" s="10"/>`)
	assert.InDelta(t, 2, end(sketch{ego: standing, stop: whenEgo(`<StandStillCondition duration="2"/>`)}.play(t)), 1e-9)
}

func TestPriorities(t *testing.T) {
	// The first event would slow Other from 20 to 10 m/s over 5 s. At 2 s a second one is due.
	first := event("first", "", speedTo(10, dynamics("linear", "time", 5)), "")
	lights := `<PrivateAction><AppearanceAction><LightStateAction/></AppearanceAction></PrivateAction>`
	for _, c := range []struct {
		priority, action string
		speed, done      float64 // at 6 s; when the second event ends
	}{
		{"override", lights, 16, 2},
		{"overwrite", lights, 16, 2},
		{"parallel", lights, 10, 2},
		{"parallel", speedTo(18, dynamics("linear", "rate", 1)), 18, 4},
	} {
		events := first + event("second", `priority="`+c.priority+`"`, c.action, at(2))
		assert.InDelta(t, c.speed, row(sketch{events: events, stop: at(6)}.play(t), 6).Lead.Speed, 1e-9, c)
		assert.InDelta(t, c.done, end(sketch{events: events, stop: whenPart("event", "Act::Other::second", "endTransition")}.play(t)), 1e-9, c)
		if c.speed != 10 {
			assert.InDelta(t, 2, end(sketch{events: events, stop: whenPart("action", "first", "stopTransition")}.play(t)), 0.1+1e-9, c)
		}
	}
}

func TestASkipCountsAsAnExecution(t *testing.T) {
	ease := event("ease", "", speedTo(10, dynamics("linear", "time", 5)), "")
	for count, want := range map[int]float64{1: 10, 100: 15} { // it is due, and skipped, at each step from 2 to 5 s
		events := ease + event("second", fmt.Sprintf(`priority="skip" maximumExecutionCount="%d"`, count), setSpeed(15), at(2))
		assert.InDelta(t, want, row(sketch{events: events, stop: at(6)}.play(t), 6).Lead.Speed, 1e-9)
		assert.InDelta(t, 2, end(sketch{events: events, stop: whenPart("event", "second", "skipTransition")}.play(t)), 1e-9)
	}
}

// Each action begins between two steps: by a distance, a delay, the end of another, and a time.
func TestMotionDoesNotDependOnTheStep(t *testing.T) {
	after := func(name string, delay float64) string {
		return strings.Replace(whenPart("event", name, "endTransition"), `delay="0"`, fmt.Sprintf(`delay="%g"`, delay), 1)
	}
	text := sketch{other: beside(-1, 104) + setSpeed(15), stop: at(10), events: event("enter", "", changeLane(-1, dynamics("sinusoidal", "rate", 2)),
		whenEgo(`<RelativeDistanceCondition entityRef="Other" freespace="true" relativeDistanceType="longitudinal" rule="lessThan" value="93.3"/>`)) +
		event("brake", "", speedTo(5, dynamics("linear", "rate", 3)), after("enter", 0.77)) +
		event("leave", "", changeLane(-2, dynamics("linear", "time", 6)), after("enter", 0)) +
		event("recover", `priority="override"`, speedTo(20, dynamics("linear", "rate", 2)), condition("rising", 0.3, clock("greaterThan", 6.543))),
	}.String()
	scenario, err := load(t, workspace(t), text)
	require.NoError(t, err)

	entered := 6.7/5 + 3.5*math.Pi/4
	braking := 6.843 - entered - 0.77
	rising := 10 - 6.843
	for _, step := range []float64{0.5, 0.1, 0.02} {
		trace := cruiseBy(t, scenario, step)
		car := trace[len(trace)-1].Cars[0]
		assert.InDeltaSlice(t, []float64{15 - 3*braking + 2*rising, 50 - 3*braking*(braking/2+rising) + rising*rising, -3.5 * (6.843 - entered) / 6},
			[]float64{car.Speed, car.Gap, car.Lateral}, 1e-6, step)
	}
}

func TestRepeatsAndVariables(t *testing.T) {
	count := `<GlobalAction><VariableAction variableRef="n"><ModifyAction><Rule><AddValue value="1"/></Rule></ModifyAction></VariableAction></GlobalAction>`
	reaches := func(n int) float64 {
		return end(sketch{
			head:   `<VariableDeclarations><VariableDeclaration name="n" variableType="int" value="0"/></VariableDeclarations>`,
			events: event("count", `priority="parallel" maximumExecutionCount="3"`, count, condition("none", 1, clock("greaterOrEqual", 0))),
			stop:   condition("none", 0, fmt.Sprintf(`<ByValueCondition><VariableCondition variableRef="n" rule="equalTo" value="%d"/></ByValueCondition>`, n)),
		}.play(t))
	}
	assert.InDelta(t, 3.2, reaches(3), 1e-9, "each run waits out the delay anew, from the next step")
	assert.InDelta(t, 23.2, reaches(4), 1e-9, "there is no fourth run, so it ends when steady")
}

func TestEnds(t *testing.T) {
	near := whenEgo(`<RelativeDistanceCondition entityRef="Other" freespace="true" relativeDistanceType="longitudinal" rule="lessOrEqual" value="10"/>`)
	for name, c := range map[string]struct {
		sketch
		end float64
	}{
		"steady":                 {sketch{}, 20},
		"the lead drives away":   {sketch{other: beside(0, 104) + setSpeed(25), stop: near}, 20},
		"a timed event":          {sketch{events: event("e", "", setSpeed(25), at(45))}, 65},
		"a timed stop":           {sketch{stop: at(100)}, 100},
		"a long delay":           {sketch{stop: condition("rising", 50, clock("greaterOrEqual", 1))}, 51},
		"a timed stop in vain":   {sketch{stop: at(100) + whenEgo(`<SpeedCondition rule="lessThan" value="1"/>`)}, 20},
		"a distance that closes": {sketch{other: beside(1, 104) + setSpeed(19), stop: near}, 90},
		"a slow approach":        {sketch{other: beside(1, 104) + setSpeed(19.9), stop: near}, 900},
		"a drift past the cap":   {sketch{other: beside(1, 104) + setSpeed(19.99), stop: near}, 20},
		"a headway that closes": {sketch{other: beside(1, 104) + setSpeed(19), stop: whenEgo(
			`<TimeHeadwayCondition entityRef="Other" freespace="true" relativeDistanceType="longitudinal" rule="lessOrEqual" value="1"/>`)}, 80},
		"a far obstacle": {sketch{other: beside(0, 1003)}, 50},
		"a rate of zero": {sketch{events: event("e", "", speedTo(5, dynamics("linear", "rate", 0)), "")}, 20},
		"the cap":        {sketch{events: event("e", "", speedTo(30, dynamics("linear", "time", 1e6)), "")}, 7200},
	} {
		assert.InDelta(t, c.end, end(c.play(t)), 1e-9, name)
	}
}

func TestATriggerWaitsForOneCarToPassAnother(t *testing.T) {
	const (
		headway  = `<TimeHeadwayCondition entityRef="Other" freespace="true" relativeDistanceType="longitudinal" rule="greaterThan" value="0.4"/>`
		distance = `<RelativeDistanceCondition entityRef="Other" freespace="true" relativeDistanceType="longitudinal" rule="greaterThan" value="10"/>`
		landmark = `<DistanceCondition freespace="false" rule="greaterThan" value="500"><Position><LanePosition roadId="1" laneId="-1" s="800"/></Position></DistanceCondition>`
	)
	for name, c := range map[string]struct {
		ds, speed float64
		test      string
		end       float64
	}{
		"a headway with no value yet": {-50, 22, headway, 31.1},
		"a distance that first falls": {-50, 22, distance, 32.1},
		"long alongside":              {-5, 20.125, distance, 152.1},
		"the ego overtakes":           {50, 18, distance, 32.1},
		"a place":                     {50, 20, landmark, 55.1},
		"it drops back for good":      {-50, 18, headway, 20},
	} {
		trace := sketch{
			ego: inLane(-1, 200, "") + setSpeed(20), other: beside(-1, c.ds) + setSpeed(c.speed),
			stop: strings.Replace(whenEgo(c.test), `"none"`, `"rising"`, 1),
		}.play(t)
		assert.InDelta(t, c.end, end(trace), 1e-9, name)
	}
}

func TestAnActionStopsWithoutItsObjects(t *testing.T) {
	slow := speedTo(10, dynamics("linear", "time", 10))
	trail := wrap("PrivateAction/LongitudinalAction",
		`<LongitudinalDistanceAction entityRef="Third" distance="20" freespace="true" continuous="false"><DynamicConstraints maxSpeed="30"/></LongitudinalDistanceAction>`)
	match := speedAction(dynamics("step", "time", 0), `<RelativeTargetSpeed entityRef="Third" value="0" speedTargetValueType="delta" continuous="true"/>`)
	third := strings.NewReplacer(
		"</Entities>", `<ScenarioObject name="Third"><CatalogReference catalogName="cars" entryName="car"/></ScenarioObject></Entities>`,
		"</Actions>", `<Private entityRef="Third">`+beside(0, 300)+setSpeed(20)+`</Private></Actions>`)
	for name, c := range map[string]struct {
		action, deleted string // at 3 s
		start, stop     float64
	}{
		"a change of speed":     {slow, "Other", 1, 3.1},
		"a change of lane":      {changeLane(-2, dynamics("linear", "distance", 200)), "Other", 1, 3.1},
		"begun after it":        {slow, "Other", 5, 5.1},
		"a distance to another": {trail, "Third", 1, 3.1},
		"the speed of another":  {match, "Third", 1, 3.1},
	} {
		remove := `<GlobalAction><EntityAction entityRef="` + c.deleted + `"><DeleteEntityAction/></EntityAction></GlobalAction>`
		scenario, err := load(t, workspace(t), third.Replace(sketch{
			events: event("move", "", c.action, at(c.start)) + event("delete", "", remove, at(3)),
			stop:   whenPart("action", "move", "stopTransition"),
		}.String()))
		require.NoError(t, err, name)
		assert.InDelta(t, c.stop, end(cruise(t, scenario)), 1e-9, name)
	}
}

func TestAnEarlyStopNamesTheEventThatItCutOff(t *testing.T) {
	for stop, want := range map[float64]string{2: "brake", 4: ""} {
		scenario, err := load(t, workspace(t), sketch{events: event("brake", "", setSpeed(19), at(3)), stop: at(stop)}.String())
		require.NoError(t, err)
		cruise(t, scenario)
		assert.Equal(t, want, scenario.CutShort())
	}
}

func TestTheEgoKeepsItsGapWhereDroppingBackWouldStopTheFile(t *testing.T) {
	slower := whenEgo(`<RelativeSpeedCondition entityRef="Other" rule="lessThan" value="-1"/>`)
	for name, c := range map[string]struct {
		sketch
		chosen, want float64
	}{
		"close":        {sketch{other: beside(0, 28) + setSpeed(20), stop: slower}, 0, 1},
		"very close":   {sketch{other: beside(0, 10) + setSpeed(20), stop: slower}, 0, 0.8},
		"far":          {sketch{stop: slower}, 0, 1.5},
		"closing":      {sketch{other: beside(0, 28) + setSpeed(15), stop: slower}, 0, 1.5},
		"free to drop": {sketch{other: beside(0, 28) + setSpeed(20), stop: at(5)}, 0, 1.5},
		"chosen":       {sketch{other: beside(0, 28) + setSpeed(20), stop: slower}, 2, 2},
	} {
		scenario, err := load(t, workspace(t), c.String())
		require.NoError(t, err)
		scenario.TimeGap = c.chosen
		assert.InDelta(t, c.want, row(cruise(t, scenario), 1).TimeGap, 1e-9, name)
	}
}
