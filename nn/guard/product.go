package guard

import "fmt"

// Product guards the parts of an output independently. Its z, s and y are those
// of its parts, joined in order.
type Product []Guard

// Dims implements [Guard].
func (p Product) Dims() Dims {
	var sum Dims
	for _, part := range p {
		d := part.Dims()
		sum = Dims{sum.In + d.In, sum.Param + d.Param, sum.Out + d.Out}
	}
	return sum
}

// Forward implements [Guard].
func (p Product) Forward(y, z, s []float64) error {
	p.Dims().check(y, z, s)
	for i, part := range p {
		d := part.Dims()
		if err := part.Forward(y[:d.Out], z[:d.In], s[:d.Param]); err != nil {
			return fmt.Errorf("part %d: %w", i, err)
		}
		y, z, s = y[d.Out:], z[d.In:], s[d.Param:]
	}
	return nil
}

// Backward implements [Guard].
func (p Product) Backward(dz, dy, z, s []float64) {
	p.Dims().check(dy, dz, s)
	for _, part := range p {
		d := part.Dims()
		part.Backward(dz[:d.In], dy[:d.Out], z[:d.In], s[:d.Param])
		dz, dy, z, s = dz[d.In:], dy[d.Out:], z[d.In:], s[d.Param:]
	}
}
