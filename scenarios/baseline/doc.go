// Package baseline compares the report of a test with an earlier one.
//
// [Read] opens what [judge.Report.WriteJSON] wrote, in any version. [Baseline.Compare]
// marks the cases that have got worse, and names the conditions that differ.
package baseline
