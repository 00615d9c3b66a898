package demo

import "github.com/headway/headway/nn"

// Transformer is the network of CAffNet's Transformer variant: an embedding, one
// encoder block with a normalisation after each half, and a linear output.
//
// The authors embed the whole input as one token. A softmax over one token is 1
// in every head, whatever its query and key, so the attention is exactly its
// value layer followed by its output layer.
func Transformer(width, outputs int) nn.Stage {
	attention, feedForward := nn.Residual{nn.Dense{width}, nn.Dense{width}}, nn.Residual{nn.Dense{width, width}}
	return nn.Chain{nn.Dense{width}, attention, nn.Norm{}, feedForward, nn.Norm{}, nn.Dense{outputs}}
}
