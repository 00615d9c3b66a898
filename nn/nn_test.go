package nn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
)

var awkwardSizes = [][]int{{1, 1}, {3, 7}, {9, 2}, {5, 3, 4}, {14, 64, 64, 2}, {6, 17, 33, 5}, {2, 130, 1, 20, 1}}

func randomBatch(rng *rand.Rand, rows, cols int) Matrix {
	m := NewMatrix(rows, cols)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = float32(rng.NormFloat64())
		}
	}
	return m
}

// reference runs layers in float64, sharing no code with the package.
func reference(layers []Layer, input []float32) []float64 {
	var x []float64
	for _, v := range input {
		x = append(x, float64(v))
	}
	for depth, l := range layers {
		y := make([]float64, len(l.Bias))
		for i, row := range l.Weights {
			y[i] = float64(l.Bias[i])
			for j, w := range row {
				y[i] += float64(w) * x[j]
			}
			if depth < len(layers)-1 {
				y[i] = max(0, y[i])
			}
		}
		x = y
	}
	return x
}

func TestForwardMatchesReference(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, sizes := range awkwardSizes {
		net := New(rng, sizes...)
		pass, predictor, layers := net.NewPass(23), net.NewPredictor(), net.Layers()
		for _, rows := range []int{23, 1, 8} {
			x := randomBatch(rng, rows, net.Inputs())
			y := pass.Forward(x)
			require.Equal(t, rows, y.Rows)
			for i := range rows {
				require.InDeltaSlice(t, reference(layers, x.Row(i)), y.Row(i), 1e-5, "%v", sizes)
				require.Equal(t, y.Row(i), predictor.Predict(x.Row(i)), "%v", sizes)
			}
		}
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, sizes := range awkwardSizes {
		t.Run(fmt.Sprint(sizes), func(t *testing.T) {
			const rows = 7
			rng := rand.New(rand.NewPCG(2, 2))
			net := New(rng, sizes...)
			x, dy := randomBatch(rng, rows, net.Inputs()), randomBatch(rng, rows, net.Outputs())
			pass, layers := net.NewPass(rows+2), net.Layers()
			pass.Forward(x)
			pass.Backward(dy)

			// The loss is linear in the outputs, so its gradient there is dy.
			slope := func(v *float32) float64 {
				const step = 1.0 / (1 << 18) // exact in float32 beside these values
				defer func(old float32) { *v = old }(*v)
				return fd.Derivative(func(at float64) (loss float64) {
					*v = float32(at)
					for i := range rows {
						for j, y := range reference(layers, x.Row(i)) {
							loss += y * float64(dy.Row(i)[j])
						}
					}
					return loss
				}, math.Round(float64(*v)/step)*step, &fd.Settings{Formula: fd.Central, Step: step})
			}

			gradient := net.Clone()
			copy(gradient.Params(), pass.Gradient())
			for i, l := range gradient.Layers() {
				for out, row := range l.Weights {
					require.InDelta(t, slope(&layers[i].Bias[out]), l.Bias[out], 1e-4)
					for in := out % 3; in < len(row); in += 3 {
						require.InDelta(t, slope(&layers[i].Weights[out][in]), row[in], 1e-4)
					}
				}
			}
			for _, from := range []int{net.Inputs() - 1, 0} {
				dx := pass.InputGradient(from)
				for i := range rows {
					for j := from; j < net.Inputs(); j++ {
						require.InDelta(t, slope(&x.Row(i)[j]), dx.Row(i)[j], 1e-4)
					}
				}
			}
		})
	}
}

func TestBFloat16StaysCloseToFloat32(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	net, x := New(rng, 14, 128, 96, 1), randomBatch(rng, 64, 14)
	var gradients [2][]float64
	for i := range gradients {
		pass := net.NewPass(x.Rows)
		if i == 1 {
			pass.AllowBFloat16()
		}
		pass.Backward(pass.Forward(x))
		for _, g := range pass.Gradient() {
			gradients[i] = append(gradients[i], float64(g))
		}
	}
	assert.Less(t, floats.Distance(gradients[0], gradients[1], 2), 0.02*floats.Norm(gradients[0], 2))
}

func TestAdamMatchesItsDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	params := make([]float32, 32)
	adam := NewAdam(params)
	var want, m, v [32]float64
	for step := 1.0; step <= 200; step++ {
		gradient := randomBatch(rng, 1, len(params)).Row(0)
		adam.Step(gradient, 0.01)
		for i, g := range gradient {
			m[i] = 0.9*m[i] + 0.1*float64(g)
			v[i] = 0.999*v[i] + 0.001*float64(g*g)
			want[i] -= 0.01 * m[i] / (1 - math.Pow(0.9, step)) / (math.Sqrt(v[i]/(1-math.Pow(0.999, step))) + 1e-8)
		}
	}
	assert.InDeltaSlice(t, want[:], params, 1e-5)
}

