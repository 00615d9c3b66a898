// Package td3 is TD3 (Fujimoto, van Hoof and Meger, 2018) for environments in
// which each state allows only some actions.
//
// An [Env] gives a constraint with each observation, and the actor ends in a
// [Head] that obeys it. So every action that is taken or valued is allowed: the
// random ones at the start, those with exploration noise, and the smoothed ones
// in the critics' targets.
//
// Training is a function of the [Problem] and the [Config] alone. On one kind
// of processor it gives the same bytes at any thread count, however it is split
// over calls of [Trainer.Run], and across [Trainer.Save] and [Trainer.Load].
//
// The algorithm is in update.go, and its schedule for two cores in schedule.go.
package td3
