//go:build linux

package external

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// A follower is the FMU in testdata/fmu, of one version of FMI.
type follower struct {
	version int
	library []byte
}

// pack returns the FMU, with pairs of texts replaced in its description.
func (f follower) pack(t *testing.T, edits ...string) *FMU {
	description, err := os.ReadFile(fmt.Sprintf("testdata/fmu/fmi%d.xml", f.version))
	require.NoError(t, err)
	platform := map[string]string{"amd64": "x86_64-linux", "arm64": "aarch64-linux"}[runtime.GOARCH]
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range map[string][]byte{
		"modelDescription.xml":                  []byte(strings.NewReplacer(edits...).Replace(string(description))),
		"binaries/" + platform + "/follower.so": f.library,
		"resources/number.txt":                  []byte("42"),
	} {
		w, err := archive.Create(name)
		require.NoError(t, err)
		_, err = w.Write(content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	file := filepath.Join(t.TempDir(), "follower.fmu")
	require.NoError(t, os.WriteFile(file, packed.Bytes(), 0o600))
	fmu, err := OpenFMU(file)
	require.NoError(t, err)
	return fmu
}

const (
	wiring  = "ego_speed_mps=V, gap_m=Range"
	driving = wiring + ",accel_mps2=Command"
)

// answers drives episodes of the same observations, and checks that no file is left.
func answers(t *testing.T, fmu *FMU, signals string, o Options, episodes int, steps ...safety.State) (all []float64, err error) {
	_, err = Bind(signals, fmu)
	require.NoError(t, err)
	o.Config.Vehicle.Step = cmp.Or(o.Config.Vehicle.Step, 0.1)
	c, err := fmu.New(o)
	require.NoError(t, err)
	defer func() {
		assert.NoError(t, sim.Release(c))
		assert.NoDirExists(t, fmu.dir)
	}()
	for range episodes {
		c.Reset()
		for i, state := range steps {
			var obs sim.Observation
			obs.Time, obs.State = float64(i)/10, state
			request, err := c.Accel(obs)
			if err != nil {
				return all, err
			}
			all = append(all, request)
		}
	}
	return all, nil
}

var threeSteps = make([]safety.State, 3)

func TestFMU(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("there is no C compiler to build an FMU with")
	}
	bin := t.TempDir()
	for _, build := range [][]string{
		{"go", "build", "-o", bin, "../../cmd/headway-fmu"},
		{"cc", "-shared", "-fPIC", "-o", bin + "/follower.so", "testdata/fmu/follower.c", "-lm"},
	} {
		output, err := exec.Command(build[0], build[1:]...).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	library, err := os.ReadFile(bin + "/follower.so")
	require.NoError(t, err)
	t.Setenv("PATH", bin)

	for _, f := range []follower{{2, library}, {3, library}} {
		for name, test := range map[string]func(*testing.T){
			"units": f.testUnits, "steps": f.testSteps, "episodes": f.testEpisodes, "faults": f.testFaults, "binding": f.testBinding,
			"settings": f.testSettings,
		} {
			t.Run(fmt.Sprint("FMI ", f.version, " ", name), test)
		}
	}
	t.Run("arrays", func(t *testing.T) {
		for element, want := range []float64{7, 25, 9} {
			got, err := answers(t, follower{3, library}.pack(t), fmt.Sprintf("ego_speed_mps=Table[2],accel_mps2=Echo[%d]", element+1),
				Options{}, 1, safety.State{Speed: 25})
			require.NoError(t, err)
			assert.Equal(t, []float64{want}, got)
		}
	})
	t.Run("two share the signals", func(t *testing.T) {
		theirs := follower{2, library}.pack(t, `"V"`, `"ego_speed_mps"`, `"Range"`, `"Distance"`, `"Command"`, `"accel_mps2"`)
		notes, err := Bind(driving, follower{3, library}.pack(t), theirs)
		require.NoError(t, err)
		assert.Equal(t, []string{theirs.file + `: inputs that keep their start values, unless --signals binds them: "Distance"`}, notes)
	})
	t.Run("a binary that does not load", func(t *testing.T) {
		_, err := answers(t, follower{2, []byte("no library")}.pack(t), driving, Options{}, 1, threeSteps...)
		assert.ErrorContains(t, err, "its binary does not load")
		_, err = answers(t, follower{3, library}.pack(t, `<Int32 name="Calls"`, `<Int8 name="Calls"`), "accel_mps2=Calls", Options{}, 1, threeSteps...)
		assert.ErrorContains(t, err, "its binary has no function fmi3GetInt8")
	})
}

func (f follower) testUnits(t *testing.T) {
	got, err := answers(t, f.pack(t), driving+",Gain=0.5", Options{}, 1,
		safety.State{Speed: 20, HasLead: true, Gap: 40, LeadSpeed: 18},
		safety.State{Speed: 20, HasLead: true, Gap: 190, LeadSpeed: 20},
		safety.State{Speed: 20},
	)
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{0.5*(40-34) - 0.7*2, 0.5 * (500*0.3048 - 34), 1}, got, 1e-9)

	got, err = answers(t, f.pack(t), "accel_mps2=Resource:ft/s^2", Options{}, 1, safety.State{})
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{42 * 0.3048}, got, 1e-9)
}

