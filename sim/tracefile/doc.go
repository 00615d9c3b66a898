// Package tracefile saves a [sim.Trace] as a CSV file, and reads it back exactly.
//
// The first 13 columns are in every trace, and are all that a reader needs. Those
// of neighbours, contacts and the like are written only if some row has them.
package tracefile
