package guard_test

import (
	"fmt"
	"log"

	"github.com/headway/headway/nn/guard"
)

func Example() {
	triangle := guard.Polytope{Dim: 2, Vertices: 3}
	vertices := []float64{0, 0, 9, 0, 0, 9}
	y := make([]float64, 2)
	for _, logits := range [][]float64{{0, 0, 0}, {0, 1e30, 0}} {
		if err := triangle.Forward(y, logits, vertices); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.1f\n", y)
	}
	// Output:
	// [3.0 3.0]
	// [9.0 0.0]
}

func ExampleInterval() {
	accel, slope := guard.Interval(0.0, -3.5, 2)
	fmt.Println(accel, slope)
	// Output: -0.75 1.375
}

func ExampleCAffNet() {
	g, err := guard.NewCAffNet(guard.CAffNetConfig{Outputs: 2, Inequalities: 3})
	if err != nil {
		log.Fatal(err)
	}
	triangle := []float64{
		1, 1, 10, //  y₀ + y₁ ≤ 10
		-1, 0, 0, // −y₀ ≤ 0
		0, -1, 0, // −y₁ ≤ 0
	}
	y := make([]float64, 2)
	for _, z := range [][]float64{
		{2, 3, 1, -1}, // a feasible proposal
		{8, 8, 0, 0},  // projected onto the long edge
		{8, 8, 1, -1}, // and moved along it by w
	} {
		if err := g.Forward(y, z, triangle); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.1f %v\n", y, g.Active())
	}
	// Output:
	// [2.0 3.0] []
	// [5.0 5.0] [0]
	// [6.0 4.0] [0]
}
