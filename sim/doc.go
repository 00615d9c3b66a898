// Package sim drives a shielded car through traffic.
//
// There is one episode loop, [Episode]: training, evaluation, tests, platoons
// and the viewer all step it, and a step allocates nothing. Each step leaves a
// [Row], and every metric, plot and replay is a function of those rows. An
// episode depends on its settings, its [Traffic], its seed and the requests made
// in it, and on nothing else.
//
// Units are SI, a gap is bumper to bumper, and braking is negative acceleration.
package sim
