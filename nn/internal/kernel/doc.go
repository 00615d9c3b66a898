// Package kernel holds the few loops in which training spends its time.
//
// Each has a plain Go version, which says what it computes, and assembly that
// is chosen at start-up for the processor. The build tag purego turns the
// assembly off. Versions differ in rounding only, and each is deterministic.
//
// On AVX2 a product skips the zeros in its left factor, if there are enough.
//
// All data comes in whole blocks of [Block] values, so that no kernel needs
// code for a ragged edge. The exported functions check every size before
// assembly sees a pointer, and panic on a mismatch.
package kernel

//go:generate go run ./gen
