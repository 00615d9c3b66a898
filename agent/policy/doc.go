// Package policy is what drives a car: the features, the standstill hold and the guard.
package policy
