package serve

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/headway/headway/agent/train"
)

// An order is a line that [Lines] reads. It has one of Reset, Action and Accel.
type order struct {
	Reset bool    `json:"reset"`
	Seed  *uint64 `json:"seed"`
	// Action runs from −1 to 1 across [train.Environment.Choice].
	Action *float64 `json:"action"`
	Accel  *float64 `json:"accel_mps2"`
}

// Lines lets another program reset and step the environment, with one line of JSON
// each way, until r ends. Its episodes are those that training with the seed would
// meet. A line that breaks the protocol is an error.
func Lines(e *train.Environment, r io.Reader, w io.Writer, seed uint64) error {
	if err := json.NewEncoder(w).Encode(greet(e)); err != nil {
		return err
	}
	s := session{env: e, seed: seed}
	var answer []byte
	lines, number := bufio.NewScanner(r), 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		if err := s.obeyLine(line); err != nil {
			return fmt.Errorf("line %d of the input: %w", number, err)
		}
		answer = s.outcome.AppendLine(answer[:0])
		if _, err := w.Write(answer); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("line %d of the input: %w", number, err)
	}
	return nil
}

func (s *session) obeyLine(line []byte) error {
	switch o, ok := parseOrder(line); {
	case !ok:
		return fmt.Errorf(`%#.200q is none of {"reset":true}, {"reset":true,"seed":7}, {"action":0.5} and {"accel_mps2":-0.2}`, line)
	case o.Seed != nil:
		s.reseed(*o.Seed)
	case o.Reset:
		s.reset()
	case !s.running:
		return errors.New(`no episode is running; send {"reset":true} first`)
	case o.Accel != nil:
		s.step(*o.Accel)
	default:
		s.act(*o.Action)
	}
	return nil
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
