package external

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/headway/headway/agent/external/internal/message"
	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/internal/fmi"
	"github.com/headway/headway/sim"
)

// An FMU is a co-simulation FMU, of FMI 2 or 3, that asks for an acceleration. Each
// of its controllers runs in a process of the program headway-fmu.
type FMU struct {
	file    string
	archive *fmi.Archive
	host    string   // the path of headway-fmu
	noted   sync.Map // the keys of the settings that a note has told of

	mu      sync.Mutex
	binding *binding
	dir     string // where it is unpacked, while it has users
	users   int
}

// OpenFMU checks that an FMU can run on this system. It runs none of its code.
func OpenFMU(file string) (*FMU, error) {
	archive, err := fmi.Open(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	host, err := findHost()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return &FMU{file: file, archive: archive, host: host}, nil
}

// findHost looks for headway-fmu beside this program, and then on the path.
func findHost() (string, error) {
	const name = "headway-fmu"
	self, _ := os.Executable()
	for _, place := range []string{filepath.Join(filepath.Dir(self), name), name} {
		if host, err := exec.LookPath(place); err == nil {
			return filepath.Abs(host)
		}
	}
	return "", errors.New(`an FMU needs the program headway-fmu, beside this one or on the PATH; ` +
		`in Headway's source, "go install ./cmd/headway-fmu" builds it, with no C compiler`)
}

// New returns a controller. Unless [Bind] has said otherwise, the FMU's variables
// are bound to the signals of the same names.
func (f *FMU) New(o Options) (sim.Controller, error) {
	if err := f.acquire(); err != nil {
		return nil, fmt.Errorf("%s: %w", f.file, err)
	}
	c := &cosimulation{fmu: f, options: o}
	c.Reconfigure(o.Config)
	return c, nil
}

// acquire unpacks the FMU for its first user.
func (f *FMU) acquire() (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.binding == nil {
		if f.binding, err = bind(&f.archive.Model, nil); err != nil {
			return err
		}
	}
	if f.users == 0 {
		if f.dir, err = os.MkdirTemp("", "headway-fmu-"); err != nil {
			return err
		}
		if err := f.archive.Unpack(f.dir); err != nil {
			return errors.Join(err, os.RemoveAll(f.dir))
		}
	}
	f.users++
	return nil
}

// release removes its files after its last user.
func (f *FMU) release() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.users--; f.users > 0 {
		return nil
	}
	return os.RemoveAll(f.dir)
}

// A cosimulation is a controller that steps an FMU, by the protocol of [fmi.Plan].
type cosimulation struct {
	fmu       *FMU
	options   Options
	host      *process // nil until the first step
	step      float64  // s, in the host's plan
	situation message.Situation
	frame     []byte
	closed    bool
}

var hostDialect = dialect{
	parse: func(line []byte) (float64, error) {
		line = bytes.TrimSpace(line)
		if v, err := strconv.ParseFloat(string(line), 64); err == nil && finite.Is(v) {
			return v, nil
		}
		return 0, fmt.Errorf("asked for %.200q, which is no finite number", line)
	},
	late:  "if it is only slow, allow more with --patience",
	ended: "failed",
}

// Reconfigure keeps the process, unless the step changes.
func (c *cosimulation) Reconfigure(cfg sim.Config) {
	c.options.Config = cfg
	if c.options.Tell != nil && c.fmu.archive.Settings != nil {
		c.options.Tell(c.fmu.mismatch(cfg.Safety(), "in a case"))
	}
}

func (c *cosimulation) Reset() { c.situation.First = true }

func (c *cosimulation) Accel(obs sim.Observation) (float64, error) {
	b, objects := c.fmu.binding, c.situation.Objects
	if c.situation.Observation, c.frame = obs, c.frame[:0]; b.report {
		showReport(&c.situation, objects)
	} else {
		showForemost(&c.situation, objects)
	}
	if c.host == nil || c.situation.First && (c.fmu.archive.OncePerProcess || c.step != c.options.Config.Vehicle.Step) {
		if err := c.startHost(); err != nil {
			return 0, err
		}
	}
	c.frame = binary.LittleEndian.AppendUint64(c.frame, math.Float64bits(message.Truth(c.situation.First)))
	for i := range b.inputs {
		c.frame = binary.LittleEndian.AppendUint64(c.frame, math.Float64bits(b.inputs[i].value(&c.situation)))
	}
	c.situation.First = false
	output, err := c.host.ask(obs.Time, c.frame)
	return b.output.Factor*output + b.output.Offset, err
}

// startHost starts a new process, and puts its plan at the start of the frame.
func (c *cosimulation) startHost() error {
	if err := c.stopHost(); err != nil {
		return err
	}
	archive, plan := c.fmu.archive, c.fmu.binding.plan
	plan.PlanVersion, plan.Version, plan.Library, plan.Token = fmi.PlanVersion, archive.Version, archive.Library, archive.Token
	c.step = c.options.Config.Vehicle.Step
	plan.Step, plan.Substep = c.step, archive.Step(c.step)
	line, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	c.frame, c.situation.First = fmt.Appendf(c.frame, "%s\n", line), true

	cmd := exec.Command(c.fmu.host, "serve")
	cmd.Dir = c.fmu.dir // so that the files it writes are removed too
	c.host, err = start(c.fmu.file, cmd, hostDialect, c.options)
	return err
}

func (c *cosimulation) stopHost() error {
	if c.host == nil {
		return nil
	}
	return c.host.Close()
}

// Close ends the process, and removes the FMU's files unless another controller needs them.
func (c *cosimulation) Close() error {
	if c.closed {
		return nil
	}
	c.closed = true
	err := c.stopHost()
	if left := c.fmu.release(); left != nil && c.options.Stderr != nil { // no reason to lose the results
		fmt.Fprintf(c.options.Stderr, "%s: cannot remove its unpacked files: %v\n", c.fmu.file, left)
	}
	return err
}
