// Package openscenario plays ASAM OpenSCENARIO XML 1.x files as traffic: the part
// of the standard that matters along one lane.
//
// A [File] is one scenario, or a deterministic parameter distribution over one,
// whose combinations are built on demand. Objects are boxes that face along one
// straightened road and never reverse. The lead is the nearest one ahead that
// overlaps the ego's path. What cannot change the motion is ignored; anything
// else that is not supported is refused, by name and line.
//
// Triggers are checked once per control step, in the order of the file. Between
// steps, changes of speed and lane follow their shapes exactly.
package openscenario
