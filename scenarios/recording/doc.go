// Package recording turns CSV recordings of real cars into traffic.
//
// One table of layouts tells one reader which columns hold the time, a leader's
// speed and, if there is one, its follower's speed and spacing, and the car ahead
// of it. A file yields one [Drive] for each such pair and each stretch without a
// long hole.
//
// A replayed leader has the recorded speed at every control step, a constant
// acceleration between steps, and the position that follows from them, so the
// three always agree. Whatever the reader assumes or repairs, it says in
// [Recording.Notes].
package recording
