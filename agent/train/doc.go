// Package train learns a policy: first by TD3, and then by refining its actor with
// gradients through the simulator.
//
// Both phases drive an [Environment], through the guard and behind the shield. In
// refinement, tape.go records the slopes of each step, adjoint.go carries the return's
// gradient back along them, and refine.go moves the weights.
//
// A policy is a function of the settings alone: it has the same bytes at any thread
// count, and across [Trainer.Save] and [LoadTrainer].
package train
