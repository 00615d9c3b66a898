// Package supervised trains an [nn.Model] that ends in a [guard.Guard], on
// examples.
//
// It is ConstraintNet's Algorithm 1. A labelled example fits many constraints,
// so [Data] draws a new one each time that the example is used, and the model
// learns to give the same answer under any of them.
//
// A guard's error, such as an empty set, stops training: no unguarded output is
// ever trained on or returned. The same random source gives the same result.
package supervised
