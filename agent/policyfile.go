package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// PolicyFileName is the name of the best policy in a run directory.
const PolicyFileName = "policy.json"

const (
	policyFormat  = "headway-policy"
	policyVersion = 1
	maxPolicySize = 1 << 30 // bytes; above the largest network that can be trained
)

type policyHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type policyFile struct {
	policyHeader
	Updates  int        `json:"updates"`
	Settings Config     `json:"settings"`
	Example  example    `json:"example"`
	Layers   []nn.Layer `json:"layers"`
}

// An example is one input and the policy's answer to it. It shows whether a
// program reads the weights as they were meant.
type example struct {
	Input   exampleInput `json:"input"`
	Request float64      `json:"request_mps2"`
}

type exampleInput struct {
	Speed     float64 `json:"ego_speed_mps"`
	Accel     float64 `json:"ego_accel_mps2"`
	Gap       float64 `json:"gap_m"`
	LeadSpeed float64 `json:"lead_speed_mps"`
	LeadAccel float64 `json:"lead_accel_mps2"`
	SetSpeed  float64 `json:"set_speed_mps"`
	TimeGap   float64 `json:"time_gap_s"`
	Low       float64 `json:"low_mps2"`
	High      float64 `json:"high_mps2"`
}

func (p *Policy) answer(in exampleInput) float64 {
	interval := safety.Interval{Low: in.Low, High: in.High}
	request, _ := p.Controller().Accel(sim.Observation{
		State: safety.State{
			Speed: in.Speed, Accel: in.Accel, SetSpeed: in.SetSpeed,
			HasLead: true, Gap: in.Gap, LeadSpeed: in.LeadSpeed, LeadAccel: in.LeadAccel,
		},
		TimeGap: in.TimeGap, GapToKeep: p.Config.Spacing.Gap(in.Speed, in.TimeGap),
		Interval: interval, Comfort: interval,
	})
	return request
}

// Save writes the policy to a file, atomically.
func (p *Policy) Save(path string) error { return atomicfile.Write(path, p.Write) }

// Write writes the policy as JSON. Equal policies give equal bytes.
func (p *Policy) Write(w io.Writer) error {
	in := exampleInput{Speed: 25, Accel: 0.1, Gap: 45, LeadSpeed: 24.5, LeadAccel: -0.2, SetSpeed: 30, TimeGap: 1.75, Low: -1.2, High: 1.4}
	file := policyFile{policyHeader{policyFormat, policyVersion}, p.Updates, p.Config, example{in, p.answer(in)}, p.Layers()}
	file.Settings.Training.Threads = 0 // they change nothing that is learned
	out := json.NewEncoder(w)
	out.SetIndent("", "\t")
	return out.Encode(file)
}

// LoadPolicy reads a policy file, or that of a run directory.
func LoadPolicy(path string) (*Policy, error) {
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

// ReadPolicy reads a policy, and checks it against the example that it carries.
// Errors begin with the name.
func ReadPolicy(name string, r io.Reader) (*Policy, error) {
	var data bytes.Buffer // what has been read so far, to find an error's line
	r = io.TeeReader(transform.NewReader(io.LimitReader(r, maxPolicySize), unicode.BOMOverride(transform.Nop)), &data)
	p, err := decodePolicy(r, &data)
	if err == nil {
		return p, nil
	}
	offset := int64(-1)
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = e.Offset
	} else if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, err = e.Offset, fmt.Errorf("unexpected %s for %q", e.Value, e.Field)
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		offset, err = int64(data.Len()), errors.New("the file ends too soon")
	}
	if offset >= 0 {
		line := 1 + bytes.Count(data.Bytes()[:min(int(offset), data.Len())], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: not a valid policy: %w", name, line, err)
	}
	return nil, fmt.Errorf("%s: %w", name, err)
}

// decodePolicy reads from r, which copies all that it yields to data.
func decodePolicy(r io.Reader, data *bytes.Buffer) (*Policy, error) {
	var header policyHeader
	switch err := json.NewDecoder(r).Decode(&header); {
	case err != nil:
		return nil, err
	case header.Format != policyFormat:
		return nil, fmt.Errorf("not a policy: it lacks %q: %q", "format", policyFormat)
	case header.Version != policyVersion:
		return nil, fmt.Errorf("the policy's format has version %d, but this Headway reads version %d", header.Version, policyVersion)
	}

	file := policyFile{Settings: DefaultConfig()}
	strict := json.NewDecoder(bytes.NewReader(data.Bytes()))
	strict.DisallowUnknownFields()
	if err := strict.Decode(&file); err != nil {
		return nil, err
	}
	if err := check.In("settings", file.Settings.Validate()); err != nil {
		return nil, err
	}
	net, err := nn.FromLayers(file.Layers)
	if err != nil {
		return nil, err
	}
	if outputs := file.Settings.Head().Raw(); net.Inputs() != policy.NumFeatures || net.Outputs() != outputs {
		return nil, fmt.Errorf("the network maps %d inputs to %d outputs, not %d to %d", net.Inputs(), net.Outputs(), policy.NumFeatures, outputs)
	}

	const tolerance = 1e-3 // m/s²; processors differ in rounding
	p := &Policy{Config: file.Settings, Updates: file.Updates, net: net}
	if got := p.answer(file.Example.Input); !(math.Abs(got-file.Example.Request) <= tolerance) {
		return nil, fmt.Errorf("the policy is damaged: it answers its own example with %.4f m/s², not %.4f", got, file.Example.Request)
	}
	return p, nil
}
