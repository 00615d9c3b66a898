package agent

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/headway/headway/agent/classical"
	"github.com/headway/headway/agent/external"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/internal/spelling"
	"github.com/headway/headway/sim"
)

// Options are what a controller may need to know of its surroundings.
type Options = external.Options

// A Kind makes controllers of one kind, such as one for each thread.
type Kind struct {
	Name string
	// Policy is nil unless the controllers are learned ones.
	Policy *Policy
	// External says that the controllers run outside this process.
	External bool
	// Agent says that they learned in the training environment, as [Options] describe it.
	Agent bool
	// FMU is nil unless they are instances of one. [external.Bind] takes it.
	FMU *external.FMU
	// New returns a controller. The caller passes it to [sim.Release] when done.
	New func(Options) (sim.Controller, error)

	barriers *barrierLog
}

// errUnknown is the error for a name that is no kind of controller at all.
var errUnknown = errors.New("unknown controller")

// Lookup finds a controller by the name that the --controller flag takes. That may
// be LABEL=NAME, which gives the kind that label for its name.
func Lookup(name string) (Kind, error) {
	kind, err := lookup(name)
	// Labels, paths and commands can all hold "=", so the shortest label that works wins.
	for i := 1; i < len(name) && errors.Is(err, errUnknown); i++ {
		if name[i] != '=' {
			continue
		}
		if labelled, err := lookup(name[i+1:]); !errors.Is(err, errUnknown) {
			labelled.Name = name[:i]
			return labelled, err
		}
	}
	return kind, err
}

func lookup(name string) (Kind, error) {
	if strings.HasPrefix(name, "exec:") {
		create, err := external.Program(name)
		return Kind{Name: name, External: true, New: create}, err
	}
	if strings.HasPrefix(name, "agent:") {
		create, err := external.Agent(name)
		return Kind{Name: name, External: true, Agent: true, New: create}, err
	}
	if create, ok := classical.Lookup(name); ok {
		return Kind{Name: name, New: func(o Options) (sim.Controller, error) { return create(o.Config, o.Seed), nil }}, nil
	}
	if name == defaultName {
		policy, err := DefaultPolicy()
		return policy.kind(name), err
	}
	if info, err := os.Stat(name); err == nil {
		return open(name, info.IsDir())
	}
	if strings.ContainsAny(name, `./\`) && !strings.Contains(name, " ") { // a path, and no command that lacks its exec:
		return Kind{}, fmt.Errorf("%w %q: no such file or directory", errUnknown, name)
	}
	if hint := spelling.Hint(name, append(classical.Names(), defaultName)); hint != "" {
		return Kind{}, fmt.Errorf("%w %q%s", errUnknown, name, hint)
	}
	return Kind{}, fmt.Errorf("%w %q; use a run directory, a policy file, FILE.fmu, exec:COMMAND, agent:COMMAND, or one of default, %s",
		errUnknown, name, strings.Join(classical.Names(), ", "))
}

// open returns the kind of controller in a file or run directory.
func open(path string, isDir bool) (Kind, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if extension == ".fmu" && !isDir {
		fmu, err := external.OpenFMU(path)
		return Kind{Name: path, External: true, FMU: fmu, New: fmu.New}, err
	}
	policy, err := LoadPolicy(path)
	switch {
	case err == nil || isDir || extension == ".json":
	case extension == ".zip":
		err = fmt.Errorf(`%s is no policy; a Stable-Baselines3 model drives as "agent:python -m headway.sb3 %[1]s"`, path)
	case extension == ".onnx":
		err = fmt.Errorf(`%s is no policy; a network drives as "exec:python -m headway.onnx %[1]s --inputs SIGNAL,..."`, path)
	default:
		err = fmt.Errorf(`%w; a program needs exec:, as in "exec:python3 controller.py"`, err)
	}
	return policy.kind(path), err
}

func (p *Policy) kind(name string) Kind {
	if p != nil && p.Config.Guard == policy.CAffNet {
		return p.barrierKind(name)
	}
	return Kind{Name: name, Policy: p, New: func(Options) (sim.Controller, error) { return p.Controller(), nil }}
}
