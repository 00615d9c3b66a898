package agent

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/td3"
)

const serveProtocol = 1

// A greeting is the first line that [Environment.Serve] writes.
type greeting struct {
	Protocol        int     `json:"protocol"`
	ObservationSize int     `json:"observation_size"`
	Step            float64 `json:"step_s"`
}

// An order is a line that it reads. It has one of Reset, Action and Accel.
type order struct {
	Reset bool    `json:"reset"`
	Seed  *uint64 `json:"seed"`
	// Action runs from −1 to 1 across [Environment.Choice].
	Action *float64 `json:"action"`
	Accel  *float64 `json:"accel_mps2"`
}

// An outcome is its answer, in Gymnasium's terms.
type outcome struct {
	Observation []float32 `json:"observation"`
	Reward      float64   `json:"reward"`
	Terminated  bool      `json:"terminated"`
	Truncated   bool      `json:"truncated"`
	Info        situation `json:"info"`
}

// Serve lets another program reset and step the environment, with one line of JSON
// each way, until r ends. Its episodes are those that training with the seed would
// meet. docs/studies.md has the protocol; a line that breaks it is an error.
func (e *Environment) Serve(r io.Reader, w io.Writer, seed uint64) error {
	out := json.NewEncoder(w)
	if err := out.Encode(greeting{serveProtocol, len(e.Features()), e.cfg.Vehicle.Step}); err != nil {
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
	*Environment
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
		s.Reset(sim.EpisodeSeed(sim.EpisodeSeed(s.seed, trainingSeries), s.episodes))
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

	obs := *s.episode.Observation()
	obs.Interval = s.Choice()
	return outcome{s.Features(), reward, end == td3.Terminal, end == td3.TimeLimit, describe(obs, o.Reset)}, nil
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
