// Package openscenario plays ASAM OpenSCENARIO XML 1.x files as traffic: the part
// of the standard that matters on one road.
//
// A [File] is one scenario, or a deterministic parameter distribution over one,
// whose combinations are built on demand. Objects are boxes on one straightened
// road, and never reverse. All go to the simulator, which finds the lead and any
// contact. What cannot change the motion is ignored; anything else that is not
// supported is refused, by name and line.
//
// Triggers are checked once per control step, in the order of the file. A change of
// speed or lane dates from the instant at which its trigger fired, found by
// interpolation, and follows its shape exactly, so it does not depend on the step.
package openscenario