// Training must leave the padding zero, or a saved network would differ from
// the one that was trained.
func TestLayersHoldAllOfATrainedNetwork(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for _, sizes := range awkwardSizes {
		net := New(rng, sizes...)
		pass, adam := net.NewPass(5), NewAdam(net.Params())
		for range 20 {
			pass.Backward(pass.Forward(randomBatch(rng, 5, net.Inputs())))
			adam.Step(pass.Gradient(), 0.01)
		}
		copied, err := FromLayers(net.Layers())
		require.NoError(t, err)
		assert.Equal(t, net.Params(), copied.Params())
	}
}

func TestFromLayersRefusesBadInput(t *testing.T) {
	type rows = [][]float32
	good := Layer{rows{{1, 2}}, []float32{0}}
	for want, layers := range map[string][]Layer{
		"the network has no weights":                       nil,
		"layer 1: no weights":                              {{rows{{}}, []float32{0}}},
		"layer 2: no weights":                              {good, {}},
		"layer 1: 0 biases for 1 rows of weights":          {{rows{{1}}, nil}},
		"layer 2: row 1 has 2 weights for 1 inputs":        {good, good},
		"layer 1: row 1 holds a number that is not finite": {{rows{{float32(math.Inf(1))}}, []float32{0}}},
		"layer 2: row 1 holds a number that is not finite": {good, {rows{{1}}, []float32{float32(math.NaN())}}},
	} {
		_, err := FromLayers(layers)
		assert.EqualError(t, err, want)
	}
}

func TestStepsDoNotAllocate(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	net := New(rng, 14, 64, 64, 2)
	pass, predictor, adam, average := net.NewPass(32), net.NewPredictor(), NewAdam(net.Params()), net.Clone()
	x := randomBatch(rng, 32, 14)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		pass.Backward(pass.Forward(x))
		pass.InputGradient(0)
		adam.Step(pass.Gradient(), 1e-3)
		average.Blend(net, 0.01)
		var input [14]float32
		predictor.Predict(input[:])
	}))
}

// BenchmarkPredict times a policy's network on one input, and on a few at once.
func BenchmarkPredict(b *testing.B) {
	const rows, samples = 6, 6000 // too many for the processor to learn their branches
	rng := rand.New(rand.NewPCG(6, 6))
	net, x := New(rng, 32, 64, 64, 1), randomBatch(rng, samples, 32)
	b.Run("one", func(b *testing.B) {
		predictor := net.NewPredictor()
		for i := 0; b.Loop(); i = (i + 1) % samples {
			predictor.Predict(x.Row(i))
		}
	})
	b.Run("six", func(b *testing.B) {
		pass := net.NewPass(rows)
		for i := 0; b.Loop(); i = (i + rows) % samples {
			pass.Forward(x.Slice(i, i+rows))
		}
	})
}

func BenchmarkTrainingStep(b *testing.B) {
	for _, width := range []int{64, 256} {
		b.Run(fmt.Sprint(width), func(b *testing.B) {
			const rows, inputs = 256, 15
			rng := rand.New(rand.NewPCG(7, 7))
			net := New(rng, inputs, width, width, 1)
			pass, adam := net.NewPass(rows), NewAdam(net.Params())
			x, dy := randomBatch(rng, rows, inputs), randomBatch(rng, rows, 1)
			for b.Loop() {
				pass.Forward(x)
				pass.Backward(dy)
				adam.Step(pass.Gradient(), 1e-6)
			}
			flop := 2 * rows * width * (2*inputs + 3*width + 3)
			b.ReportMetric(float64(flop*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}
