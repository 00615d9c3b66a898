package td3

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/headway/headway/nn"
)

// A stored checkpoint is its format's name and version on one line, a gob, and
// the CRC-32 of both.
const formatLine = "td3 checkpoint 1\n"

// A checkpoint holds no replay buffer, only the actions that rebuild it, which
// are a twentieth of its size or so.
type checkpoint struct {
	Settings  string
	Updates   int
	Counts    counts
	Vectors   [][]float32
	AdamSteps []int
	Histories []history
	Digest    uint32 // of the latest rows, to tell if the replay went the same way
}

// describe spells out all that the course of training depends on.
func describe(p Problem, c Config) string {
	c.Threads = 0
	return fmt.Sprintf("%d %d %d %v %+v", p.Observation, p.Constraint, p.Action, p.ActionCost, c)
}

// state lists the trainer's vectors and optimisers.
func (t *Trainer) state() (vectors [][]float32, adams []*nn.Adam) {
	vectors = [][]float32{t.average.Params()}
	for _, l := range []*learner{&t.actor.learner, &t.critics[0].learner, &t.critics[1].learner} {
		vectors = append(vectors, l.net.Params(), l.target.Params(), l.adam.Means, l.adam.Squares)
		adams = append(adams, l.adam)
	}
	return vectors, adams
}

// digest is a checksum of each lane's latest rows.
func (r *replay) digest() uint32 {
	sum := crc32.NewIEEE()
	for _, l := range r.lanes {
		for i := max(0, l.head+1-min(l.capacity, 64)); i <= l.head; i++ {
			_ = binary.Write(sum, binary.LittleEndian, l.row(i)) // a hash takes any write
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
	c := checkpoint{Settings: t.settings, Updates: t.updates, Counts: t.tally.counts, Vectors: vectors, Digest: t.replay.digest()}
	for _, adam := range adams {
		c.AdamSteps = append(c.AdamSteps, adam.Steps)
	}
	for _, l := range t.replay.lanes {
		c.Histories = append(c.Histories, l.history)
	}
	sum := crc32.NewIEEE()
	both := io.MultiWriter(w, sum)
	if _, err := io.WriteString(both, formatLine); err != nil {
		return err
	}
	if err := gob.NewEncoder(both).Encode(c); err != nil {
		return err
	}
	_, err := w.Write(sum.Sum(nil))
	return err
}

// Load reads a checkpoint, to the end of r, into a new trainer of the same
// problem and settings; only Threads may differ. It rebuilds the replay buffer
// by running the environments. After an error, make another trainer.
func (t *Trainer) Load(r io.Reader) error {
	c, err := readCheckpoint(r)
	if err != nil {
		return err
	}
	vectors, adams := t.state()
	sameLength := func(a, b []float32) bool { return len(a) == len(b) }
	if c.Settings != t.settings || !slices.EqualFunc(c.Vectors, vectors, sameLength) ||
		len(c.AdamSteps) != len(adams) || len(c.Histories) != len(t.replay.lanes) {
		return errors.New("the checkpoint was made with other settings")
	}
	t.updates, t.tally.counts = c.Updates, c.Counts
	for i, v := range vectors {
		copy(v, c.Vectors[i])
	}
	for i, adam := range adams {
		adam.Steps = c.AdamSteps[i]
	}
	for i, l := range t.replay.lanes {
		l.rebuild(c.Histories[i])
	}
	if t.replay.digest() != c.Digest {
		t.failure = errors.New("the environment does not repeat the checkpoint's episodes: its settings, the program or the kind of processor changed")
	}
	return t.failure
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
