/* {{if .Layers}}An adaptive cruise controller behind a safety shield{{else}}A safety shield for your own cruise controller{{end}}, written by "headway export".
 *
 * C99, with no allocation, no global state and no library but libm. Call
 * headway_reset once, then {{if .Layers}}headway_step{{else}}headway_observe and headway_admit{{end}} every HEADWAY_STEP seconds.
 * Units are SI, a gap is bumper to bumper, and braking is negative acceleration.
 *
 *     cc -std=c99 -O2 *.c -lm -o headway_test && ./headway_test
 *
 * Never use -ffast-math or its parts: the shield relies on infinities, and on seeing
 * a NaN. This comes from a simulator, and is not certified for use on a road.
 */
#ifndef HEADWAY_H
#define HEADWAY_H

#include <stddef.h>

/* It documents headway_state, headway_object, headway_observation and the enumerations. */
#include "headway_types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define HEADWAY_STEP {{double .Step}} /* s */
#define HEADWAY_MAX_OBJECTS {{.MaxObjects}}

/* What the sensors and the driver say at one step, unfiltered. A sensor that chooses
 * the lead itself gives it in the state. Any other gives objects. */
typedef struct {
    headway_state state;
    double time_gap; /* s, the driver's setting */
    double odometer; /* ignored: the shield integrates the speed */
    bool blind;      /* no reading of the road ahead has arrived */

    bool has_pedal; /* the driver overrides controller and shield */
    double pedal;   /* m/s^2, what the driver then commands */

    double length, width; /* m, of this car; 0 means those of a passenger car */
    /* Any number: of more than HEADWAY_MAX_OBJECTS, those that matter most are kept. */
    const headway_object *objects;
    size_t object_count;
} headway_input;

typedef struct {
    double send;           /* m/s^2, for the actuators: the command less the estimated push of the road */
    double command;        /* m/s^2, within safe */
    headway_interval safe; /* the commands that keep the shield's promises */
    headway_mode mode;
    bool guaranteed;       /* the least gap will be kept until a new lead appears or an assumption breaks */
    headway_reason reason; /* why not */
    double survives;       /* m/s^2, the hardest braking by the lead that the car is sure to survive */
} headway_output;

/* The memory of one car's controller. It may be copied. Its fields are private. */
typedef struct {
    headway_shield shield;
{{- if .Layers}}
    headway_policy_actor actor;
{{- end}}
} headway_controller;

/* Starts a drive. Call it again after the car was driven by anything else. */
void headway_reset(headway_controller *c);
{{if .Layers}}
/* Takes one step with the policy. An input that is not finite gets full braking. */
headway_output headway_step(headway_controller *c, const headway_input *in);
{{end}}
/* These two take one step with a controller of your own. The first gives it filtered
 * estimates and the safe interval, which last until the next step. The second brings its
 * request, in m/s^2, into that interval. Whatever is not finite gets full braking. */
const headway_observation *headway_observe(headway_controller *c, const headway_input *in);
headway_output headway_admit(headway_controller *c, double request);

/* Says that the actuators got another value than the last step's "send", as when a
 * bus rounds it down. The guarantee holds only if that value is no higher. */
void headway_amend(headway_controller *c, double sent);

#ifdef __cplusplus
}
#endif
#endif
