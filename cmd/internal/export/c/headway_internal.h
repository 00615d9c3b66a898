/* What the controller's files share. */
#ifndef HEADWAY_INTERNAL_H
#define HEADWAY_INTERNAL_H

#include <math.h>

#include "headway.h"
#include "headway_settings.h"

#ifdef __FAST_MATH__
#error "the shield is not safe under -ffast-math"
#endif

#define DT VEHICLE_STEP

typedef headway_controller controller;
typedef headway_dynamics dynamics;
typedef headway_interval interval;
typedef headway_motion motion;
typedef headway_plan plan;
typedef headway_state state;

static inline double min(double a, double b) { return a < b ? a : b; }
static inline double max(double a, double b) { return a > b ? a : b; }
static inline double clamp(interval in, double u) { return min(max(u, in.low), in.high); }
static inline double limited(double u) { return clamp((interval){VEHICLE_MIN_ACCEL, VEHICLE_MAX_ACCEL}, u); }

static inline bool state_is_finite(const state *x)
{
    return isfinite(x->speed + x->accel + x->set_speed + (x->has_lead ? x->gap + x->lead_speed + x->lead_accel : 0));
}

/* headway_motion.c */
dynamics headway_dynamics_for(double lag);
motion headway_coast(motion s, double t);
motion headway_roll(const dynamics *d, motion s, double u);
double headway_hold(double *q, double u, double *time);
double headway_overrun(const dynamics *d, const state *x);
double headway_closest(const dynamics *d, const state *x, double u, plan p, double b);
double headway_worst_gap(const dynamics *d, const state *x, double u, plan p, double sight);

/* headway_shield.c */
typedef double room_function(const controller *c, state x);
void headway_shield_reset(controller *c);
headway_output headway_decide(controller *c, const state *x);
bool headway_proves(const controller *c, const state *x, double u);

/* headway_flaws.c */
void headway_flaws_reset(controller *c);
void headway_observe(controller *c, const headway_input *in);
double headway_bounded_margin(const controller *c, double u);
void headway_withhold(controller *c, headway_output *d);
double headway_compensate(const controller *c, double u);
double headway_doubt(double n);

/* headway_policy.c */
double headway_control(const state *x, double time_gap, interval safe, bool *holding);

#endif
