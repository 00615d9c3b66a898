// Package headway holds the source of what drives a car, from which "headway export"
// writes C and ONNX. An export therefore cannot drift from the program that made it.
//
// To drive with a policy and its shield in Go, see package agent/policy. To
// simulate, see sim, and to train, agent/train.
package headway

import "embed"

// Source is the Go source of the shield, its model of the car, and the policy.
//
//go:embed safety vehicle/*.go agent/policy/*.go internal/finite/*.go
var Source embed.FS
