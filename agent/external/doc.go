// Package external drives with controllers that run in other processes: a [Program]
// that asks for accelerations, an [Agent] that learned in the training environment,
// and an [FMU]. Whatever one of them does, the caller gets an answer or an error in
// bounded time, and no process outlives its controller.
package external
