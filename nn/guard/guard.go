package guard

import (
	"errors"
	"fmt"

	"github.com/headway/headway/internal/finite"
)

// A Guard maps a network's raw output z into the set that s describes.
type Guard interface {
	Dims() Dims
	// Forward writes the guarded output to y. After an error, y is unspecified
	// unless the guard says otherwise.
	Forward(y, z, s []float64) error
	// Backward writes to dz the gradient of a loss with respect to z, given dy,
	// its gradient with respect to the output of Forward for the same z and s.
	Backward(dz, dy, z, s []float64)
}

// Dims holds the lengths of a guard's vectors.
type Dims struct {
	In    int // z, the network's raw output
	Param int // s, the constraint parameter
	Out   int // y, the guarded output
}

// ErrParam reports a constraint parameter that describes no set of the guard's
// class, such as a NaN vertex or a negative radius.
var ErrParam = errors.New("guard: invalid constraint parameter")

func (d Dims) check(y, z, s []float64) {
	if got := (Dims{len(z), len(s), len(y)}); got != d {
		panic(fmt.Sprintf("guard: got lengths %+v, want %+v", got, d))
	}
}

func checkFinite(s []float64) error {
	for i, v := range s {
		if !finite.Is(v) {
			return fmt.Errorf("%w: s[%d] is %v", ErrParam, i, v)
		}
	}
	return nil
}
