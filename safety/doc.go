// Package safety is the shield: each step it turns the state of the car and its
// lead into an interval of commands. Whichever command is taken from it,
//
//  1. while the decision is guaranteed, the gap stays at or above the least gap
//     for any lead that brakes within the assumed limit;
//  2. outside an emergency, command and jerk stay within the comfort limits,
//     and the car does not accelerate past its set speed;
//  3. a lead at the usual distance that brakes comfortably causes no emergency;
//  4. in an emergency the car brakes at once, and no harder than it must;
//  5. after a cut-in the gap reopens gently, and the car brakes in full if
//     nothing less avoids contact.
//
// The interval is never empty. It comes from stopping distances in closed form,
// with no roll-out and no allocation.
//
// [Shield] is for an ideal car, whose state is known. [Robust] runs the same logic
// for a car with [Flaws], from late and noisy readings: the first promise then
// holds for the true state, and a decision says which assumption it saw broken.
//
// docs/safety.md has the argument, its assumptions and its limits.
package safety
