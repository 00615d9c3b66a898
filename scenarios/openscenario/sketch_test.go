package openscenario_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios/openscenario"
	"github.com/headway/headway/sim"
)

// A sketch is a scenario in brief. Unless it says otherwise, Ego and Other are 4 m
// long, share lane −1, drive at 20 m/s, and have a gap of 100 m.
type sketch struct {
	head       string // declarations
	ego, other string // their Init actions
	events     string // for Other
	egoEvents  string
	stop       string // conditions
}

func (s sketch) String() string {
	group := func(actor, events string) string {
		return fmt.Sprintf(`<ManeuverGroup name="%s" maximumExecutionCount="1"><Actors selectTriggeringEntities="false"><EntityRef entityRef="%[1]s"/></Actors>
<Maneuver name="%[1]s">%s</Maneuver></ManeuverGroup>`, actor, events)
	}
	return `<OpenSCENARIO><FileHeader revMajor="1" revMinor="3"/>
` + s.head + `
<CatalogLocations><VehicleCatalog><Directory path="catalogs"/></VehicleCatalog></CatalogLocations>
<RoadNetwork><LogicFile filepath="road.xodr"/></RoadNetwork><Entities>
<ScenarioObject name="Other"><CatalogReference catalogName="cars" entryName="car"/></ScenarioObject>
<ScenarioObject name="Ego"><CatalogReference catalogName="cars" entryName="car"/></ScenarioObject>
</Entities><Storyboard><Init><Actions>
<Private entityRef="Other">` + cmp.Or(s.other, beside(0, 104)+setSpeed(20)) + `</Private>
<Private entityRef="Ego">` + cmp.Or(s.ego, teleport(`<LanePosition roadId="1" laneId="-1" s="10"/>`)+setSpeed(20)) + `</Private>
</Actions></Init><Story name="Story"><Act name="Act">
` + group("Other", s.events) + group("Ego", s.egoEvents) + `
</Act></Story>` + wrap("StopTrigger/ConditionGroup", s.stop) + `</Storyboard></OpenSCENARIO>`
}

// wrap nests text in elements, the outermost first.
func wrap(path, text string) string {
	outer, inner, nested := strings.Cut(path, "/")
	if nested {
		text = wrap(inner, text)
	}
	return "<" + outer + ">" + text + "</" + outer + ">"
}

func teleport(position string) string { return wrap("PrivateAction/TeleportAction/Position", position) }

func beside(lanes int, ds float64) string {
	return teleport(fmt.Sprintf(`<RelativeLanePosition entityRef="Ego" dLane="%d" ds="%g"/>`, lanes, ds))
}

func dynamics(shape, dimension string, value float64) string {
	return fmt.Sprintf(`dynamicsShape="%s" dynamicsDimension="%s" value="%g"`, shape, dimension, value)
}

func speedAction(dynamics, target string) string {
	return wrap("PrivateAction/LongitudinalAction/SpeedAction", `<SpeedActionDynamics `+dynamics+`/>`+wrap("SpeedActionTarget", target))
}

func speedTo[T any](speed T, dynamics string) string {
	return speedAction(dynamics, fmt.Sprintf(`<AbsoluteTargetSpeed value="%v"/>`, speed))
}

func setSpeed[T any](speed T) string { return speedTo(speed, dynamics("step", "time", 0)) }

func changeLane(lane int, dynamics string) string {
	return wrap("PrivateAction/LateralAction/LaneChangeAction",
		fmt.Sprintf(`<LaneChangeActionDynamics %s/><LaneChangeTarget><AbsoluteTargetLane value="%d"/></LaneChangeTarget>`, dynamics, lane))
}

const (
	activate = `<PrivateAction><ControllerAction><ActivateControllerAction longitudinal="true"/></ControllerAction></PrivateAction>`
	relative = `<Timing domainAbsoluteRelative="relative" scale="1" offset="0"/>`
)

// polyline takes the time, s and t of each vertex in turn.
func polyline(timing string, numbers ...float64) string {
	vertices := ""
	for v := range slices.Chunk(numbers, 3) {
		vertices += fmt.Sprintf(`<Vertex time="%g"><Position><RoadPosition roadId="1" s="%g" t="%g"/></Position></Vertex>`, v[0], v[1], v[2])
	}
	return wrap("PrivateAction/RoutingAction/FollowTrajectoryAction", wrap("TrajectoryRef/Trajectory/Shape/Polyline", vertices)+wrap("TimeReference", timing))
}

// controlled returns the scenario with a controller on one object.
func controlled(s sketch, name, properties string) string {
	tag := `<ScenarioObject name="` + name + `">`
	return strings.Replace(s.String(), tag, tag+wrap("ObjectController/Controller/Properties", properties), 1)
}

// event has one action, which shares its name.
func event(name, attributes, action, conditions string) string {
	return fmt.Sprintf(`<Event name="%s" %s><Action name="%[1]s">%[3]s</Action>%s</Event>`,
		name, cmp.Or(attributes, `priority="parallel"`), action, wrap("StartTrigger/ConditionGroup", conditions))
}

func condition(edge string, delay float64, test string) string {
	return fmt.Sprintf(`<Condition name="c" conditionEdge="%s" delay="%g">%s</Condition>`, edge, delay, test)
}

func clock(rule string, time float64) string {
	return fmt.Sprintf(`<ByValueCondition><SimulationTimeCondition rule="%s" value="%g"/></ByValueCondition>`, rule, time)
}

func at(time float64) string { return condition("none", 0, clock("greaterOrEqual", time)) }

func whenEgo(test string) string {
	return condition("none", 0, wrap("ByEntityCondition",
		`<TriggeringEntities triggeringEntitiesRule="any"><EntityRef entityRef="Ego"/></TriggeringEntities>`+wrap("EntityCondition", test)))
}

func whenPart(kind, name, state string) string {
	return condition("none", 0, fmt.Sprintf(
		`<ByValueCondition><StoryboardElementStateCondition storyboardElementType="%s" storyboardElementRef="%s" state="%s"/></ByValueCondition>`, kind, name, state))
}

// workspace returns a directory that holds a copy of testdata.
func workspace(t testing.TB) string {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	return dir
}

// load saves the text in a workspace, and builds its first scenario.
func load(t testing.TB, dir, text string) (*openscenario.Scenario, error) {
	path := filepath.Join(dir, "s.xosc")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	file, err := openscenario.Open(path)
	if err != nil {
		return nil, err
	}
	return file.Scenario(0)
}

// cruise drives without a shield, so that the ego holds its speed.
func cruise(t testing.TB, s *openscenario.Scenario) sim.Trace { return cruiseBy(t, s, 0.1) }

func cruiseBy(t testing.TB, s *openscenario.Scenario, step float64) sim.Trace {
	cfg := sim.DefaultConfig()
	cfg.Shielded, cfg.Vehicle.Step = false, step
	trace, err := sim.Run(cfg, s, coast{}, 1)
	require.NoError(t, err)
	return trace
}

func (s sketch) play(t *testing.T) sim.Trace {
	scenario, err := load(t, workspace(t), s.String())
	require.NoError(t, err)
	trace := cruise(t, scenario)
	require.NoError(t, scenario.Err())
	return trace
}

func row(trace sim.Trace, time float64) sim.Row { return trace[int(math.Round(10*time))] }
func end(trace sim.Trace) float64               { return trace[len(trace)-1].Time }

// firstLead returns the first row with a lead.
func firstLead(t *testing.T, trace sim.Trace) sim.Row {
	for _, r := range trace {
		if r.HasLead {
			return r
		}
	}
	require.Fail(t, "there is never a lead")
	return sim.Row{}
}
