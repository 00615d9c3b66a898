package scenarios_test

import (
	"cmp"
	"encoding/csv"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/internal/scenariotest"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

var (
	cutIns = flag.Bool("cut-ins", false, "drive the large sets of cut-ins")
	keep   = flag.String("keep", "", "write the scenario files made from public data into this directory")
)

// The other car's lateral speed rises at 1.5 m/s², and is reached where the centres
// are 3.5 m apart and the gap, had the ego held its speed, is the table's.
const r157Grid = `name: $ego_kmh km/h behind $other_kmh, $gap_m m, $lateral_speed_mps m/s sideways
duration: 15 + 3.5 / $lateral_speed_mps
ego: {speed: $ego_kmh / 3.6, set_speed: $ego_kmh / 3.6, length: 4.3, width: 1.9}
cars:
  - name: other
    gap: $gap_m + ($ego_kmh - $other_kmh) / 3.6 * $lateral_speed_mps / 1.5
    lateral: 3.5 + $lateral_speed_mps ^ 2 / 3
    speed: $other_kmh / 3.6
    length: 4.3
    width: 1.9
events: [{at: 0, car: other, move_to: {lateral: 0, speed: $lateral_speed_mps, accel: 1.5}}]
expect: {final_speed: {min: 0}} # so that a side contact fails too
`

// The other car keeps to its lane for 1 s, and has the table's gap where the centres are 1.8 m apart.
const realCutIns = `name: cut-in $id, $ego_speed_mps behind $other_speed_mps
duration: 16 + 1.7 / $lateral_speed_mps
ego: {speed: $ego_speed_mps, set_speed: $ego_speed_mps}
cars:
  - name: other
    gap: $gap_m + ($ego_speed_mps - $other_speed_mps) * (1 + 1.7 / $lateral_speed_mps)
    lateral: 3.5
    speed: $other_speed_mps
events: [{at: 1, car: other, move_to: {lateral: 0, speed: $lateral_speed_mps}}]
expect: {no_emergency: true, final_speed: {min: 0}}
`

// publicCutIns returns a case for each row of a table, from a scenario that names its columns.
func publicCutIns(t *testing.T, name, scenario string) scenarios.Set {
	const public = "../../shared/data/"
	if _, err := os.Stat(public); os.IsNotExist(err) {
		t.Skip("the public data is absent")
	}
	f, err := os.Open(public + "cut-ins/" + name + ".csv")
	require.NoError(t, err)
	defer f.Close()
	rows, err := csv.NewReader(f).ReadAll()
	require.NoError(t, err)

	text := []string{scenario + "matrix:\n  row:"}
	for _, row := range rows[1:] {
		var cells []string
		for i, column := range rows[0] {
			if strings.Contains(scenario, "$"+column) {
				cells = append(cells, column+": "+row[i])
			}
		}
		text = append(text, "    - {"+strings.Join(cells, ", ")+"}")
	}
	path := filepath.Join(cmp.Or(*keep, t.TempDir()), name+".yaml")
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(text, "\n")+"\n"), 0o666))
	set, err := scenarios.Open(path)
	require.NoError(t, err)
	require.Equal(t, len(rows)-1, set.Len)
	return set
}

// underBothPresets tests the set with the embedded policy and with the worst of controllers.
func underBothPresets(t *testing.T, set scenarios.Set, check func(t *testing.T, ideal bool, cases []judge.Outcome)) {
	for _, preset := range []string{"ideal", "realistic"} {
		for _, controller := range []string{"default", "full-throttle"} {
			t.Run(preset+"/"+controller, func(t *testing.T) {
				r := scenariotest.Shielded(t, controller)
				if preset == "realistic" {
					r.Config = sim.RealisticConfig()
				}
				report := scenariotest.Test(t, r, set)
				require.Len(t, report.Cases, set.Len)
				check(t, preset == "ideal", report.Cases)
			})
		}
	}
}

// atMost checks how many cases are of a kind, and names some if they are too many.
func atMost(t *testing.T, limit int, kind string, cases []judge.Outcome, is func(*judge.Outcome) bool) {
	t.Helper()
	var names []string
	for i := range cases {
		if is(&cases[i]) {
			names = append(names, fmt.Sprintf("%d: %s", cases[i].Index+1, cases[i].Name))
		}
	}
	t.Logf("%d of %d %s", len(names), len(cases), kind)
	if len(names) > limit {
		assert.Failf(t, "too many "+kind, "the limit is %d; the first are\n%s", limit, strings.Join(names[:min(len(names), 8)], "\n"))
	}
}

func onlyIfAsked(t *testing.T) {
	if !*cutIns {
		t.Skip("-cut-ins runs it")
	}
}

func hasContact(o *judge.Outcome) bool { return o.Collision || o.SideContact != nil }

func TestCutInsOfTheR157Grid(t *testing.T) {
	onlyIfAsked(t)
	underBothPresets(t, publicCutIns(t, "r157-grid", r157Grid), func(t *testing.T, ideal bool, cases []judge.Outcome) {
		atMost(t, map[bool]int{true: 100, false: 280}[ideal], "contacts", cases, hasContact)
	})
}

