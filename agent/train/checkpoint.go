package train

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"time"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/nn"
)

// A stored checkpoint is this line, the length and CRC-32 of a gob of
// [trainerState], that gob, and then td3's checkpoint, which has its own checksum.
const checkpointLine = "headway checkpoint 1\n"

type checkpointFrame struct{ Length, Sum uint32 }

type trainerState struct {
	Settings    agent.Config
	Curve       []Point
	Best        []nn.Layer
	BestUpdates int
}

// Save writes a checkpoint, from which [LoadTrainer] continues exactly. Call it
// after a stage that ended without error.
func (t *Trainer) Save(w io.Writer) error {
	var state bytes.Buffer
	if err := gob.NewEncoder(&state).Encode(trainerState{t.cfg, t.curve, t.best.Layers(), t.best.Updates}); err != nil {
		return err
	}
	head, err := binary.Append([]byte(checkpointLine), binary.BigEndian, checkpointFrame{uint32(state.Len()), crc32.ChecksumIEEE(state.Bytes())})
	if err != nil {
		return err
	}
	if _, err := w.Write(append(head, state.Bytes()...)); err != nil {
		return err
	}
	return t.learner.Save(w)
}

// LoadTrainer returns the trainer that wrote a checkpoint. The settings must be
// those that it had, but for the threads.
func LoadTrainer(cfg agent.Config, r io.Reader) (*Trainer, error) {
	state, err := readTrainerState(r)
	if err != nil {
		return nil, err
	}
	if err := state.Settings.Matches(cfg); err != nil {
		return nil, fmt.Errorf("the checkpoint %w", err)
	}
	t, err := NewTrainer(cfg)
	if err != nil {
		return nil, err
	}
	best, err := nn.FromLayers(state.Best)
	if err = cmp.Or(err, t.learner.Load(r)); err != nil {
		return nil, err
	}
	t.curve = state.Curve
	t.best = agent.NewPolicy(cfg, state.BestUpdates, best)
	t.latest = agent.NewPolicy(cfg, t.learner.Stats().Updates, t.learner.Actor())
	return t, nil
}

func readTrainerState(r io.Reader) (state trainerState, err error) {
	var head struct {
		Line [len(checkpointLine)]byte
		checkpointFrame
	}
	if err := binary.Read(r, binary.BigEndian, &head); err != nil || string(head.Line[:]) != checkpointLine {
		return state, errors.New("the checkpoint is damaged, or from another version of Headway")
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(head.Length)))
	if err != nil {
		return state, err
	}
	if crc32.ChecksumIEEE(data) != head.Sum {
		return state, errors.New("the checkpoint is damaged: its checksum is wrong")
	}
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&state)
	return state, err
}

// Charge counts time that the caller has spent between two stages, such as on a
// checkpoint, as part of the next one's learning.
func (t *Trainer) Charge(d time.Duration) { t.charged += d }
