// Package translate turns a plain subset of Go into readable C99, or into a graph of
// operations without branches.
//
// The subset has:
//
//   - float64, float32, int, uint8 and bool, and structs, fixed arrays and pointers;
//   - constants, and named integer or string types with constants, as enumerations;
//   - functions and methods, with any number of results;
//   - if, switch, for, range over an int or an array, break from a loop, and continue;
//   - min, max, len, and the functions of package math in [mathFunctions].
//
// It has no slices, maps, interfaces, closures, generics, labels, package variables or
// comparison of structs, and no pointer may outlive the variable that it points to.
// For a graph, loop bounds, indexes and pointers must not depend on its inputs.
//
// Only what the requested functions reach is translated, so constructors and
// validation may use all of Go. Anything else is an error that gives file and line.
package translate
