// Package delay holds values back for a fixed number of steps.
package delay

// A Line holds the values that are on their way, oldest first. Its length is the
// delay in steps, and may be zero.
type Line[T any] []T

// Fill replaces every value on the line.
func (l Line[T]) Fill(v T) {
	for i := range l {
		l[i] = v
	}
}

// Pass puts a value on the line, and returns the one that arrives.
func (l Line[T]) Pass(v T) T {
	for i := len(l) - 1; i >= 0; i-- {
		l[i], v = v, l[i]
	}
	return v
}
