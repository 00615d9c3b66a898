// Package safety is the shield: each step it turns a reading of the car and the road
// into an interval of commands. Whichever command is taken from it,
//
//  1. while the decision is guaranteed, the gap stays at or above the least gap
//     for any lead that brakes within the assumed limit;
//  2. outside an emergency, command and jerk stay within the comfort limits,
//     and the car does not accelerate past its set speed;
//  3. a lead at the usual distance that brakes comfortably causes no emergency;
//  4. in an emergency the car brakes at once, and no harder than it must;
//  5. a new lead that brakes at up to the rate for cut-ins is not hit, if full
//     braking from its first reading would have left the last gap;
//  6. the car makes room for one that is moving in, unless it will be past by then.
//
// The first and the fifth are proved, for the true state of a car within its declared
// [Flaws], by the few formulas of internal/proof. The others work on estimates, and
// are tested. An ideal car is one whose flaws are all zero.
//
// The interval is never empty, and a step allocates nothing. The exported C is
// generated from this source, so all that a step calls keeps to a plain subset of Go.
//
// docs/safety.md has the argument, its assumptions and its limits.
package safety
