// Package classical holds the controllers that learn nothing: the usual laws of
// car following, model predictive control, and two that try to crash.
package classical
