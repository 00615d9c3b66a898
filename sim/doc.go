// Package sim drives a shielded car through traffic.
//
// There is one episode loop, [Episode]: training, evaluation, tests, platoons
// and the viewer all step it, and a step allocates nothing. Each step leaves a
// [Row], and every metric, plot and replay is a function of those rows. An
// episode depends on its settings, its [Traffic], its seed and the requests made
// in it, and on nothing else.
//
// A step moves the car, asks the traffic for a [Scene], finds any [Contact] since
// the last one, and has the sensor report the cars to the shield, which makes the
// controller's [Observation]. Package tracefile saves the rows.
//
// Units are SI, a gap is bumper to bumper, and braking is negative acceleration.
package sim
