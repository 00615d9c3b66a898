/* The lagged car and its stopping distances, after Headway's vehicle/vehicle.go and
 * safety/reach.go, which give the reasoning. */
#include "headway_internal.h"

dynamics headway_dynamics_for(double lag)
{
    const double response = -expm1(-DT / lag);
    return (dynamics){lag, response, DT / response};
}

/* The state after t seconds of constant acceleration, or at rest if that comes first. */
motion headway_coast(motion s, double t)
{
    if (s.accel < 0 && s.speed + s.accel * t <= 0)
        return (motion){s.position - s.speed * s.speed / (2 * s.accel), 0, 0};
    return (motion){s.position + t * (s.speed + s.accel * t / 2), s.speed + s.accel * t, s.accel};
}

static motion advance(const dynamics *d, motion s, double u, double t, double response)
{
    const double behind = d->lag * (s.accel - u);
    return (motion){
        s.position + t * (s.speed + u * t / 2) + behind * (t - d->lag * response),
        s.speed + u * t + behind * response,
        s.accel + (u - s.accel) * response,
    };
}

static motion after(const dynamics *d, motion s, double u, double t)
{
    return advance(d, s, u, t, -expm1(-t / d->lag));
}

static motion from_rest(const dynamics *d, double position, double u, double t)
{
    if (u <= 0)
        return (motion){position, 0, 0};
    const motion s = after(d, (motion){0, 0, 0}, u, t);
    return (motion){position + max(0, s.position), max(0, s.speed), s.accel};
}

/* The state one step on. The car never reverses. */
motion headway_roll(const dynamics *d, motion s, double u)
{
    if (s.speed <= 0 && s.accel <= 0)
        return from_rest(d, s.position, u, DT);
    if (s.speed + min(s.accel, u) * DT <= 0) {
        double t = 0, end = DT;
        if (s.accel < 0 && u > 0)
            end = min(end, d->lag * log1p(-s.accel / u));
        if (!(after(d, s, u, end).speed > 0)) {
            for (int i = 0; i < STOP_HALVINGS; i++) {
                const double mid = (t + end) / 2;
                if (after(d, s, u, mid).speed > 0)
                    t = mid;
                else
                    end = mid;
            }
            return from_rest(d, after(d, s, u, t).position, u, DT - t);
        }
    }
    return advance(d, s, u, DT, d->response);
}

/* How far p = x + lag v moves in one step under u, and for how long. Updates q = v + lag a. */
double headway_hold(double *q, double u, double *time)
{
    *time = *q >= 0 && *q + u * DT < 0 ? *q / -u : DT;
    const double distance = *time * (*q + u * *time / 2);
    *q = max(0, *q + u * DT);
    return distance;
}

/* How far p still rises, and until when, after one step of u and then the plan. */
static double reach(const dynamics *d, double q, double accel, double u, plan p, double *time)
{
    double distance = headway_hold(&q, u, time);
    if (p.jerk > 0) {
        const double start = accel + d->response * (u - accel) - p.jerk * (d->command_per_jerk - DT);
        if (start > -p.braking) {
            const double t = min(start + p.braking, start + sqrt(start * start + 2 * p.jerk * q)) / p.jerk;
            distance += t * (q + t * (start / 2 - t * p.jerk * (1.0 / 6)));
            q = max(0, q + t * (start - t * p.jerk / 2));
            *time += t;
        }
    }
    const double t = q / p.braking;
    *time += t;
    return max(0, distance + t * q / 2);
}

static double settling(const dynamics *d, const state *x) { return max(0, x->speed + d->lag * x->accel); }

static double stopping(const dynamics *d, const state *x, double u, plan p)
{
    double time;
    return d->lag * x->speed + reach(d, settling(d, x), x->accel, u, p, &time);
}

double headway_overrun(const dynamics *d, const state *x) { return x->gap - d->lag * (x->speed - x->lead_speed); }

/* A bound on every future minimum of the gap, while the lead brakes to rest at b. */
double headway_closest(const dynamics *d, const state *x, double u, plan p, double b)
{
    double gap = INFINITY;
    const bool stopped = x->lead_speed <= 0;
    if (stopped || b > 0) {
        gap = x->gap - stopping(d, x, u, p);
        if (stopped)
            return gap;
        gap += x->lead_speed * x->lead_speed / (2 * b);
    }
    if (b >= p.braking && x->accel >= -b)
        return gap;
    double moving = headway_overrun(d, x);
    if (b < p.braking) {
        double time;
        const double q = settling(d, x) - x->lead_speed + d->lag * b;
        const double distance = reach(d, q, x->accel + b, u + b, (plan){p.braking - b, p.jerk}, &time);
        if (b * time <= x->lead_speed)
            moving -= distance;
    }
    return min(gap, moving);
}

/* The least gap to both a lead that brakes in full and a stopped car at the limit of sight. */
double headway_worst_gap(const dynamics *d, const state *x, double u, plan p, double sight)
{
    const double gap = sight - stopping(d, x, u, p);
    return x->has_lead ? min(gap, headway_closest(d, x, u, p, SHIELD_LEAD_BRAKING)) : gap;
}
