package nn_test

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/headway/headway/nn"
)

// A network learns the distance between two numbers, by least squares.
func Example() {
	const batch = 64
	rng := rand.New(rand.NewPCG(1, 2))
	net := nn.New(rng, 2, 32, 1)
	pass, adam := net.NewPass(batch), nn.NewAdam(net.Params())
	x, dy := nn.NewMatrix(batch, 2), nn.NewMatrix(batch, 1)
	for range 1000 {
		for i := range batch {
			x.Row(i)[0], x.Row(i)[1] = rng.Float32(), rng.Float32()
		}
		y := pass.Forward(x)
		for i := range batch {
			want := math.Abs(float64(x.Row(i)[0] - x.Row(i)[1]))
			dy.Row(i)[0] = (y.Row(i)[0] - float32(want)) / batch
		}
		pass.Backward(dy)
		adam.Step(pass.Gradient(), 0.01)
	}
	fmt.Printf("%.1f\n", net.NewPredictor().Predict([]float32{0.2, 0.9})[0])
	// Output: 0.7
}
