package td3

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"reflect"
	"slices"

	"github.com/headway/headway/nn"
)

// A stored checkpoint is its format's name and version on one line, a gob, and
// the CRC-32 of both. A gob may gain and lose fields within a version.
const formatLine = "td3 checkpoint 1\n"

// A checkpoint holds no replay buffer, only the actions that rebuild it, which
// are a twentieth of its size or so.
type checkpoint struct {
	Config                             []byte // as JSON, which tells a setting that is absent from one that is 0; nil in the first release
	Updates, ActorFrozenUntil, EmptyAt int
	Counts                             counts
	Vectors                            [][]float32 // the actor is the first
	AdamSteps                          []int
	Histories                          []history
	Digest                             uint32 // of the latest rows, to tell if the replay went the same way
}

// state lists the trainer's vectors and optimisers.
func (t *Trainer) state() (vectors [][]float32, adams []*nn.Adam) {
	for _, l := range []*learner{&t.actor.learner, &t.critics[0].learner, &t.critics[1].learner} {
		vectors = append(vectors, l.net.Params(), l.target.Params(), l.adam.Means, l.adam.Squares)
		adams = append(adams, l.adam)
	}
	return vectors, adams
}

// digest is a checksum of each ring's latest rows.
func (r *replay) digest() uint32 {
	sum := crc32.NewIEEE()
	for _, ring := range r.rings {
		for i := max(0, ring.head+1-min(ring.capacity, 64)); i <= ring.head; i++ {
			_ = binary.Write(sum, binary.LittleEndian, ring.row(i)) // a hash takes any write
		}
	}
	return sum.Sum32()
}

// Save writes a checkpoint, from which [Trainer.Load] continues exactly.
func (t *Trainer) Save(w io.Writer) error {
	if t.failure != nil {
		return t.failure
	}
	vectors, adams := t.state()
	settings := t.config
	settings.Threads = 0 // they change nothing that is learned
	config, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	c := checkpoint{
		Config: config, Updates: t.updates, ActorFrozenUntil: t.actorFrozenUntil, EmptyAt: t.emptyAt,
		Counts: t.tally.counts, Vectors: vectors, Digest: t.replay.digest(),
	}
	for _, adam := range adams {
		c.AdamSteps = append(c.AdamSteps, adam.Steps)
	}
	for _, ring := range t.replay.rings {
		c.Histories = append(c.Histories, ring.history)
	}
	sum := crc32.NewIEEE()
	both := io.MultiWriter(w, sum)
	if _, err := io.WriteString(both, formatLine); err != nil {
		return err
	}
	if err := gob.NewEncoder(both).Encode(c); err != nil {
		return err
	}
	_, err = w.Write(sum.Sum(nil))
	return err
}

// Load reads a checkpoint, to the end of r, into a new trainer of the same
// problem and settings; only Threads may differ. It rebuilds the replay buffer
// by running the environments. After an error, make another trainer.
//
// If they no longer repeat the checkpoint's episodes, as under another build or
// kind of processor, the result is not exact: the actor and the counts go on,
// the buffer refills, and the critics start again.
func (t *Trainer) Load(r io.Reader) (exact bool, err error) {
	c, err := readCheckpoint(r)
	if err != nil {
		return false, err
	}
	if !t.agrees(c) {
		return false, errors.New("the checkpoint was made with other settings")
	}
	if exact = t.rebuild(c); exact {
		vectors, adams := t.state()
		for i, v := range vectors {
			copy(v, c.Vectors[i])
		}
		for i, adam := range adams {
			adam.Steps = c.AdamSteps[i]
		}
		t.updates, t.actorFrozenUntil, t.emptyAt = c.Updates, c.ActorFrozenUntil, c.EmptyAt
	} else {
		for _, ring := range t.replay.rings {
			ring.rebuild(history{})
		}
		t.updates, t.emptyAt = c.Updates, c.Counts.EnvSteps
		t.adopt(c.Vectors[0])
	}
	t.tally.counts = c.Counts
	return exact, nil
}

// agrees says whether the checkpoint has the actor's size, and its value for
// each setting that both know of.
func (t *Trainer) agrees(c checkpoint) bool {
	stored := t.config
	stored.Hidden = slices.Clone(stored.Hidden)
	if c.Config != nil && json.Unmarshal(c.Config, &stored) != nil {
		return false
	}
	stored.Threads = t.config.Threads
	return reflect.DeepEqual(stored, t.config) && c.Updates <= t.config.Steps &&
		len(c.Vectors) > 0 && len(c.Vectors[0]) == len(t.actor.net.Params())
}

// rebuild replays the checkpoint's episodes, and says whether it has this build's state, and they went the same way.
func (t *Trainer) rebuild(c checkpoint) bool {
	vectors, adams := t.state()
	sameLength := func(a, b []float32) bool { return len(a) == len(b) }
	if !slices.EqualFunc(c.Vectors, vectors, sameLength) || len(c.AdamSteps) != len(adams) || len(c.Histories) != len(t.replay.rings) {
		return false
	}
	for i, ring := range t.replay.rings {
		ring.rebuild(c.Histories[i])
	}
	return t.replay.digest() == c.Digest
}

func readCheckpoint(r io.Reader) (c checkpoint, err error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return c, err
	}
	end := len(data) - crc32.Size
	if end < len(formatLine) || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return c, errors.New("the checkpoint is damaged: its checksum is wrong")
	}
	body, ok := bytes.CutPrefix(data[:end], []byte(formatLine))
	if !ok {
		return c, errors.New("the checkpoint is of another version of the format")
	}
	if err := gob.NewDecoder(bytes.NewReader(body)).Decode(&c); err != nil {
		return c, fmt.Errorf("the checkpoint is damaged: %w", err)
	}
	return c, nil
}
