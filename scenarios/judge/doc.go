// Package judge drives cases, and checks each trace against what its case expects.
//
// A [Runner] gives each case an [Outcome], and a set of them a [Report]. An outcome
// depends on the case, the settings, the seed and the controller, and not on the
// other cases or the number of threads.
package judge