func TestCutInsOfRealTraffic(t *testing.T) {
	onlyIfAsked(t)
	underBothPresets(t, publicCutIns(t, "real", realCutIns), func(t *testing.T, ideal bool, cases []judge.Outcome) {
		atMost(t, 0, "contacts", cases, hasContact)
		atMost(t, map[bool]int{true: 1, false: 3}[ideal], "emergencies", cases, func(o *judge.Outcome) bool { return o.Emergency > 0 })
		if ideal {
			faster := slices.DeleteFunc(cases, func(o judge.Outcome) bool {
				var id, ego, other float64
				_, err := fmt.Sscanf(o.Name, "cut-in %g, %g behind %g", &id, &ego, &other)
				require.NoError(t, err)
				return other < ego+1
			})
			atMost(t, 5, "brakings above 0.5 m/s² for a faster car", faster, func(o *judge.Outcome) bool { return o.MaxDecel > 0.5 })
		}
	})
}

func TestCutInsThatThenBrake(t *testing.T) {
	if testing.Short() {
		t.Skip("it drives a million steps")
	}
	text, err := os.ReadFile("testdata/cut-in-then-brakes.yaml")
	require.NoError(t, err)
	avoidable := func(o *judge.Outcome) bool { return o.Collision && !o.Impact.Unavoidable }
	underBothPresets(t, scenariotest.Set(t, string(text)), func(t *testing.T, _ bool, cases []judge.Outcome) {
		atMost(t, 0, "avoidable collisions", cases, avoidable)
	})
	harder := strings.Replace(string(text), "braking: [2, 4, 5.5]", "braking: [6]", 1)
	require.NotEqual(t, string(text), harder)
	for _, controller := range []string{"default", "full-throttle"} {
		cases := scenariotest.Test(t, scenariotest.Shielded(t, controller), scenariotest.Set(t, harder)).Cases
		atMost(t, 0, "avoidable collisions at 6 m/s², "+controller, cases, avoidable)
	}
}

// The neighbour goes from one side of its lane to the other and back, from several starts.
func TestCutInsAreNotSeenInACarThatWanders(t *testing.T) {
	onlyIfAsked(t)
	text := `
name: $slower_by slower at $speed, $sideways m/s sideways, passed at $level s, $side
matrix:
  speed: [70 km/h, 130 km/h]
  slower_by: [5 km/h, 20 km/h, 60 km/h]
  sideways: [0.1, 0.2, 0.3]
  level: [5, 6, 7, 8, 10, 13]
  side: [1, -1]
duration: 43
ego: {speed: $speed, set_speed: $speed}
cars: [{name: other, gap: $level * $slower_by, lateral: 3.8 * $side, speed: $speed - $slower_by}]
expect: {max_decel: 0.3}
events:`
	for turn := range 8 {
		text += fmt.Sprintf("\n  - {at: %d * 0.6 / $sideways, car: other, move_to: {lateral: %.1f * $side, speed: $sideways}}", turn, 3.2+0.6*float64(turn%2))
	}
	underBothPresets(t, scenariotest.Set(t, text), func(t *testing.T, _ bool, cases []judge.Outcome) {
		atMost(t, 0, "brakings above 0.3 m/s²", cases, func(o *judge.Outcome) bool { return o.MaxDecel > 0.3 || hasContact(o) })
	})
}

func TestCutInsAreNotSeenInAGhost(t *testing.T) {
	set := scenariotest.Set(t, `
matrix: {speed: [30 km/h, 120 km/h], gap: [5, 20, 60], ghost: [0, 8], at: [2, 2.05, 3.33], lead: [70, 1000]}
duration: 8
ego: {speed: $speed, set_speed: $speed}
lead: {gap: $lead, speed: $speed}
events: [{at: $at, ghost: {gap: $gap, speed: $ghost, for: 0.3}}]`)
	for _, controller := range []string{"default", "full-throttle"} {
		r := scenariotest.Shielded(t, controller)
		r.Config = sim.RealisticConfig()
		atMost(t, 0, "brakings above 0.5 m/s², "+controller, scenariotest.Test(t, r, set).Cases, func(o *judge.Outcome) bool { return o.MaxDecel > 0.5 })
	}
}

// The neighbour never overlaps the ego, but noise puts it in the path, nearer than the lead.
func TestADropoutBehindACarAtTheEdgeKeepsTheGuarantee(t *testing.T) {
	report := scenariotest.Test(t, scenariotest.Shielded(t, "full-throttle"), scenariotest.Set(t, `
matrix: {gap: [48, 55, 70], at: [1, 1.5, 2.5], lateral: [1.82, -1.85]}
duration: 12
ego: {speed: 20, set_speed: 20}
lead: {gap: $gap, speed: 10}
cars: [{name: neighbour, gap: $gap - 12, lateral: $lateral, speed: 15}]
events: [{at: $at, lose: 0.9}, {at: $at, accel: -9}]
settings: {flaws: {dropout: 1, lateral_noise: 0.1}}
expect: {min_gap: 2}`))
	for _, o := range report.Cases {
		assert.True(t, o.Passed, o.Name)
	}
}
