// Package scenarios reads driving scenarios.
//
// Whatever its source, a thing to drive is a [Case], and [Open] returns a [Set] of
// them. A set builds a case only when asked, so its size costs no memory. The
// subpackages judge, platoon and falsify drive cases.
//
// [Scenario] is the layout of a YAML file, which docs/scenarios.md describes. The
// [Suites] are built in.
package scenarios
