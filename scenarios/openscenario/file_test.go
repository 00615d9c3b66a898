package openscenario_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func fixture(t testing.TB, name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(text)
}

// declare takes names and values in turn.
func declare(pairs ...string) (text string) {
	for i := 0; i < len(pairs); i += 2 {
		text += fmt.Sprintf(`<ParameterDeclaration name="%s" parameterType="double" value="%s"/>`, pairs[i], pairs[i+1])
	}
	return wrap("ParameterDeclarations", text)
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]float64{
		"$A":                                     6,
		"${$A}":                                  6,
		"${7 / 2}":                               3.5,
		"${1 + $A * 2 - -$B}":                    16,
		"${10 - 4 - 3}":                          3,
		"${(1+$B)*1.5e0}":                        6,
		"${7.5 % 2}":                             1.5,
		"${pow($B, 2) + sqrt(16)}":               13,
		"${round(2.5) + floor(1.9) + ceil(0.1)}": 5,
		"${max(sign(-3), abs(-2)) + min(1, 2)}":  3,
		"${4 * atan(1) + cos(pi) + 1}":           math.Pi,
		"${not false and (true or false)}":       1,
	} {
		trace := sketch{head: declare("A", "${2 * $B}", "B", "3"), other: beside(0, 104) + setSpeed(text), stop: at(0)}.play(t)
		assert.InDelta(t, want, trace[0].Lead.Speed, 1e-12, text)
	}
}

func TestCatalogParameters(t *testing.T) {
	text := strings.Replace(sketch{head: declare("Length", "5"), stop: at(0)}.String(), `entryName="car"/>`,
		`entryName="car"><ParameterAssignments><ParameterAssignment parameterRef="Length" value="${2 * $Length}"/></ParameterAssignments></CatalogReference>`, 1)
	scenario, err := load(t, workspace(t), text)
	require.NoError(t, err)
	assert.InDelta(t, 104-3-4, cruise(t, scenario)[0].Lead.Gap, 1e-9, "only Other is 10 m long")
}

