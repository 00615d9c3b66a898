// Package policy drives a car with a learned policy. It depends only on the standard
// library and on Headway's packages safety, vehicle and nn, and builds for wasm.
//
// [Default] or [Read] gives a policy, and [Policy.NewController] puts it behind a shield.
// Each step is then one call, a reading in and a command out, as in the C export.
//
// A policy is a named [FeatureSet], a standstill [Hold], a network and a [Guard]. All but
// the network is the [Actor], which "headway export" translates into C and ONNX. What its
// methods reach must therefore keep to plain Go: no slices, closures or package variables.
package policy
