// Package export writes a policy and its shield as C99 or as an FMU, and a policy as an ONNX graph.
//
// No logic is written here. Package translate makes the shield, the features, the hold
// and the guard from the Go source that is built into the program. The templates under
// c/ and fmu/ add the interface, the network and a test program.
package export
