package train

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"time"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/nn"
)

// A stored checkpoint is this line, the length and CRC-32 of a gob of
// [trainerState], that gob, and until refinement td3's checkpoint, which has its own checksum.
const checkpointLine = "headway checkpoint 1\n"

type checkpointFrame struct{ Length, Sum uint32 }

type trainerState struct {
	Config         []byte // as JSON, so that a setting may come or go; nil in the first release
	Curve          []Point
	Best           []nn.Layer
	BestUpdates    int
	BestValidation *validation
	// In refinement these take the place of td3's checkpoint.
	Refiner *refinerState
	Refined []nn.Layer
}

// Save writes a checkpoint, from which [LoadTrainer] continues exactly. Call it
// after a stage that ended without error.
func (t *Trainer) Save(w io.Writer) error {
	settings := t.cfg
	settings.Training.Threads = 0 // they change nothing that is learned
	config, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	stored := trainerState{Config: config, Curve: t.curve, Best: t.best.Layers(), BestUpdates: t.best.Updates, BestValidation: t.bestValidation}
	if t.refiner != nil {
		stored.Refiner, stored.Refined = &t.refiner.refinerState, t.refiner.net.Layers()
	}
	var state bytes.Buffer
	if err := gob.NewEncoder(&state).Encode(stored); err != nil {
		return err
	}
	head, err := binary.Append([]byte(checkpointLine), binary.BigEndian, checkpointFrame{uint32(state.Len()), crc32.ChecksumIEEE(state.Bytes())})
	if err != nil {
		return err
	}
	if _, err := w.Write(append(head, state.Bytes()...)); err != nil || t.refiner != nil {
		return err
	}
	return t.learner.Save(w)
}

// LoadTrainer returns the trainer that wrote a checkpoint. The settings must be
// those that it had, but for the threads. Another build of Headway may not repeat
// its episodes, and then goes on from its actor as [td3.Trainer.Load] describes.
func LoadTrainer(cfg agent.Config, r io.Reader) (*Trainer, error) {
	state, err := readTrainerState(r)
	if err != nil {
		return nil, err
	}
	if err := state.matches(cfg); err != nil {
		return nil, err
	}
	traffic, err := newTrafficMix(cfg)
	if err != nil {
		return nil, err
	}
	t := &Trainer{cfg: cfg, traffic: traffic, curve: state.Curve, bestValidation: state.BestValidation}
	if t.best, err = t.restore(state.Best, state.BestUpdates); err != nil {
		return nil, err
	}
	if state.Refiner != nil {
		t.latest, err = t.restore(state.Refined, cfg.Training.Steps+state.Refiner.Updates)
		if err != nil {
			return nil, err
		}
		t.refiner = newRefiner(cfg, traffic, t.latest.Network().Clone())
		t.refiner.refinerState = *state.Refiner
		return t, nil
	}

	if t.learner, err = newLearner(cfg, traffic); err != nil {
		return nil, err
	}
	exact, err := t.learner.Load(r)
	if err != nil {
		return nil, err
	}
	if !exact {
		t.bestValidation = nil
	}
	t.latest = agent.NewPolicy(cfg, t.learner.Stats().Updates, t.learner.Actor())
	return t, nil
}

func (t *Trainer) restore(layers []nn.Layer, updates int) (*agent.Policy, error) {
	net, err := nn.FromLayers(layers)
	if err != nil {
		return nil, err
	}
	if net.Inputs() != t.cfg.Features.Len() || net.Outputs() != t.cfg.Policy().Outputs() {
		return nil, errors.New("the checkpoint was made with other features, or another guard")
	}
	return agent.NewPolicy(t.cfg, updates, net), nil
}

// matches compares the settings that the checkpoint and this build both know.
func (s *trainerState) matches(cfg agent.Config) error {
	if s.Config == nil {
		return nil
	}
	stored := cfg
	stored.Training.Hidden, stored.Recordings.Files = nil, nil // or decoding would write to the caller's
	if err := json.Unmarshal(s.Config, &stored); err != nil {
		return fmt.Errorf("the checkpoint is damaged: %w", err)
	}
	if err := stored.Matches(cfg); err != nil {
		return fmt.Errorf("the checkpoint %w", err)
	}
	return nil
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
