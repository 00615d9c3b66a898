package supervised_test

import (
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/headway/headway/nn"
	"github.com/headway/headway/nn/guard"
	"github.com/headway/headway/nn/supervised"
)

// squares labels x with x², and draws an interval around the label each time.
type squares struct{}

func (squares) Len() int { return 256 }

func (squares) Draw(i int, rng *rand.Rand) supervised.Example {
	x := float64(i)/128 - 1
	low, high := x*x-0.1-rng.Float64(), x*x+0.1+rng.Float64()
	return supervised.Example{
		X: []float32{float32(x)}, G: []float32{float32(low), float32(high)},
		S: []float64{low, high}, Target: []float64{x * x},
	}
}

func Example() {
	rng := rand.New(rand.NewPCG(1, 0))
	model := nn.NewModel(rng, 32, nn.Vector(1), nn.Dense{32}, nn.ReLU{}, nn.Join{Len: 2}, nn.Dense{32, 2})
	trainer, err := supervised.New(model, supervised.Config{Guard: guard.Polytope{Dim: 1, Vertices: 2}})
	if err != nil {
		log.Fatal(err)
	}
	if err := trainer.Fit(squares{}, rng, 200, 1e-2); err != nil {
		log.Fatal(err)
	}

	half := supervised.Example{X: []float32{0.5}, G: []float32{0, 1}, S: []float64{0, 1}}
	err = trainer.Predict(supervised.Fixed{half}, rng, func(y []float64, _ supervised.Example) {
		fmt.Println("0.5² is near 0.25:", 0.22 < y[0] && y[0] < 0.28)
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 0.5² is near 0.25: true
}
