/* Estimates and bounds for a car with flaws, after Headway's safety/ego.go,
 * safety/lead.go and safety/robust.go, which give the reasoning. */
#include "headway_internal.h"

typedef headway_ego_filter ego_filter;
typedef headway_lead_filter lead_filter;

/* Puts a value on a delay line, and returns the one that arrives. */
static double pass(double *line, int steps, double v)
{
    line[steps] = v;
    const double arrives = line[0];
    for (int i = 0; i < steps; i++)
        line[i] = line[i + 1];
    return arrives;
}

static void fill(double *line, int steps, double v)
{
    for (int i = 0; i < steps; i++)
        line[i] = v;
}

static interval between(double a, double b) { return (interval){min(a, b), max(a, b)}; }
static double within(double bound, double v) { return clamp((interval){-bound, bound}, v); }
static double powered(double u, double speed) { return FLAWS_POWER > 0 && u * speed > FLAWS_POWER ? FLAWS_POWER / speed : u; }

/* The ego: its lag, and the pull of the grade. */

double headway_compensate(const controller *c, double u)
{
    return u <= VEHICLE_MIN_ACCEL ? VEHICLE_MIN_ACCEL : limited(u - c->ego.pull);
}

static void narrow(ego_filter *f, double drive, double reacted)
{
    const double drift = PULL_RATE * DT;
    if (fabs(drive) <= 2 * drift)
        return;
    const interval fits = between(reacted / (drive - drift), reacted / (drive + drift));
    f->response = (interval){max(f->response.low, fits.low), min(f->response.high, fits.high)};
    if (f->response.low > f->response.high)
        f->response = f->declared;
}

static interval pulls(const ego_filter *f, interval response)
{
    return between(f->reacted / response.low - f->drive, f->reacted / response.high - f->drive);
}

/* Returns whether the declared car explains the new state. */
static bool ego_update(ego_filter *f, motion now)
{
    const motion before = f->now;
    const bool guessed = f->guessed;
    f->now = now, f->guessed = false;
    if (guessed || now.speed <= 0 || before.speed + min(min(before.accel, now.accel), 0) * DT <= 0) {
        f->rolled = false;
        return true;
    }
    const double drive = f->acting - before.accel, reacted = now.accel - before.accel;
    if (f->rolled)
        narrow(f, drive - f->drive, reacted - f->reacted);
    f->rolled = true, f->drive = drive, f->reacted = reacted;
    f->pull = within(FLAWS_PULL, clamp(pulls(f, f->response), f->pull));
    return fabs(clamp(pulls(f, f->declared), 0)) <= FLAWS_PULL + TOLERANCE;
}

/* A steady state that travels no less than the true car, if that has the given lag. */
static motion ego_worst(const ego_filter *f, double lag, double *covered)
{
    double p = f->now.position + lag * f->now.speed, q = max(0, f->now.speed + lag * f->now.accel);
    double fastest = max(f->now.speed, q), time;
    for (int i = 0; i < HEADWAY_DEAD_STEPS; i++) {
        p += headway_hold(&q, f->pending[i] + FLAWS_PULL, &time);
        fastest = max(fastest, q);
    }
    *covered = fastest * DT * HEADWAY_DEAD_STEPS;
    return (motion){p - lag * q, q, 0};
}

/* The lead. */

static motion least(motion reading)
{
    return (motion){reading.position - FLAWS_GAP_NOISE, max(0, reading.speed - FLAWS_SPEED_NOISE), 0};
}

static motion lead_floor(const lead_filter *f, double t)
{
    return headway_coast((motion){f->worst.position, f->worst.speed, -SHIELD_LEAD_BRAKING}, t);
}

static void lead_start(lead_filter *f, motion reading)
{
    f->fit = (motion){reading.position, max(0, reading.speed), FLAWS_ESTIMATE_LEAD_ACCEL ? 0 : reading.accel};
    f->memory = FIRST_MEMORY, f->readings = 1;
    f->worst = least(reading);
}

