package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/charset"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/sim"
)

// PolicyFileName is the name of the best policy in a run directory.
const PolicyFileName = "policy.json"

// DefaultPolicy returns the policy that ships with Headway: the result of
// "headway train" with no flags.
func DefaultPolicy() (*Policy, error) {
	file, err := policy.Default()
	if err != nil {
		return nil, err
	}
	return fromFile("the default policy", file)
}

// defaultName stands for the built-in policy wherever a policy is named.
const defaultName = "default"

// LoadPolicy reads a policy file, or that of a run directory. "default" is the built-in one.
func LoadPolicy(path string) (*Policy, error) {
	if path == defaultName {
		return DefaultPolicy()
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, PolicyFileName)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return ReadPolicy(path, f)
}

// ReadPolicy is [policy.Read], with all of the settings, for text that may begin with a byte order mark.
func ReadPolicy(name string, r io.Reader) (*Policy, error) {
	file, err := policy.Read(name, charset.NewReader(r))
	if err != nil {
		return nil, err
	}
	return fromFile(name, file)
}

// fromFile checks only the settings under which a policy drives. Those of its training are a record.
func fromFile(name string, file *policy.File) (*Policy, error) {
	p := &Policy{Policy: file.Policy, Updates: file.Updates}
	err := file.DecodeConfig(&p.Config)
	p.Config.Body = p.Config.Body.OrDefault() // the first release had none
	invalid := cmp.Or(p.Config.Config.Validate(), check.OneOf("traffic", p.Config.Traffic, sim.Everyday, sim.Paper))
	if err = cmp.Or(err, check.In("settings", invalid)); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

// Save writes the policy to a file, atomically.
func (p *Policy) Save(path string) error { return atomicfile.Write(path, p.Write) }

// Write writes the policy as JSON. Equal policies give equal bytes.
func (p *Policy) Write(w io.Writer) error {
	cfg := p.Config
	cfg.Training.Threads = 0 // they change nothing that is learned
	text, err := json.Marshal(cfg)
	if err != nil {
		return err
	}
	return (&policy.File{Policy: p.Policy, Updates: p.Updates, Config: text}).Write(w)
}
