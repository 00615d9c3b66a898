// Package serve offers the training environment to other programs.
package serve

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/headway/headway/agent/external"
	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/td3"
)

const serveProtocol = 1

// A greeting is the first line that [Serve] writes.
type greeting struct {
	Protocol        int     `json:"protocol"`
	ObservationSize int     `json:"observation_size"`
	Step            float64 `json:"step_s"`
}

// An order is a line that it reads. It has one of Reset, Action and Accel.
type order struct {
	Reset bool    `json:"reset"`
	Seed  *uint64 `json:"seed"`
	// Action runs from −1 to 1 across [train.Environment.Choice].
	Action *float64 `json:"action"`
	Accel  *float64 `json:"accel_mps2"`
}

// An outcome is its answer, in Gymnasium's terms.
type outcome struct {
	Observation []float32          `json:"observation"`
	Reward      float64            `json:"reward"`
	Terminated  bool               `json:"terminated"`
	Truncated   bool               `json:"truncated"`
	Info        external.Situation `json:"info"`
}

// Serve lets another program reset and step the environment, with one line of JSON
// each way, until r ends. Its episodes are those that training with the seed would
// meet. docs/studies.md has the protocol; a line that breaks it is an error.
func Serve(e *train.Environment, r io.Reader, w io.Writer, seed uint64) error {
	out := json.NewEncoder(w)
	if err := out.Encode(greeting{serveProtocol, len(e.Features()), e.Config().Vehicle.Step}); err != nil {
		return err
	}
	s := server{Environment: e, seed: seed}
	lines, number := bufio.NewScanner(r), 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		answer, err := s.obey(line)
		if err != nil {
			return fmt.Errorf("line %d of the input: %w", number, err)
		}
		if err := out.Encode(answer); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("line %d of the input: %w", number, err)
	}
	return nil
}

type server struct {
	*train.Environment
	seed, episodes uint64
	running        bool
}

func (s *server) obey(line []byte) (outcome, error) {
	o, ok := parseOrder(line)
	if !ok {
		return outcome{}, fmt.Errorf(`%#.200q is none of {"reset":true}, {"reset":true,"seed":7}, {"action":0.5} and {"accel_mps2":-0.2}`, line)
	}
	reward, end := 0.0, td3.Running
	switch choice := s.Choice(); {
	case o.Reset:
		if o.Seed != nil {
			s.seed, s.episodes = *o.Seed, 0
		}
		s.Reset(train.TrainingEpisode(s.seed, s.episodes))
		s.episodes++
	case !s.running:
		return outcome{}, errors.New(`no episode is running; send {"reset":true} first`)
	case o.Accel != nil:
		reward, end = s.Step(*o.Accel)
	default:
		share := (min(max(*o.Action, -1), 1) + 1) / 2
		reward, end = s.Step(choice.Low + share*(choice.High-choice.Low))
	}
	s.running = end == td3.Running

	obs := *s.Observation()
	obs.Interval = s.Choice()
	return outcome{s.Features(), reward, end == td3.Terminal, end == td3.TimeLimit, external.Describe(obs, o.Reset)}, nil
}

func parseOrder(line []byte) (o order, ok bool) {
	in := json.NewDecoder(bytes.NewReader(line))
	in.DisallowUnknownFields()
	if in.Decode(&o) != nil || in.InputOffset() < int64(len(line)) {
		return o, false
	}
	if o.Reset {
		return o, o.Action == nil && o.Accel == nil
	}
	return o, o.Seed == nil && (o.Action == nil) != (o.Accel == nil)
}