static void refit(lead_filter *f, motion reading, double elapsed)
{
    motion s = headway_coast(f->fit, elapsed);
    const double miss = reading.speed - s.speed;
    if (fabs(miss) > 2 * FLAWS_SPEED_NOISE)
        f->memory = max(SHORTEST_MEMORY, f->memory * FLAWS_SPEED_NOISE * FLAWS_SPEED_NOISE / (miss * miss));
    else
        f->memory = min(f->memory + 1, max(FIRST_MEMORY, LONGEST_MEMORY / DT));
    const double n = f->memory, gain = FLAWS_SPEED_NOISE > 0 ? 2 * (2 * n - 1) / (n * (n + 1)) : 1;
    s.accel = FLAWS_ESTIMATE_LEAD_ACCEL ? s.accel + 6 / (n * (n + 1)) * miss / elapsed : reading.accel;
    s.speed = max(0, s.speed + gain * miss);
    s.position += (reading.position - s.position) / n;
    s.position = clamp((interval){reading.position - FLAWS_GAP_NOISE, reading.position + FLAWS_GAP_NOISE}, s.position);
    f->fit = s, f->readings++;
}

/* Returns what the reading contradicts. */
static headway_reason lead_update(lead_filter *f, motion reading, double elapsed)
{
    refit(f, reading, elapsed);
    const motion bound = lead_floor(f, elapsed);
    f->worst = least(reading);
    if (reading.speed + FLAWS_SPEED_NOISE < bound.speed - TOLERANCE)
        return HEADWAY_LEAD_BRAKING;
    if (reading.position + FLAWS_GAP_NOISE < bound.position - TOLERANCE)
        return HEADWAY_LEAD_JUMPED;
    f->worst.position = max(f->worst.position, bound.position);
    f->worst.speed = max(f->worst.speed, bound.speed);
    return HEADWAY_NO_REASON;
}

/* The standard error of the lead's acceleration, from n readings. */
double headway_doubt(double n) { return FLAWS_ESTIMATE_LEAD_ACCEL ? 2 * FLAWS_SPEED_NOISE / (DT * n * sqrt(n)) : 0; }

static motion lead_predict(const lead_filter *f, double t, double ordinary)
{
    motion s = f->fit;
    if (s.speed < RESTING * FLAWS_SPEED_NOISE)
        return (motion){s.position, 0, 0};
    if (FLAWS_ESTIMATE_LEAD_ACCEL) {
        const double doubt = headway_doubt(f->memory);
        s.accel -= within(doubt, s.accel);
        s.accel = max(s.accel, min(-ordinary, s.accel + PLAINLY * doubt));
    }
    return headway_coast(s, t);
}

/* Both together. */

void headway_flaws_reset(controller *c)
{
    c->corners[0].car = headway_dynamics_for(VEHICLE_LAG + FLAWS_LAG_SPREAD);
    c->corners[1].car = headway_dynamics_for(VEHICLE_LAG - FLAWS_LAG_SPREAD);
    c->ego.response = c->ego.declared = (interval){c->corners[0].car.response, c->corners[1].car.response};
    c->step = -1;
}

static void suspect(controller *c, headway_reason fault)
{
    if (fault != HEADWAY_NO_REASON && c->fault != HEADWAY_CAR_RESPONSE)
        c->fault = fault, c->fault_at = c->step;
}

static void follow_ego(controller *c, motion now)
{
    const double before = c->ego.response.high;
    if (c->step == 0) {
        c->ego.now = now;
        fill(c->ego.pending, HEADWAY_DEAD_STEPS, now.accel);
        fill(c->odometers, HEADWAY_DELAY_STEPS, now.position);
    } else if (!ego_update(&c->ego, now)) {
        suspect(c, HEADWAY_CAR_RESPONSE);
    }
    if (c->step == 0 || c->ego.response.high != before)
        c->car = headway_dynamics_for(max(VEHICLE_LAG - FLAWS_LAG_SPREAD, -DT / log1p(-c->ego.response.high)));
}

static void follow_lead(controller *c, const headway_input *in)
{
    const state *reading = &in->state;
    state *x = &c->estimate;
    const long long at = c->step > HEADWAY_DELAY_STEPS ? c->step - HEADWAY_DELAY_STEPS : 0;
    const double from = pass(c->odometers, HEADWAY_DELAY_STEPS, in->odometer), elapsed = (double)(at - c->seen_at) * DT;
    x->new_lead = false;
    if (!c->guaranteed)
        c->exposed_at = c->step - 1;
    if (c->step > 0 && (in->blind || at == c->seen_at)) {
        if (elapsed > FLAWS_DROPOUT + ROUNDING)
            suspect(c, HEADWAY_SENSOR_SILENT);
        return;
    }
    if (reading->has_lead) {
        const motion lead = {from + reading->gap, reading->lead_speed, reading->lead_accel};
        if (reading->new_lead || !x->has_lead || c->missed) {
            lead_start(&c->lead, lead);
        } else {
            if (c->guaranteed && at > c->exposed_at && reading->gap + FLAWS_GAP_NOISE < SHIELD_MIN_GAP - ROUNDING)
                suspect(c, HEADWAY_GAP_LOST);
            suspect(c, lead_update(&c->lead, lead, elapsed));
        }
    }
    x->has_lead = reading->has_lead, x->new_lead = reading->has_lead && reading->new_lead;
    c->missed = false, c->seen_at = at, c->seen_from = from;
}

