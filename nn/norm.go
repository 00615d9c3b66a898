package nn

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Norm is layer normalisation (Ba, Kiros and Hinton, 2016). It gives each
// pixel's channels, or a whole vector, a mean of 0 and a variance of 1, and
// then a learned gain and bias for each channel.
type Norm struct{}

const normEpsilon = 1e-5 // added to the variance

type normStage struct {
	in            Shape
	layer, dLayer *dense
	scales        []float32 // 1/σ, for each pixel of each sample
	unit          Matrix    // (x − mean)/σ
	y, dx         Matrix
}

func (Norm) plan(b *builder, in Shape) (Shape, func() stage) {
	i := b.want(unitGains, 1, in.Channels)
	return in, func() stage {
		gradient, layers := layOut(b.networks[i].sizes)
		b.gradients[i] = func() []float32 { return gradient }
		return &normStage{
			in: in, layer: &b.networks[i].layers[0], dLayer: &layers[0], scales: make([]float32, b.dims.Rows*in.pixels()),
			unit: b.matrix(in), y: b.matrix(in), dx: b.matrix(in),
		}
	}
}

func unitGains(_ *rand.Rand, sizes ...int) *Network {
	n := newNetwork(sizes)
	copy(n.layers[0].weights.Data, slices.Repeat([]float32{1}, n.Outputs()))
	return n
}

// pixel returns the channels of the batch's pixel k.
func (s *normStage) pixel(m Matrix, k int) []float32 {
	return m.Row(k / s.in.pixels())[k%s.in.pixels()*s.in.Channels:][:s.in.Channels]
}

func (s *normStage) forward(input, _ Matrix) Matrix {
	gain, bias, n := s.layer.weights.Row(0), s.layer.bias, float32(s.in.Channels)
	for k := range input.Rows * s.in.pixels() {
		x, unit, y := s.pixel(input, k), s.pixel(s.unit, k), s.pixel(s.y, k)
		var mean, variance float32
		for _, v := range x {
			mean += v
		}
		mean /= n
		for _, v := range x {
			variance += (v - mean) * (v - mean)
		}
		scale := float32(1 / math.Sqrt(float64(variance/n+normEpsilon)))
		for j, v := range x {
			unit[j] = (v - mean) * scale
			y[j] = gain[j]*unit[j] + bias[j]
		}
		s.scales[k] = scale
	}
	return s.y.Slice(0, input.Rows)
}

// backward computes dx = (d − mean(d) − unit·mean(d·unit))/σ, with d = gain·dy.
func (s *normStage) backward(dOutput Matrix, _ bool) Matrix {
	gain, dGain, dBias, n := s.layer.weights.Row(0), s.dLayer.weights.Row(0), s.dLayer.bias, float32(s.in.Channels)
	clear(dGain)
	clear(dBias)
	for k, scale := range s.scales[:dOutput.Rows*s.in.pixels()] {
		dy, unit, dx := s.pixel(dOutput, k), s.pixel(s.unit, k), s.pixel(s.dx, k)
		var mean, along float32
		for j, d := range dy {
			dGain[j] += d * unit[j]
			dBias[j] += d
			mean += gain[j] * d
			along += gain[j] * d * unit[j]
		}
		mean, along = mean/n, along/n
		for j, d := range dy {
			dx[j] = (gain[j]*d - mean - unit[j]*along) * scale
		}
	}
	return s.dx.Slice(0, dOutput.Rows)
}
