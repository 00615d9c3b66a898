// Package export writes a policy as C99, with its shield, or as an ONNX graph.
//
// The features and the standstill hold are written once, in package agent. The
// generator in ./gen traces that source into an expression, from which both
// formats are printed, and copies the constants of package safety. Run
// "go generate" here after changing either; a test fails until then.
//
// The shield and the CAffNet guard exist twice. The files under c/ follow those of
// package safety function by function, caffnet.go restates the guard without
// branches, and differential tests tie each to its original.
package export
