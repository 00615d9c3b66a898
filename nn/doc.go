// Package nn trains and runs float32 networks on the CPU.
//
// A [Network] is only its parameters. A [Pass] holds the buffers to run one
// forward and backward on a batch, a [Predictor] runs one on a single input,
// and [Adam] moves the parameters along a gradient. None of them allocates
// once it is built. A [Model] chains networks with convolutions and a second
// input, for supervised training, and can be saved.
//
// Any number of passes and predictors may read one network at the same time,
// while nothing changes it. Each belongs to one goroutine.
//
// Results are the same on every run on one kind of processor. Kernels for
// AVX-512, AVX2 or NEON are chosen at start-up, and differ from one another and
// from plain Go (the build tag purego) in rounding only.
//
// Sizes that do not match are a fault of the program, and panic. Parameters
// from outside come in through [FromLayers] or [LoadModel], which return errors.
package nn
