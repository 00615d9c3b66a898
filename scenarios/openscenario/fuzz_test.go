package openscenario_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headway/headway/sim"
)

// busy uses most of what is supported, within 3 s.
var busy = sketch{
	head: declare("A", "${max(1, $B) % 2}", "B", "3") +
		`<VariableDeclarations><VariableDeclaration name="n" variableType="double" value="1"/></VariableDeclarations>`,
	events: event("slow", `priority="skip" maximumExecutionCount="2"`, speedTo("$A", dynamics("cubic", "distance", 9)+` followingMode="follow"`), whenEgo(`<TraveledDistanceCondition value="3"/>`)) +
		event("track", "", speedAction(dynamics("linear", "rate", 2), `<RelativeTargetSpeed entityRef="Ego" value="2" speedTargetValueType="factor" continuous="true"/>`), at(0.5)) +
		event("keep", "", wrap("PrivateAction/LongitudinalAction", `<LongitudinalDistanceAction entityRef="Ego" timeGap="2" freespace="true" continuous="true" displacement="any">`+
			`<DynamicConstraints maxSpeed="30" maxAcceleration="1" maxDeceleration="2"/></LongitudinalDistanceAction>`), at(1)) +
		event("swerve", "", wrap("PrivateAction/LateralAction", `<LaneOffsetAction continuous="false"><LaneOffsetActionDynamics dynamicsShape="cubic" maxLateralAcc="2"/>`+
			`<LaneOffsetTarget><AbsoluteTargetLaneOffset value="1"/></LaneOffsetTarget></LaneOffsetAction>`), whenPart("action", "slow", "stopTransition")) +
		event("count", "", `<GlobalAction><VariableAction variableRef="n"><ModifyAction><Rule><MultiplyByValue value="2"/></Rule></ModifyAction></VariableAction></GlobalAction>`, "") +
		event("jump", "", teleport(`<WorldPosition x="102" y="400" h="1.57"/>`), at(1.5)) +
		event("walk", "", polyline(relative, 0, 450, 0, 0.2, 451, -1, 0.4, 451, -2), at(1.6)) +
		event("leave", `priority="override"`, changeLane(-2, dynamics("sinusoidal", "distance", 10)), at(2)),
	stop: whenEgo(`<CollisionCondition><ByType type="vehicle"/></CollisionCondition>`),
}.String()

// checkSound requires an error that names a line, or motion that is finite.
func checkSound(t *testing.T, dir, text string) {
	scenario, err := load(t, dir, text)
	if err != nil {
		require.Regexp(t, namesLine, err.Error())
		return
	}
	episode, err := sim.NewEpisode(sim.DefaultConfig())
	require.NoError(t, err)
	episode.Reset(scenario, 1)
	for range 30 {
		r := episode.Step(0)
		sum := r.Ego.Speed
		for _, c := range r.Cars {
			sum += c.Gap + c.Speed + c.Accel + c.Lateral + c.LateralSpeed + c.Length + c.Width
		}
		require.True(t, sim.Measure(sum).Exists(), "%+v\n%s", r, text)
	}
}

var (
	namesLine  = regexp.MustCompile(`\.(xosc|xodr):\d+: `)
	attributes = regexp.MustCompile(`\w+="([^"]*)"`).FindAllStringSubmatchIndex(busy, -1)
)

// withValue returns busy with another value in one attribute.
func withValue(attribute int, value string) string {
	place := attributes[attribute%len(attributes)]
	return busy[:place[2]] + html.EscapeString(value) + busy[place[3]:]
}

func TestEverySingleSlipIsSound(t *testing.T) {
	dir := workspace(t)
	_, err := load(t, dir, busy)
	require.NoError(t, err)
	for i, place := range attributes {
		checkSound(t, dir, busy[:place[0]]+busy[place[1]:])
		for _, value := range []string{"", "0", "-1", "1e12", "1e-320", "Other"} {
			checkSound(t, dir, withValue(i, value))
		}
	}
	for _, tag := range regexp.MustCompile(`<(\w+)[^>]*>`).FindAllStringSubmatchIndex(busy, -1) {
		rest := busy[tag[1]:]
		if !strings.HasSuffix(busy[:tag[1]], "/>") {
			_, rest, _ = strings.Cut(rest, "</"+busy[tag[2]:tag[3]]+">")
		}
		checkSound(t, dir, busy[:tag[0]]+rest)
	}
}

func FuzzFile(f *testing.F) {
	f.Add(fixture(f, "cut_in.xosc"))
	f.Add(fixture(f, "cut_in_grid.xosc"))
	f.Add(busy)
	dir := workspace(f)
	f.Fuzz(func(t *testing.T, text string) { checkSound(t, dir, text) })
}

// FuzzAttribute keeps the XML whole, and so reaches further than FuzzFile.
func FuzzAttribute(f *testing.F) {
	f.Add(uint16(4), "${-pow($B, 2) / (1 + round(0.5)) % 3 or not true}")
	f.Add(uint16(40), "$A")
	dir := workspace(f)
	f.Fuzz(func(t *testing.T, attribute uint16, value string) {
		checkSound(t, dir, withValue(int(attribute), value))
	})
}
