// Package scenarios reads driving scenarios, drives them, and judges the result.
//
// Whatever its source, a thing to drive is a [Case], and [Open] returns a [Set] of
// them. A set builds a case only when asked, so its size costs no memory. A
// [Runner] drives cases and checks each trace against its [Expect]. An outcome
// depends on the case, the settings, the seed and the controller, and not on the
// other cases or the number of threads.
//
// [Scenario] is the layout of a YAML file, which docs/scenarios.md describes. The
// suites iso15622, ncap, r157 and everyday are built in.
package scenarios