func (f follower) testSteps(t *testing.T) {
	const fixed, variable = `modelIdentifier="follower"`, `modelIdentifier="follower" canHandleVariableCommunicationStepSize="true"`
	for _, c := range []struct {
		step, ability string
		calls         []float64
	}{
		{"0.02", fixed, []float64{5, 10, 15}},
		{"0.04", fixed, []float64{3, 5, 8}},
		{"0.25", fixed, []float64{1, 1, 2}},
		{"0.04", variable, []float64{3, 6, 9}},
		{"0.25", variable, []float64{1, 2, 3}},
		{"0", fixed, []float64{1, 2, 3}},
		{"0.25", variable + ` fixedInternalStepSize="0.05"`, []float64{2, 4, 6}},
	} {
		got, err := answers(t, f.pack(t, "0.02", c.step, fixed, c.ability), "accel_mps2=Calls", Options{}, 1, threeSteps...)
		require.NoError(t, err)
		assert.Equal(t, c.calls, got, "%+v", c)
	}
}

func (f follower) testEpisodes(t *testing.T) {
	for _, c := range []struct {
		once, output string
		want         []float64
	}{{"false", "Calls", []float64{5, 5, 5}}, {"false", "Instances", []float64{1, 2, 3}}, {"true", "Instances", []float64{1, 1, 1}}} {
		fmu := f.pack(t, "<CoSimulation", `<CoSimulation canBeInstantiatedOnlyOncePerProcess="`+c.once+`"`)
		got, err := answers(t, fmu, "accel_mps2="+c.output, Options{}, 3, safety.State{})
		require.NoError(t, err)
		assert.Equal(t, c.want, got, "%+v", c)
	}
}

func (f follower) testFaults(t *testing.T) {
	fmu, prefix := f.pack(t), fmt.Sprint("fmi", f.version)
	for fault, want := range map[int]string{
		1: "at 0.1 s it failed (signal: segmentation fault",
		2: "at 0.1 s it failed (signal: aborted",
		4: "Error: sensor 3 of radar is 12.5% off\n  " + prefix + "DoStep returned " + prefix + "Error",
		5: `at 0.1 s it asked for "NaN"`,
		6: "at 0.1 s it failed (exit status 0)",
		7: map[int]string{2: "fmi2DoStep returned fmi2Discard", 3: "fmi3DoStep asked to end the simulation"}[f.version],
	} {
		_, err := answers(t, fmu, fmt.Sprint(driving, ",Fault=", fault), Options{}, 1, threeSteps...)
		assert.ErrorContains(t, err, want)
	}

	_, err := answers(t, fmu, driving+",Fault=3", Options{Patience: 200 * time.Millisecond}, 1, threeSteps...)
	assert.ErrorContains(t, err, "gave no answer within 200ms")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = answers(t, fmu, driving+",Fault=3", Options{Context: ctx, Patience: time.Hour}, 1, threeSteps...)
	assert.ErrorIs(t, err, context.DeadlineExceeded)

	var stderr bytes.Buffer
	got, err := answers(t, fmu, driving+",Fault=8", Options{Stderr: &stderr}, 1, threeSteps...)
	require.NoError(t, err)
	assert.Equal(t, []float64{1, 1, 1}, got, "what it prints is no answer")
	assert.Contains(t, stderr.String(), "chatter")
	assert.NoFileExists(t, "log.txt")

	_, err = answers(t, f.pack(t, "{follower}", "{another}"), driving, Options{}, 1, threeSteps...)
	assert.ErrorContains(t, err, prefix+"Instantiate made no instance")
}

func (f follower) testBinding(t *testing.T) {
	fmu := f.pack(t)
	for signals, want := range map[string]string{
		"":                            `no output is named accel_mps2; its outputs are "Command", "Calls"`,
		"gap=Range":                   `unknown signal "gap"; did you mean "gap_m"?`,
		"gap_m":                       "neither SIGNAL=VARIABLE",
		"Gain=NaN":                    "neither SIGNAL=VARIABLE",
		"gap_m=range":                 `has no input, output or parameter "range"; did you mean "Range"?`,
		"gap_m=V":                     `"V" is in "km/h", so it cannot be gap_m`,
		"Range=gap_m":                 "the signal comes first: gap_m=Range",
		"gap_m=Range:cubits":          `unknown unit "cubits"`,
		"gap_m=Command":               `cannot bind the output "Command" to gap_m`,
		"accel_mps2=V":                `cannot bind the input "V" to accel_mps2`,
		"gap_m=Range,Range=3":         `binds "Range" twice`,
		driving + ",accel_mps2=Calls": "binds accel_mps2 twice",
		"Range=501":                   `"Range" cannot be 501`,
		"Fault=0.5":                   `"Fault" cannot be 0.5`,
	} {
		_, err := Bind(signals, fmu)
		assert.ErrorContains(t, err, want, signals)
	}
	_, err := f.pack(t, "lead_speed_mps", "Lead", "has_lead", "Found", `"Command"`, `"accel_mps2"`).New(Options{})
	assert.ErrorContains(t, err, `no input has the name of a signal; its inputs are "V", "Range"`)
}

func (f follower) testSettings(t *testing.T) {
	fmu := f.pack(t)
	_, err := Bind("accel_mps2=Instances", fmu)
	require.NoError(t, err)
	cfg := sim.DefaultConfig()
	c, err := fmu.New(Options{Config: cfg})
	require.NoError(t, err)
	var instances []float64
	for _, step := range []float64{0.1, 0.1, 0.2} {
		cfg.Vehicle.Step, cfg.Vehicle.Lag = step, 2*cfg.Vehicle.Lag
		c.(*cosimulation).Reconfigure(cfg)
		c.Reset()
		count, err := c.Accel(sim.Observation{})
		require.NoError(t, err)
		instances = append(instances, count)
	}
	assert.Equal(t, []float64{1, 2, 1}, instances, "only another step needs another process")
	assert.NoError(t, sim.Release(c))
}
