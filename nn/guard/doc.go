// Package guard provides output layers that keep a network's answer inside a
// set, whatever its weights. The set may differ for every sample.
//
// A [Guard] has no weights of its own. It maps the network's raw output z and
// a constraint parameter s to an output y in the set that s describes, and it
// gives the exact gradient with respect to z.
//
// [Polytope], [Sector] and [Product] are ConstraintNet's guards: they
// parametrise the set. [CAffNet] and [HardNet] correct a proposal that breaks
// affine rows. [Interval] is the one-dimensional polytope, as a plain function.
//
// Invariants:
//
//   - When Forward returns nil, y is in the set for every z: huge, infinite
//     and NaN entries included.
//   - A polytope's intervals and boxes hold exactly. Other boundaries hold to
//     within rounding, relative to the size of the numbers; see [Tolerance].
//   - An s that describes no set is an error, never a silent answer.
//   - Forward and Backward allocate nothing, once warm.
//
// Slices of the wrong length are a programming error, and panic.
package guard
