// Package sample has functions of two numbers in the subset, each for something that C does otherwise than Go.
package sample

import "math"

// All are the functions to compare. Those marked false cannot be a graph.
var All = map[string]struct {
	Run   func(x, y float64) float64
	Graph bool
}{
	"Constants": {Constants, true}, "Tuples": {Tuples, true}, "Shadows": {Shadows, true}, "Values": {Values, true},
	"Jumps": {Jumps, true}, "Switches": {Switches, true}, "Extremes": {Extremes, true}, "ShortCircuit": {ShortCircuit, true},
	"Order":    {Order, true},
	"Integers": {Integers, false}, "Search": {Search, false},
}

const (
	half  = 1 / 2 // of integers, so 0
	third = 1.0 / 3
	seven = 7
	huge  = 1 << 40
)

func Constants(x, y float64) float64 {
	const double, tens = 2, 1e1
	var list [tens]float64
	list[tens-1] = seven / 2.0
	return x*half + y*third + seven/double + x/seven + seven/2 + list[len(list)-1] + huge*1e-12 - -y + float64(seven)/double
}

func divide(x, y float64) (quotient float64, ok bool) {
	if y == 0 {
		return
	}
	return x / y, true
}

func forward(x, y float64) (float64, bool) { return divide(y, x) }

func Tuples(x, y float64) float64 {
	x, y = y, x+y
	q, ok := forward(x, y)
	if _, fine := divide(q, y); ok != fine {
		q, _ = divide(x, 4)
	}
	return q + 2*x - y
}

func Shadows(x, y float64) float64 {
	X, sqrt := 1.0, math.Sqrt(math.Abs(y))
	if x := x + 1; x > y {
		y := y * x
		return y + X
	} else if x := x * 2; x > y {
		return x
	}
	return x + sqrt
}

type pair struct{ a, b float64 }

func (p pair) sum() float64 { p.a++; return p.a + p.b }
func (p *pair) scale(by float64) {
	p.a, p.b = p.b*by, p.a
}

type holder struct {
	pair
	list [3]float64
}

func shift(list *[3]float64, v float64) {
	for i := len(list) - 1; i > 0; i-- {
		list[i] = list[i-1]
	}
	list[0] = v
}

func Values(x, y float64) float64 {
	h := holder{pair: pair{x, y}, list: [3]float64{1: y, x}}
	before, p := h, &h
	if x > y {
		p.scale(3)
		shift(&p.list, 5)
	}
	total := 0.0
	for i, v := range h.list { // over a copy
		h.list[2-i] = 100
		total = 2*total + v
	}
	return total + p.sum() + before.sum() + h.a + before.list[2]
}

func Jumps(x, y float64) float64 {
	n, total := 4, 0.0
	for i := range n {
		n++ // the range was fixed
		for k, step := 0, 0.5; k < 3; k++ {
			if x < step*float64(k) {
				continue
			}
			if total += step; total > y+3 {
				break
			}
		}
		if total > 4 && x > y {
			return -total - float64(i)
		}
	}
	return total
}

type kind string

const (
	low  kind = "low"
	high kind = "high"
)

func weight(k kind) float64 {
	switch k {
	default:
		return 1
	case low, "":
		return 2
	}
}

func Switches(x, y float64) float64 {
	switch d := x - y; {
	case d > 1, d < -1 && x > 0:
		return weight(low)
	case d == 0 || x > 0 && y > 0:
		x += weight(high)
	}
	switch math.Floor(x) {
	case 0, 1:
		var none kind
		return 10 * weight(none)
	}
	return x
}

func Extremes(x, y float64) float64 {
	return min(x, 2, y) + max(min(math.Inf(1), x), math.Inf(-1), y)
}

func (p *pair) bump() bool { p.a++; return p.a > p.b }

func ShortCircuit(x, y float64) float64 {
	p := pair{x, y}
	if x > 0 && p.bump() || y < 0 || p.bump() {
		p.a *= 2
	}
	return p.a
}

func (p *pair) next() float64 { p.a = 2*p.a + 1; return p.a }

func (p *pair) both() (float64, float64) { return p.next(), p.next() }

func Order(x, y float64) float64 {
	p := pair{x, y}
	q := holder{pair: pair{b: p.next(), a: p.next()}}
	a, b := p.both()
	c, _ := divide(p.next(), p.next()-3*p.next())
	return q.a - 2*q.b + a - 3*b + c
}

func Integers(x, y float64) float64 {
	if !(math.Abs(x+y) < 100) {
		return 0
	}
	n, small := int(x*3), uint8(250)
	small += uint8(max(0, int(y)))
	return float64(n/2+n%3*10+n&3+1+min(n, 1)<<2) + float64((small+9)/2) + float64(float32(x)*third)
}

func Search(x, y float64) float64 {
	list, at := [4]float64{-1, 0, 1, 2}, 0
	for at < 3 && list[at] < x {
		at++
	}
	var best *float64
	if y > 0 {
		best = &list[at]
	}
	if best == nil {
		return 9
	}
	return *best
}
