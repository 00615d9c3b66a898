package table

import "slices"

// Prepend names a first column that the header leaves out. Call it before Next.
func (r *Reader) Prepend(name string) {
	r.Header = slices.Insert(r.Header, 0, name)
	r.width++
}
