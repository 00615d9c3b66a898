// Package nn trains and runs dense float32 networks on the CPU.
//
// A [Network] is only its parameters. A [Pass] holds the buffers to run one
// forward and backward on a batch, a [Predictor] runs one on a single input,
// and [Adam] moves the parameters along a gradient. None of them allocates
// once it is built.
//
// Any number of passes and predictors may read one network at the same time,
// while nothing changes it. Each belongs to one goroutine.
//
// Results are the same on every run on one kind of processor. Kernels for
// AVX-512, AVX2 or NEON are chosen at start-up, and differ from one another and
// from plain Go (the build tag purego) in rounding only.
//
// Sizes that do not match are a fault of the program, and panic. Parameters
// from outside come in through [FromLayers], which returns errors.
package nn

import "github.com/headway/headway/nn/internal/kernel"

// A Matrix holds one sample in each row. Make one with [NewMatrix], and reach
// its values through its Row method: the padding between rows must stay zero.
type Matrix = kernel.Matrix

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix { return kernel.NewMatrix(rows, cols) }

// Kernels names the instruction set in use, such as "AVX2".
func Kernels() string { return kernel.Name() }
