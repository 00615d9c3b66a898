package agent

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/headway/headway/nn"
)

// A stored checkpoint is this line, the length and CRC-32 of a gob of
// [trainerState], that gob, and then td3's checkpoint, which has its own checksum.
const checkpointLine = "headway checkpoint 1\n"

type checkpointFrame struct{ Length, Sum uint32 }

type trainerState struct {
	Settings    Config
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
func LoadTrainer(cfg Config, r io.Reader) (*Trainer, error) {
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
	t.best = &Policy{Config: cfg, Updates: state.BestUpdates, net: best}
	t.latest = &Policy{Config: cfg, Updates: t.learner.Stats().Updates, net: t.learner.Actor()}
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

// Matches returns nil if both settings lead to the same policy. If not, its error
// names the first difference, and reads on from whatever was made with c.
func (c Config) Matches(other Config) error {
	c.Training.Threads = other.Training.Threads
	ours, err := yaml.Dump(c)
	if err != nil {
		return err
	}
	theirs, err := yaml.Dump(other)
	if err != nil {
		return err
	}
	rest := string(theirs)
	for was := range strings.SplitSeq(string(ours), "\n") {
		var now string
		if now, rest, _ = strings.Cut(rest, "\n"); was != now {
			return fmt.Errorf("was made with %q, not %q", strings.TrimSpace(was), strings.TrimSpace(now))
		}
	}
	return nil
}

// Charge counts time that the caller has spent between two stages, such as on a
// checkpoint, as part of the next one's learning.
func (t *Trainer) Charge(d time.Duration) { t.charged += d }
