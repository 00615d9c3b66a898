/* An adaptive cruise controller behind a safety shield, written by "headway export".
 *
 * C99, with no allocation, no global state and no library but libm. Call
 * headway_reset once, then headway_step every HEADWAY_STEP seconds. Units are SI,
 * a gap is bumper to bumper, and braking is negative acceleration.
 *
 *     cc -std=c99 -O2 *.c -lm -o headway_test && ./headway_test
 *
 * Never use -ffast-math: the shield relies on infinities, and on seeing a NaN.
 * This comes from a simulator, and is not certified for use on a road.
 */
#ifndef HEADWAY_H
#define HEADWAY_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HEADWAY_STEP {{.Step}} /* s */
#define HEADWAY_DEAD_STEPS {{.DeadSteps}}
#define HEADWAY_DELAY_STEPS {{.DelaySteps}}

typedef struct {
    double speed, accel, set_speed;
    bool has_lead; /* a lead is in range; without one, the fields below are ignored */
    bool new_lead; /* it has just cut in, or been revealed by a cut-out */
    double gap, lead_speed, lead_accel;
} headway_state;

typedef struct {
    headway_state state; /* as the sensors give it */
    double time_gap;     /* s, the driver's setting */
    /* These two matter only to an export with flaws. */
    double odometer; /* m */
    bool blind;      /* no reading of the road ahead has arrived */
} headway_input;

typedef enum { HEADWAY_NORMAL, HEADWAY_RECOVER, HEADWAY_EMERGENCY } headway_mode;

/* Why a step is not guaranteed. All after HEADWAY_TOO_CLOSE are broken assumptions. */
typedef enum {
    HEADWAY_NO_REASON,
    HEADWAY_TOO_CLOSE,
    HEADWAY_NOT_FINITE,
    HEADWAY_LEAD_BRAKING,
    HEADWAY_LEAD_JUMPED,
    HEADWAY_GAP_LOST,
    HEADWAY_SENSOR_SILENT,
    HEADWAY_CAR_RESPONSE
} headway_reason;

typedef struct { double low, high; } headway_interval;

typedef struct {
    double send;           /* m/s^2, for the actuators: the command less the estimated pull of the grade */
    double command;        /* m/s^2, within safe */
    headway_interval safe; /* the commands that keep the shield's promises */
    headway_mode mode;
    bool guaranteed;
    headway_reason reason;
} headway_output;

/* The types from here to headway_controller are private. */

typedef struct { double position, speed, accel; } headway_motion;
typedef struct { double braking, jerk; } headway_plan;
typedef struct { double lag, response, command_per_jerk; } headway_dynamics;

typedef struct {
    headway_motion now;
    double pending[HEADWAY_DEAD_STEPS + 1], acting;
    headway_interval declared, response;
    double pull, drive, reacted;
    bool guessed, rolled;
} headway_ego_filter;

typedef struct {
    headway_motion fit, worst;
    double memory, readings;
} headway_lead_filter;

typedef struct {
    headway_dynamics car;
    headway_state state;
    double sight;
} headway_corner;

/* The memory of one car's controller. It may be copied. */
typedef struct {
    headway_dynamics car;
    headway_plan comfortable, full;
    double jerk_share, sight, top_speed, keep;
    bool guaranteed, cramped, holding;

    headway_ego_filter ego;
    headway_lead_filter lead;
    long long step, seen_at, exposed_at, fault_at;
    double odometers[HEADWAY_DELAY_STEPS + 1], seen_from, nearest, sent;
    bool missed;
    headway_state estimate;
    headway_corner corners[2];
    headway_reason fault;
} headway_controller;

/* Starts a drive. Call it again after the car was driven by anything else. */
void headway_reset(headway_controller *c);

/* Takes one step. A state that is not finite gets full braking. */
headway_output headway_step(headway_controller *c, const headway_input *in);

/* Says that the actuators got another value than the last step's "send", as when a
 * bus rounds it down. The guarantee holds only if that value is no higher. */
void headway_amend(headway_controller *c, double sent);

#ifdef __cplusplus
}
#endif
#endif
