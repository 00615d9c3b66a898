package nn_test

import (
	"bytes"
	"fmt"
	"log"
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

// A model goes to a file and back, here for another size of batch.
func ExampleLoadModel() {
	model := nn.NewModel(rand.New(rand.NewPCG(1, 2)), 32, nn.Shape{Height: 8, Width: 8, Channels: 16},
		nn.Residual{nn.Conv{Filters: 16, Size: 3}, nn.Conv{Filters: 16, Size: 3, Linear: true}}, nn.ReLU{}, nn.Dense{2})
	var file bytes.Buffer
	if err := model.Save(&file); err != nil {
		log.Fatal(err)
	}
	loaded, err := nn.LoadModel(&file, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", loaded.Dims())
	// Output: {Rows:1 In:1024 G:0 Out:2}
}