/* Finds the worst states that fit the readings, at both ends of the range of lags. */
static void bound(controller *c, double age)
{
    const motion now = lead_floor(&c->lead, age), then = lead_floor(&c->lead, age + FLAWS_DEAD_TIME);
    c->nearest = INFINITY;
    for (headway_corner *corner = c->corners; corner < c->corners + 2; corner++) {
        double covered;
        const motion ego = ego_worst(&c->ego, corner->car.lag, &covered);
        corner->state = (state){ego.speed, 0, 0, c->estimate.has_lead, false, then.position - ego.position, then.speed, 0};
        corner->sight = c->seen_from + c->sight - ego.position;
        if (c->estimate.has_lead)
            c->nearest = min(c->nearest, now.position - c->ego.now.position - covered);
    }
}

/* Leaves in c->estimate the likely state when this step's command starts to act. */
void headway_observe(controller *c, const headway_input *in)
{
    ego_filter *f = &c->ego;
    state *x = &c->estimate;
    f->acting = powered(pass(f->pending, HEADWAY_DEAD_STEPS, c->sent), f->now.speed);
    if (!state_is_finite(&in->state) || !isfinite(in->odometer)) {
        if (c->step >= 0) {
            c->step++;
            f->now = headway_roll(&c->car, f->now, f->acting + f->pull);
            f->guessed = c->missed = true;
            pass(c->odometers, HEADWAY_DELAY_STEPS, f->now.position);
            suspect(c, HEADWAY_NOT_FINITE);
        }
        x->speed = NAN;
        return;
    }
    c->step++;
    follow_ego(c, (motion){in->odometer, in->state.speed, in->state.accel});
    follow_lead(c, in);

    const double age = (double)(c->step - c->seen_at) * DT;
    motion ego = f->now;
    for (int i = 0; i < HEADWAY_DEAD_STEPS; i++)
        ego = headway_roll(&c->car, ego, powered(f->pending[i], ego.speed) + f->pull);
    x->speed = ego.speed, x->accel = ego.accel, x->set_speed = in->state.set_speed;
    x->gap = x->lead_speed = x->lead_accel = 0;
    if (x->has_lead) {
        const motion lead = lead_predict(&c->lead, age + FLAWS_DEAD_TIME, c->guaranteed ? SHIELD_ORDINARY_BRAKING : INFINITY);
        x->gap = lead.position - ego.position, x->lead_speed = lead.speed, x->lead_accel = lead.accel;
    }
    bound(c, age);
}

/* A bound on the true car's worst-case margin after the command u. */
double headway_bounded_margin(const controller *c, double u)
{
    double gap = INFINITY;
    u = headway_compensate(c, u) + FLAWS_PULL;
    for (const headway_corner *corner = c->corners; corner < c->corners + 2; corner++) {
        gap = min(gap, headway_worst_gap(&corner->car, &corner->state, u, c->full, corner->sight));
        if (corner->state.has_lead)
            gap = min(gap, headway_overrun(&corner->car, &corner->state));
    }
    return gap - SHIELD_MIN_GAP;
}

/* Withholds the claim to a guarantee after a contradiction. */
void headway_withhold(controller *c, headway_output *d)
{
    if (c->fault == HEADWAY_NO_REASON || !d->guaranteed)
        return;
    const double quiet = (double)(c->step - c->fault_at) * DT;
    if (c->fault != HEADWAY_CAR_RESPONSE && quiet >= PROBATION && headway_proves(c, &c->estimate, d->safe.high)) {
        c->fault = HEADWAY_NO_REASON;
        return;
    }
    d->guaranteed = false, d->reason = c->fault;
    if (d->mode == HEADWAY_NORMAL)
        d->mode = HEADWAY_RECOVER;
}
