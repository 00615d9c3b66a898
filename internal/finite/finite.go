// Package finite tells numbers from infinities and NaN.
package finite

import "math"

// Is says whether v is neither infinite nor NaN.
func Is(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
