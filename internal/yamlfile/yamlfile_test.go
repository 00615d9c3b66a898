package yamlfile_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/internal/yamlfile"
)

type car struct {
	Lag      float64 `yaml:"lag"`
	MaxAccel float64 `yaml:"max_accel"`
}

type stop struct {
	At float64 `yaml:"at" jsonschema:"required"`
}

type Common struct {
	Car car `yaml:"car"`
}

type settings struct {
	Common `yaml:",inline"`
	Spare  *car   `yaml:"spare"`
	Last   *stop  `yaml:"last"`
	Name   string `yaml:"name"`
	On     bool   `yaml:"shielded"`
	Steps  int    `yaml:"steps"`
	Seed   uint64 `yaml:"seed"`
	Stops  []stop `yaml:"stops"`
}

func (s settings) Validate() error {
	err := check.Range("car.lag", s.Car.Lag, 0.1, 2)
	for i, stop := range s.Stops {
		err = cmp.Or(err, check.Range(fmt.Sprintf("stops.%d.at", i), stop.At, 0, 10))
	}
	return err
}

func load(t *testing.T, text string) (settings, error) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a.yaml", []byte(text), 0o666))
	s := settings{Common: Common{car{Lag: 0.5, MaxAccel: 4}}, Stops: []stop{{1}, {2}}}
	_, err := yamlfile.Load("a.yaml", &s)
	return s, err
}

func TestSpellingsOfOneFile(t *testing.T) {
	want := settings{Common: Common{car{0.5, 3}}, On: true, Steps: 100000, Stops: []stop{{7}}}
	for _, text := range []string{
		"car: {max_accel: 3}\nshielded: true\nsteps: 100000\nstops: [{at: 7}]",
		"\ufeff---\r\nCar:\r\n  Max-Accel: '3'\r\nSHIELDED: On\r\nsteps: 1e5\r\nstops:\r\n- at: 7\r\n---\r\n",
		"car.max_accel: 3.0\nshielded: yes\nsteps: 100_000\nlast:\nstops: [{<<: {at: 1}, at: 7}]",
		`{"car": {"max_accel": 3}, "shielded": true, "steps": 100000, "stops": [{"<<": [{"at": 7}]}]}`,
	} {
		got, err := load(t, text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}

func TestLargestSeedSurvives(t *testing.T) {
	got, err := load(t, "seed: 18446744073709551615")
	require.NoError(t, err)
	assert.Equal(t, uint64(1<<64-1), got.Seed)
}

func TestFaultsNameLineAndCause(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 25 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for text, want := range map[string]string{
		"":                                 "a.yaml:1: the file is empty",
		"# nothing\n---\n":                 "a.yaml:1: the file is empty",
		"- 1":                              "a.yaml:1: the file must be a mapping of keys to values, not a list",
		"name: a\ncar:\n  lagg: 1":         `a.yaml:3: unknown key "lagg"; did you mean "lag"?`,
		"max_accel: 1":                     `a.yaml:1: unknown key "max_accel"; did you mean it under "car"?`,
		"stops: [{at: 1, lag: 1}]":         `unknown key "lag"; did you mean it under "car"?`,
		"car: {lag: 400 ms}":               `car.lag must be a finite number, in SI and without a unit, not "400 ms"`,
		"car: {colour: 1}":                 "the keys here are lag, max_accel",
		"car: {lag:1}":                     `a colon needs a space after it, as in "lag: 1"`,
		"car: {lag: 1,5}":                  "decimals take a point",
		"steps.x: 1":                       `a.yaml:1: unknown key "x"`,
		"\ncar: {lag: .nan}":               `a.yaml:2: car.lag must be a finite number, not ".nan"`,
		"car: {lag: inf}":                  "must be a finite number",
		"car: {lag: 1e999}":                "must be a finite number",
		"car:\n  lag:":                     "a.yaml:2: car.lag has no value",
		"spare:":                           "a.yaml:1: spare has no value; it must be a mapping, or {}",
		"name: a\n# caf\xe9 noir":          "a.yaml:2: the text is not UTF-8",
		"steps: 1.5":                       "steps must be a whole number",
		"seed: -1":                         "seed must be a whole number, 0 or more",
		"shielded: 2":                      "must be true or false",
		"name: [a]":                        "name must be text, not a list",
		"stops: {at: 1}":                   "stops must be a list, not a mapping",
		"stops:\n- at: 1\n- {}":            "a.yaml:3: stops.1.at is missing",
		"stops:\n- at: 1\n- at: 11":        "a.yaml:3: stops.1.at must be from 0 to 10, not 11",
		"name: a\nCar.Lag: 9":              "a.yaml:2: car.lag must be from",
		"name: a\nName: b":                 `a.yaml:2: key "Name" is given twice; the first is on line 1`,
		"name: a\n---\nname: b":            "a.yaml:3: a second document",
		"name: a\ncar: {lag: 1\nsteps: 2":  "a.yaml:3: not valid YAML",
		"car:\n\tlag: 1":                   "a.yaml:2: not valid YAML: the line is indented with a tab",
		"name:\u00a0a\nsteps: 1":           "a.yaml:1: not valid YAML: a colon is followed by a no-break space",
		"```yaml\nsteps: 1\n```":           "a.yaml:1: not valid YAML: remove the ```",
		"car: &a {<<: *a}":                 "nested more than 32 deep",
		bomb:                               "more than 1000000 values",
		strings.Repeat("[", 1<<20):         "depth of 32",
		"#" + strings.Repeat(" ", 4<<20+1): "larger than the limit of 4 MB",
	} {
		_, err := load(t, text)
		assert.ErrorContains(t, err, want, "%.80s", text)
	}
}

func TestUnreadableFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "none.yaml")
	_, err := yamlfile.Read(path)
	assert.ErrorIs(t, err, os.ErrNotExist)
	assert.ErrorContains(t, err, path)
}

func TestDecodingLeavesSharedDefaultsAlone(t *testing.T) {
	root, err := yamlfile.Parse("a.yaml", []byte("{lag: 1}"))
	require.NoError(t, err)
	shared := car{Lag: 0.5, MaxAccel: 4}
	s := settings{Spare: &shared}
	require.NoError(t, root.DecodeAt("spare", &s))
	assert.Equal(t, car{Lag: 1, MaxAccel: 4}, *s.Spare)
	assert.Equal(t, 0.5, shared.Lag)
}
