// Package train learns a policy: the environment, the stages of training, and their checkpoints.
package train
