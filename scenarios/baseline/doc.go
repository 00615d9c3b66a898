// Package baseline compares the report of a test with an earlier one.
package baseline
