package nn

import "github.com/headway/headway/nn/internal/kernel"

// A Matrix holds one sample in each row. Make one with [NewMatrix], and reach
// its values through its Row method: the padding between rows must stay zero.
type Matrix = kernel.Matrix

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix { return kernel.NewMatrix(rows, cols) }
