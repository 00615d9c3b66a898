package policy

import (
	"bytes"
	"cmp"
	_ "embed" // for the settings of version 1
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/headway/headway/nn"
	"github.com/headway/headway/safety"
)

const (
	format  = "headway-policy"
	version = 2       // version 1 lacks the hold, and the name of its features
	maxSize = 1 << 30 // bytes; above the largest network that can be trained
)

// version1 holds the default settings of version 1, which stand for any that a file
// lacks. It never changes: a later key's zero value means "as before it came".
//
//go:embed version1.json
var version1 []byte

// A File is a policy, with the record of its training.
type File struct {
	*Policy
	// Updates is how far training had come.
	Updates int
	// Config is every setting of that training, as JSON in the layout of a --config
	// file. It must agree with the policy's own settings.
	Config json.RawMessage
}

// DecodeConfig decodes the file's settings into a pointer to a zero struct. Keys that
// the struct lacks are passed over, so that none can refuse a policy by being retired.
func (f *File) DecodeConfig(into any) error {
	return cmp.Or(json.Unmarshal(version1, into), json.Unmarshal(f.Config, into))
}

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// layout is that of the file, with its settings raw or decoded.
type layout[S json.RawMessage | Settings] struct {
	header
	Updates  int        `json:"updates"`
	Settings S          `json:"settings"`
	Hold     Hold       `json:"hold"`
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
	return p.NewFollower().Request(&safety.Observation{
		State: safety.State{
			Speed: in.Speed, Accel: in.Accel, SetSpeed: in.SetSpeed,
			HasLead: true, Gap: in.Gap, LeadSpeed: in.LeadSpeed, LeadAccel: in.LeadAccel,
		},
		TimeGap: in.TimeGap, GapToKeep: p.settings.Spacing.Gap(in.Speed, in.TimeGap),
		Interval: safety.Interval{Low: in.Low, High: in.High},
	})
}

// Write writes the file as JSON. Equal files give equal bytes.
func (f *File) Write(w io.Writer) error {
	in := exampleInput{Speed: 25, Accel: 0.1, Gap: 45, LeadSpeed: 24.5, LeadAccel: -0.2, SetSpeed: 30, TimeGap: 1.75, Low: -1.2, High: 1.4}
	out := json.NewEncoder(w)
	out.SetIndent("", "\t")
	return out.Encode(layout[json.RawMessage]{header{format, version}, f.Updates, f.Config, f.hold, example{in, f.answer(in)}, f.Layers()})
}

// Read reads a policy of any version, and checks it against the example that it
// carries. Errors begin with the name.
func Read(name string, r io.Reader) (*File, error) {
	var data bytes.Buffer // what has been read so far, to find an error's line
	f, err := decode(io.TeeReader(io.LimitReader(r, maxSize), &data), &data)
	if err == nil {
		return f, nil
	}
	offset := int64(-1)
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = e.Offset
	} else if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, err = e.Offset, fmt.Errorf("unexpected %s for %q", e.Value, strings.TrimPrefix(e.Field, "header."))
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		offset, err = int64(data.Len()), errors.New("the file ends too soon")
	}
	if offset >= 0 {
		line := 1 + bytes.Count(data.Bytes()[:min(int(offset), data.Len())], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: not a valid policy: %w", name, line, err)
	}
	return nil, fmt.Errorf("%s: %w", name, err)
}

// decode reads from r, which copies all that it yields to data.
func decode(r io.Reader, data *bytes.Buffer) (*File, error) {
	var raw struct {
		header
		Settings json.RawMessage `json:"settings"`
	}
	switch err := json.NewDecoder(r).Decode(&raw); {
	case err != nil:
		return nil, err
	case raw.Format != format:
		return nil, fmt.Errorf("not a policy: it lacks %q: %q", "format", format)
	case raw.Version < 1 || raw.Version > version:
		return nil, fmt.Errorf("the policy's format has version %d, but this Headway reads versions 1 to %d", raw.Version, version)
	case raw.Settings == nil:
		raw.Settings = version1
	}

	file := layout[Settings]{Hold: v1Hold}
	if err := cmp.Or(json.Unmarshal(version1, &file.Settings), json.NewDecoder(bytes.NewReader(data.Bytes())).Decode(&file)); err != nil {
		return nil, err
	}
	network, err := nn.FromLayers(file.Layers)
	if err != nil {
		return nil, err
	}
	p, err := New(file.Settings, file.Hold, network)
	if err != nil {
		return nil, err
	}
	const tolerance = 1e-3 // m/s²; processors differ in rounding
	if got := p.answer(file.Example.Input); !(math.Abs(got-file.Example.Request) <= tolerance) {
		return nil, fmt.Errorf("the policy is damaged: it answers its own example with %.4f m/s², not %.4f", got, file.Example.Request)
	}
	return &File{p, file.Updates, raw.Settings}, nil
}
