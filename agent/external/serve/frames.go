package serve

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/headway/headway/agent/external/internal/message"
	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/internal/fanout"
)

// MaxEnvironments is the most that [Frames] should be asked to serve.
const MaxEnvironments = 1 << 16

// An order in a frame is a uint64, which is one of these, and then its argument.
const (
	orderWait  = iota // repeats the last outcome
	orderReset        // takes a uint64 seed
	orderAct          // takes a float64 action

	orderSize = 16 // bytes
)

// share is how many environments a thread steps in a row. Fewer would not repay waking it.
const share = 64

var little = binary.LittleEndian

// Frames lets another program reset and step n environments like e, until r ends.
// It reads one order for each, and writes one outcome for each: as float64 the
// reward, terminated, truncated and the numbers that the greeting names, then as float32 the
// observation. All is little-endian. An order that breaks the protocol is an error.
func Frames(e *train.Environment, n int, r io.Reader, w io.Writer) error {
	sessions := make([]session, n)
	for i := range sessions {
		env, err := e.Another()
		if err != nil {
			return err
		}
		sessions[i] = session{env: env, outcome: message.Outcome{Observation: env.Features()}}
	}
	hello := greet(e)
	for _, signal := range message.Signals {
		hello.Info = append(hello.Info, signal.Name)
	}
	if err := json.NewEncoder(w).Encode(hello); err != nil {
		return err
	}

	outcomeSize := len(sessions[0].appendOutcome(nil))
	orders, outcomes := make([]byte, n*orderSize), make([]byte, n*outcomeSize)
	faults := make([]error, (n+share-1)/share)
	obey := func(part int) {
		for i := part * share; i < min(n, (part+1)*share); i++ {
			s, order := &sessions[i], orders[i*orderSize:]
			if err := s.obey(little.Uint64(order), little.Uint64(order[8:])); err != nil {
				faults[part] = fmt.Errorf("environment %d: %w", i, err)
				return
			}
			s.appendOutcome(outcomes[i*outcomeSize:][:0])
		}
	}
	for frame := 1; ; frame++ {
		if _, err := io.ReadFull(r, orders); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("frame %d of the input: %w", frame, err)
		}
		fanout.Each(len(faults), obey)
		if err := cmp.Or(faults...); err != nil {
			return fmt.Errorf("frame %d of the input, %w", frame, err)
		}
		if _, err := w.Write(outcomes); err != nil {
			return err
		}
	}
}

func (s *session) obey(order, argument uint64) error {
	switch action := math.Float64frombits(argument); {
	case order == orderWait:
	case order == orderReset:
		s.reseed(argument)
	case order != orderAct:
		return fmt.Errorf("order %d is none of 0 (wait), 1 (reset) and 2 (act)", order)
	case !s.running:
		return errors.New("no episode is running; reset it first")
	case math.IsNaN(action):
		return errors.New("the action is NaN")
	default:
		s.act(action)
	}
	return nil
}

func (s *session) appendOutcome(b []byte) []byte {
	b = little.AppendUint64(b, math.Float64bits(s.outcome.Reward))
	for _, ended := range [...]bool{s.outcome.Terminated, s.outcome.Truncated} {
		v := 0.0
		if ended {
			v = 1
		}
		b = little.AppendUint64(b, math.Float64bits(v))
	}
	for _, signal := range message.Signals {
		b = little.AppendUint64(b, math.Float64bits(signal.Value(&s.outcome.Info)))
	}
	for _, feature := range s.outcome.Observation {
		b = little.AppendUint32(b, math.Float32bits(feature))
	}
	return b
}
