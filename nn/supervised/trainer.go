package supervised

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/nn/guard"
)

// ErrDiverged reports a loss or a weight that is not finite.
var ErrDiverged = errors.New("supervised: training diverged; check the data, or lower the learning rate")

// Config describes what a [Trainer] minimises.
type Config struct {
	Guard guard.Guard // nil leaves the output free
	Loss  Loss        // nil means MSE
	Decay float64     // weight of half the sum of squared parameters
	// Pull weights half the squared distance from a proposal to the output, for
	// guards that correct a proposal. At a vertex the loss has no gradient, and
	// this brings the proposal back to the set. In a Product it acts on each such part.
	Pull float64
}

// A Trainer fits a model with Adam, in batches of the model's rows.
type Trainer struct {
	config    Config
	model     *nn.Model
	adams     []*nn.Adam
	order     []int
	proposals []proposal // those that Pull acts on

	batch        []Example
	x, g, dRaw   nn.Matrix
	z, dz, y, dy []float64
}

// New returns a trainer, or an error if the model's output does not fit the guard.
func New(model *nn.Model, c Config) (*Trainer, error) {
	d := model.Dims()
	outputs := d.Out
	if c.Guard != nil {
		if in := c.Guard.Dims().In; in != d.Out {
			return nil, fmt.Errorf("supervised: the model has %d outputs, but the guard takes %d", d.Out, in)
		}
		outputs = c.Guard.Dims().Out
	}
	t := &Trainer{
		config: c, model: model, batch: make([]Example, d.Rows),
		x: nn.NewMatrix(d.Rows, d.In), g: nn.NewMatrix(d.Rows, d.G), dRaw: nn.NewMatrix(d.Rows, d.Out),
		z: make([]float64, d.Out), dz: make([]float64, d.Out), y: make([]float64, outputs), dy: make([]float64, outputs),
	}
	if c.Pull != 0 && c.Guard != nil {
		if t.proposals = findProposals(c.Guard, 0, 0); len(t.proposals) == 0 {
			return nil, errors.New("supervised: Pull needs a guard that corrects a proposal")
		}
	}
	for _, net := range model.Networks() {
		t.adams = append(t.adams, nn.NewAdam(net.Params()))
	}
	return t, nil
}

// Fit trains for some epochs, at the learning rates of [Anneal].
func (t *Trainer) Fit(data Data, rng *rand.Rand, epochs int, rate float64) error {
	for epoch := range epochs {
		if _, err := t.Epoch(data, rng, Anneal(rate, epoch, epochs)); err != nil {
			return fmt.Errorf("epoch %d: %w", epoch+1, err)
		}
	}
	return nil
}

// Anneal is a learning rate that falls from rate towards 0 along half a cosine.
func Anneal(rate float64, epoch, epochs int) float64 {
	return rate * (1 + math.Cos(math.Pi*float64(epoch)/float64(epochs))) / 2
}

// Epoch trains on every example once, in random order, and returns the mean loss.
func (t *Trainer) Epoch(data Data, rng *rand.Rand, rate float64) (float64, error) {
	order := t.indices(data)
	if len(order) == 0 {
		return 0, errors.New("supervised: no examples")
	}
	rng.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	total := 0.0
	for batch := range slices.Chunk(order, len(t.batch)) {
		err := t.forward(data, rng, batch, func(row int) error {
			loss, err := t.loss(t.batch[row])
			if err != nil {
				return err
			}
			total += loss
			t.throughGuard(t.batch[row].S)
			for j, d := range t.dz {
				t.dRaw.Row(row)[j] = float32(d / float64(len(batch)))
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
		t.model.Backward(t.dRaw.Slice(0, len(batch)))
		t.step(rate)
	}
	// A guard hides a broken network from the loss, so look at the weights too.
	broken := func(net *nn.Network) bool { return !net.Finite() }
	if !finite.Is(total) || slices.ContainsFunc(t.model.Networks(), broken) {
		return 0, ErrDiverged
	}
	return total / float64(len(order)), nil
}

// Predict calls visit with each example's output, in order. The slices last for
// that call only.
func (t *Trainer) Predict(data Data, rng *rand.Rand, visit func(y []float64, e Example)) error {
	for batch := range slices.Chunk(t.indices(data), len(t.batch)) {
		if err := t.forward(data, rng, batch, func(row int) error { visit(t.y, t.batch[row]); return nil }); err != nil {
			return err
		}
	}
	return nil
}

func (t *Trainer) indices(data Data) []int {
	t.order = t.order[:0]
	for i := range data.Len() {
		t.order = append(t.order, i)
	}
	return t.order
}

// forward runs a batch, and calls visit for each row with z and y set.
func (t *Trainer) forward(data Data, rng *rand.Rand, batch []int, visit func(row int) error) error {
	for row, i := range batch {
		if err := t.load(row, data.Draw(i, rng)); err != nil {
			return fmt.Errorf("example %d: %w", i, err)
		}
	}
	raw := t.model.Forward(t.x.Slice(0, len(batch)), t.g.Slice(0, len(batch)))
	for row, i := range batch {
		for j, z := range raw.Row(row) {
			t.z[j] = float64(z)
		}
		var err error
		if t.config.Guard == nil {
			copy(t.y, t.z)
		} else {
			err = t.config.Guard.Forward(t.y, t.z, t.batch[row].S)
		}
		if err == nil {
			err = visit(row)
		}
		if err != nil {
			return fmt.Errorf("example %d: %w", i, err)
		}
	}
	return nil
}

// load copies an example into a row of the batch.
func (t *Trainer) load(row int, e Example) error {
	switch g := t.config.Guard; {
	case len(e.X) != t.x.Cols:
		return fmt.Errorf("its X has %d values, but the model takes %d", len(e.X), t.x.Cols)
	case t.g.Cols > 0 && len(e.G) != t.g.Cols:
		return fmt.Errorf("its G has %d values, but the model joins %d", len(e.G), t.g.Cols)
	case g != nil && len(e.S) != g.Dims().Param:
		return fmt.Errorf("its S has %d values, but the guard takes %d", len(e.S), g.Dims().Param)
	}
	kept := &t.batch[row]
	kept.X, kept.G = t.x.Row(row), t.g.Row(row)
	copy(kept.X, e.X)
	copy(kept.G, e.G)
	kept.S, kept.Target = append(kept.S[:0], e.S...), append(kept.Target[:0], e.Target...)
	return nil
}

// loss scores y, and sets dy.
func (t *Trainer) loss(e Example) (float64, error) {
	switch {
	case t.config.Loss != nil:
		return t.config.Loss(t.dy, t.y, e), nil
	case len(e.Target) != len(t.y):
		return 0, fmt.Errorf("its Target has %d values, but the output has %d", len(e.Target), len(t.y))
	}
	return MSE(t.dy, t.y, e), nil
}

// throughGuard sets dz from dy.
func (t *Trainer) throughGuard(s []float64) {
	if t.config.Guard == nil {
		copy(t.dz, t.dy)
		return
	}
	t.config.Guard.Backward(t.dz, t.dy, t.z, s)
	for _, p := range t.proposals {
		t.dz[p.raw] += t.config.Pull * (t.z[p.raw] - t.y[p.output])
	}
}

func (t *Trainer) step(rate float64) {
	for i, net := range t.model.Networks() {
		gradient := t.model.Gradient(i)
		if decay := float32(t.config.Decay); decay != 0 {
			for j, p := range net.Params() {
				gradient[j] += decay * p
			}
		}
		t.adams[i].Step(gradient, rate)
	}
}
