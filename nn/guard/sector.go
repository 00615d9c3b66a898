package guard

import (
	"fmt"
	"math"
)

// Sector keeps a point of the plane in a sector of a circle that is symmetric
// about the direction of increasing y₁. The parameter s is the centre's two
// coordinates, the radius, and the full opening angle, from 0 to 2π. The raw
// outputs choose the distance from the centre and the bearing.
type Sector struct{}

// Dims implements [Guard].
func (Sector) Dims() Dims { return Dims{In: 2, Param: 4, Out: 2} }

// Forward implements [Guard].
func (g Sector) Forward(y, z, s []float64) error {
	g.Dims().check(y, z, s)
	if err := checkFinite(s); err != nil {
		return err
	}
	radius, opening := s[2], s[3]
	if radius < 0 || opening < 0 || opening > 2*math.Pi {
		return fmt.Errorf("%w: a sector of radius %v and angle %v", ErrParam, radius, opening)
	}
	r, _ := Interval(z[0], 0, radius)
	bearing, _ := Interval(z[1], -opening/2, opening/2)
	sin, cos := math.Sincos(bearing)
	y[0], y[1] = s[0]+r*sin, s[1]+r*cos
	return nil
}

// Backward implements [Guard].
func (g Sector) Backward(dz, dy, z, s []float64) {
	g.Dims().check(dy, dz, s)
	r, dr := Interval(z[0], 0, s[2])
	bearing, dBearing := Interval(z[1], -s[3]/2, s[3]/2)
	sin, cos := math.Sincos(bearing)
	dz[0] = (dy[0]*sin + dy[1]*cos) * dr
	dz[1] = (dy[0]*cos - dy[1]*sin) * r * dBearing
}
