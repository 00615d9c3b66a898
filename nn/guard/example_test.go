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