func TestSpellingsOfOneFile(t *testing.T) {
	dir, clean := workspace(t), fixture(t, "cut_in.xosc")
	utf16 := func(declared string) string {
		text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(clean, "utf-8", declared, 1))
		require.NoError(t, err)
		return text
	}
	for name, text := range map[string]string{
		"clean":        clean,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":       utf16("UTF-16"),
		"UTF-16LE":     utf16("UTF-16LE"),
		"Latin-1":      strings.NewReplacer("utf-8", "ISO-8859-1", "Headway", "M\xfcller").Replace(clean),
		"backslashes":  strings.Replace(clean, `"road.xodr"`, `".\catalogs\..\road.xodr"`, 1),
	} {
		scenario, err := load(t, dir, text)
		require.NoError(t, err, name)
		// 60 m close to 40 m in 4 s. The lane change overlaps after 1.25 s, and takes 2.75 s.
		trace := cruise(t, scenario)
		assert.InDelta(t, 5.3, firstLead(t, trace).Time, 1e-9, name)
		assert.InDelta(t, 8.8, end(trace), 1e-9, name)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	dir, cutIn, grid := workspace(t), fixture(t, "cut_in.xosc"), fixture(t, "cut_in_grid.xosc")
	edit := strings.ReplaceAll
	acting := func(action string) string { return sketch{events: event("e", "", action, "")}.String() }
	wet := `<GlobalAction><EnvironmentAction><Environment name="wet"><RoadCondition frictionScaleFactor="0.5"/></Environment></EnvironmentAction></GlobalAction>`

	for text, want := range map[string]string{
		"":                         "s.xosc:1: the file must hold one <OpenSCENARIO>",
		cutIn[:len(cutIn)/2]:       "the file is cut short: it ends inside the",
		strings.Repeat("<a>", 100): "s.xosc:1: elements are nested more than 64 deep",

		edit(cutIn, "</Entities>", "</Entity>"):          "s.xosc:15: bad XML",
		edit(cutIn, `revMajor="1"`, `revMajor="2"`):      "s.xosc:3: only OpenSCENARIO XML 1.x",
		edit(cutIn, `"catalogs"`, `"gone"`):              `s.xosc:13: cannot read the catalog "cars"`,
		edit(cutIn, `"cars"`, `"vans"`):                  `s.xosc:13: the catalog "vans" is missing from`,
		edit(cutIn, `"car"`, `"carr"`):                   `s.xosc:13: the catalog "cars" has no entry "carr"; did you mean "car"?`,
		edit(cutIn, "road.xodr", "catalogs"):             "s.xosc:11: cannot read the road",
		edit(cutIn, `laneId="-1"`, `laneId="-3"`):        "s.xosc:20: LanePosition needs lane -3",
		edit(cutIn, `dLane="-1"`, `dLane="0.5"`):         "s.xosc:27: dLane of RelativeLanePosition must be a whole number",
		edit(cutIn, "${$Speed_kph", "${$Sped_kph"):       `s.xosc:23: no parameter Sped_kph is declared; did you mean "Speed_kph"?`,
		edit(cutIn, "$Speed_kph / 3.6", "1 / 0"):         `s.xosc:23: cannot compute value="${1 / 0}"`,
		edit(cutIn, "$Speed_kph / 3.6", "8 // 2"):        "s.xosc:23: cannot compute",
		edit(cutIn, "$Speed_kph / 3.6", "2 ** 3"):        `OpenSCENARIO has no "**"`,
		edit(cutIn, `value="90"`, `value="9,5"`):         `s.xosc:5: Speed_kph has the type double, which "9,5" does not fit`,
		edit(cutIn, `value="90"`, `value="10"`):          "s.xosc:6: Slower_kph is 18, which breaks its constraints",
		edit(cutIn, "StartTrigger", "StartTriger"):       "s.xosc:45: StartTriger is not supported in Event",
		edit(cutIn, `Ref="ChangeLane"`, `Ref="Swerve"`):  `s.xosc:55: no action is named "Swerve"`,
		edit(cutIn, "RelativeDistanceC", "OffroadC"):     "s.xosc:47: OffroadCondition is not supported",
		edit(grid, "cut_in.xosc", "s.xosc"):              "s.xosc:5: ScenarioFile must name a scenario",
		edit(grid, "Deterministic>", "Stochastic>"):      "s.xosc:6: Stochastic is not supported",
		edit(grid, `stepWidth="30"`, `stepWidth="0"`):    "s.xosc:8: stepWidth of DistributionRange must be from",
		edit(grid, `stepWidth="30"`, `stepWidth="1e-9"`): "s.xosc:7: the distribution has more than 1000000 combinations",
		edit(grid, `"Slower_kph"`, `"Slower"`):           "declares no parameter Slower",

		sketch{head: declare("A", "${$B + 1}", "B", "$A")}.String():                                                    "s.xosc:2: parameters refer to each other in a cycle: $A → $B → $A",
		sketch{ego: teleport(`<RelativeRoadPosition entityRef="Other" ds="1" dt="0"/>`)}.String():                      "the starts of Ego and Other refer to each other in a cycle",
		sketch{ego: teleport(`<RoadPosition roadId="1" s="64" t="0"><Orientation h="1.57"/></RoadPosition>`)}.String(): "s.xosc:9: Ego at 90° to the road is not supported",
		sketch{egoEvents: event("e", "", setSpeed(5), "")}.String():                                                    "SpeedAction on Ego is not supported",
		acting(wrap("PrivateAction/RoutingAction/AssignRouteAction", "")):                                              "s.xosc:12: AssignRouteAction is not supported",
		acting(edit(polyline("<None/>", 0, 9, 0, 0, 19, 0), "Polyline", "Nurbs")):                                      "s.xosc:12: Nurbs is not supported in Shape",
		acting(polyline(relative, 1, 9, 0, 1, 19, 0)):                                                                  "the time of each Vertex must be later",
		controlled(sketch{}, "Other", `<Property name="esminiController" value="SumoController"/>`):                    "s.xosc:5: the SUMO controller of Other is not supported",
		controlled(sketch{}, "Other", `<File filepath="town.sumocfg"/>`):                                               "the SUMO controller of Other",
		controlled(sketch{events: event("e", "", activate, "")}, "Other", ""):                                          "ActivateControllerAction on Other is not supported",
		acting(wet): "s.xosc:12: RoadCondition with a frictionScaleFactor other than 1",
	} {
		_, err := load(t, dir, text)
		assert.ErrorContains(t, err, want)
	}

	scenario, err := load(t, dir, sketch{events: event("e", "", changeLane(7, dynamics("step", "time", 0)), at(2))}.String())
	require.NoError(t, err)
	assert.InDelta(t, 2, end(cruise(t, scenario)), 1e-9)
	assert.ErrorContains(t, scenario.Err(), "s.xosc:12: AbsoluteTargetLane needs lane 7")
}
