/* The shield, after Headway's safety/shield.go and safety/wary.go, which give the reasoning. */
#include "headway_internal.h"

/* A margin, in m, as a falling function of the command. */
typedef struct margin margin;
struct margin {
    double (*at)(const margin *m, double u);
    const controller *c;
    const state *x;
    double least;        /* m, the gap or room that counts as zero */
    room_function *room; /* for after_step */
};

/* The largest command whose margin is positive, or else the interval's low end. */
static double largest(interval in, margin m)
{
    double at_high = m.at(&m, in.high) - PAD;
    if (at_high >= 0)
        return in.high;
    double at_low = m.at(&m, in.low) - PAD;
    if (!(at_low >= 0))
        return in.low;
    bool was_safe = false;
    for (int i = 0; i < SECANTS + HALVINGS && in.high - in.low > PRECISION; i++) {
        double share = at_low / (at_low - at_high);
        if (i >= SECANTS || !isfinite(share))
            share = 0.5;
        const interval inside = {in.low + PRECISION / 2, in.high - PRECISION / 2};
        const double u = clamp(inside, in.low + share * (in.high - in.low));
        const double at = m.at(&m, u) - PAD;
        const bool safe = at >= 0;
        if (i > 0 && safe == was_safe)
            at_low /= 2, at_high /= 2;
        was_safe = safe;
        if (safe)
            in.low = u, at_low = at;
        else
            in.high = u, at_high = at;
    }
    return in.low;
}

static double limit_at(double slow, double fast, double speed)
{
    if (speed <= SLOW_SPEED)
        return slow;
    if (speed >= FAST_SPEED)
        return fast;
    return slow + (fast - slow) * (speed - SLOW_SPEED) * (1.0 / (FAST_SPEED - SLOW_SPEED));
}

static double braking_at(double speed) { return limit_at(SHIELD_BRAKING_SLOW, SHIELD_BRAKING_FAST, speed); }
static double accel_at(double speed) { return limit_at(SHIELD_ACCEL_SLOW, SHIELD_ACCEL_FAST, speed); }

static void forget(controller *c)
{
    c->guaranteed = c->cramped = false;
    c->keep = SHIELD_MIN_GAP;
}

void headway_shield_reset(controller *c)
{
    const double braking = -VEHICLE_MIN_ACCEL - FLAWS_PULL;
    c->car = headway_dynamics_for(VEHICLE_LAG);
    c->jerk_share = FLAWS_GRADE > 0 || FLAWS_LAG_SPREAD > 0 ? JERK_SHARE : 1;
    c->comfortable.braking = min(min(SHIELD_BRAKING_SLOW, SHIELD_BRAKING_FAST), braking);
    c->comfortable.jerk = c->jerk_share * min(SHIELD_JERK_SLOW, SHIELD_JERK_FAST);
    c->full = (plan){braking, 0};
    c->sight = c->top_speed = INFINITY;
    if (SHIELD_SENSOR_RANGE > 0) {
        const double lost = braking * (VEHICLE_LAG + FLAWS_LAG_SPREAD + DT + FLAWS_BLIND_TIME) + 2 * FLAWS_PULL * (DT + FLAWS_DEAD_TIME);
        c->sight = SHIELD_SENSOR_RANGE;
        c->top_speed = sqrt(lost * lost + 2 * braking * (c->sight - SHIELD_MIN_GAP - SPARE)) - lost;
    }
    forget(c);
}

/* The commands that the comfort limits and the set speed allow. */
static interval comfort_interval(const controller *c, const state *x)
{
    const double fastest = FLAWED ? max(x->speed, c->ego.now.speed) : x->speed;
    const double limit = accel_at(fastest), soon = accel_at(fastest + DT * limit);
    const double ease = max(0, x->accel + (soon - x->accel) / c->car.response);
    const interval allowed = {max(-braking_at(fastest), VEHICLE_MIN_ACCEL), min(min(limit, ease), VEHICLE_MAX_ACCEL)};
    const double jerk = limit_at(c->jerk_share * SHIELD_JERK_SLOW, c->jerk_share * SHIELD_JERK_FAST, fastest);
    const double change = jerk * c->car.command_per_jerk;
    interval in = {clamp(allowed, x->accel - change), clamp(allowed, x->accel + change)};
    const double spare = min(x->set_speed, c->top_speed) - (x->speed + c->car.lag * x->accel);
    in.high = clamp(in, max(SHIELD_CRUISE_GAIN * spare, -SHIELD_CRUISE_BRAKING));
    return in;
}

/* The margins. */

static double comfort_margin(const controller *c, const state *x, double u)
{
    return headway_closest(&c->car, x, u, c->comfortable, max(SHIELD_ORDINARY_BRAKING, -x->lead_accel)) - SHIELD_MIN_GAP;
}

static double worst_margin(const controller *c, const state *x, double u)
{
    return headway_worst_gap(&c->car, x, u, c->full, c->sight) - SHIELD_MIN_GAP;
}

static double comfort_room(const controller *c, state x) { return comfort_margin(c, &x, x.accel); }
static double worst_room(const controller *c, state x) { return worst_margin(c, &x, x.accel); }
static double in_comfort(const margin *m, double u) { return comfort_margin(m->c, m->x, u); }

static double at_worst(const margin *m, double u)
{
    return FLAWED ? headway_bounded_margin(m->c, u) : worst_margin(m->c, m->x, u);
}

static double gently(const margin *m, double u)
{
    return headway_closest(&m->c->car, m->x, u, m->c->comfortable, max(0, -m->x->lead_accel)) - m->least;
}

static double constantly(const margin *m, double u)
{
    return headway_closest(&m->c->car, m->x, u, (plan){-u, 0}, max(0, -m->x->lead_accel)) - m->least;
}

static double after_step(const margin *m, double u)
{
    const state *x = m->x;
    const motion lead = headway_coast((motion){x->gap, x->lead_speed, x->lead_accel}, DT);
    const motion ego = headway_roll(&m->c->car, (motion){0, x->speed, x->accel}, limited(u));
    const state next = {ego.speed, ego.accel, 0, true, false, lead.position - ego.position, lead.speed, lead.accel};
    return m->room(m->c, next) - m->least;
}

static double steadily(const controller *c, const state *x, interval in, double keep)
{
    in.high = min(in.high, SLIGHTEST);
    return largest(in, (margin){constantly, c, x, keep, 0});
}

/* The highest command, short of harsh braking, under which a lack of room decays. */
static double reopen(const controller *c, const state *x, interval in, room_function *room)
{
    const double now = room(c, *x);
    in.low = clamp(in, -c->comfortable.braking);
    return largest(in, (margin){after_step, c, x, now + (SURPLUS - now) * DT / SHIELD_RECOVERY_TIME, room});
}

/* What keeps a car with flaws clear of its noisy bounds. */

static double cushion(const controller *c, double speed)
{
    return 2 * FLAWS_GAP_NOISE + (c->corners[0].car.lag - c->car.lag) * speed;
}

static state wary(const controller *c, state x, double b)
{
    const motion start = {0, max(0, x.lead_speed - 2 * FLAWS_SPEED_NOISE), -max(0, b + x.lead_accel)};
    const motion lead = headway_coast(start, FLAWS_BLIND_TIME);
    x.gap = x.gap - cushion(c, x.speed) + lead.position - x.lead_speed * FLAWS_BLIND_TIME;
    x.lead_speed = lead.speed;
    return x;
}

static double wary_worst_room(const controller *c, state x, double shed)
{
    x = wary(c, x, SHIELD_LEAD_BRAKING);
    x.lead_speed = max(0, x.lead_speed - shed);
    x.speed += (FLAWS_PULL - c->ego.pull) * (FLAWS_DEAD_TIME + DT);
    return headway_closest(&c->car, &x, x.accel, c->full, SHIELD_LEAD_BRAKING) - SHIELD_MIN_GAP;
}

static double wary_room(const controller *c, state x)
{
    const double shed = SURE * FLAWS_SPEED_NOISE + BUILD_UP * SHIELD_ORDINARY_BRAKING;
    return min(comfort_room(c, wary(c, x, SHIELD_ORDINARY_BRAKING)), wary_worst_room(c, x, shed));
}

static double keep_clear(const controller *c, const state *x, interval in)
{
    const bool stopping = x->lead_accel < PLAIN_BRAKING || x->lead_speed < SLOW_SPEED;
    const double now = wary_room(c, *x);
    if (now > 0 || (c->guaranteed && stopping))
        return largest(in, (margin){after_step, c, x, min(AMPLE, now * (1 - DT / APPROACH_TIME)), wary_room});
    return reopen(c, x, in, wary_room);
}

static state doubted(const controller *c, state x)
{
    const double harder = min(PLAINLY * headway_doubt(min(c->lead.memory, c->lead.readings)), max(0, SHIELD_LEAD_BRAKING + x.lead_accel));
    const motion lead = headway_coast((motion){0, max(0, x.lead_speed - FLAWS_SPEED_NOISE), -harder}, FLAWS_BLIND_TIME);
    const double longer = -DT / log1p(-c->ego.response.low) - c->car.lag;
    x.gap += lead.position - x.lead_speed * FLAWS_BLIND_TIME - FLAWS_GAP_NOISE - longer * max(0, x.speed - x.lead_speed);
    x.lead_speed = lead.speed, x.lead_accel -= harder;
    return x;
}

static double cushioned(const controller *c, const state *x, interval in, double high, double shortfall)
{
    const double v = min(x->speed, FAST_SPEED);
    const double forgiven = v * v / 3 * (1 / c->comfortable.braking - 1 / min(braking_at(2 * v / 3), c->full.braking));
    if (x->accel < in.low || -x->lead_accel > SHIELD_ORDINARY_BRAKING || (high < in.low && shortfall > forgiven))
        in.low = VEHICLE_MIN_ACCEL;
    return min(max(high, in.low), steadily(c, x, in, c->keep + cushion(c, x->speed)));
}

/* The decision. */

/* The highest command that keeps the gap if the lead holds its present braking. */
static double graded(controller *c, const state *x, interval comfort)
{
    const double best = headway_closest(&c->car, x, VEHICLE_MIN_ACCEL, c->full, max(0, -x->lead_accel));
    if (best < c->keep - ROUNDING)
        c->keep = max(SHIELD_LAST_GAP, (best + SHIELD_LAST_GAP) / 2);
    const margin m = {gently, c, x, c->keep, 0};
    if (gently(&m, comfort.low) >= -ROUNDING)
        return largest(comfort, m);
    const double high = steadily(c, x, (interval){VEHICLE_MIN_ACCEL, comfort.high}, c->keep);
    if (!FLAWED)
        return high;
    if (c->guaranteed)
        return cushioned(c, x, comfort, high, -gently(&m, comfort.low));
    const state doubtful = doubted(c, *x);
    return steadily(c, &doubtful, (interval){VEHICLE_MIN_ACCEL, high}, SHIELD_LAST_GAP);
}

/* The highest command that leaves room for ordinary braking by the lead. */
static double follow(controller *c, const state *x, interval comfort)
{
    if (c->cramped && comfort_room(c, *x) >= 0)
        c->cramped = false;
    if (!c->cramped) {
        const double high = largest(comfort, (margin){in_comfort, c, x, 0, 0});
        if (high > comfort.low || comfort_margin(c, x, high) >= -ROUNDING)
            return high;
        c->cramped = true;
    }
    const double reopening = reopen(c, x, comfort, comfort_room);
    return min(reopening, graded(c, x, comfort));
}

/* Whether the guarantee can begin with the command u. */
bool headway_proves(const controller *c, const state *x, double u)
{
    if (FLAWED)
        return (!x->has_lead || (c->nearest >= SHIELD_MIN_GAP && wary_worst_room(c, *x, 0) >= 0)) && headway_bounded_margin(c, u) >= 0;
    return (!x->has_lead || x->gap >= SHIELD_MIN_GAP - ROUNDING) && worst_margin(c, x, u) >= 0;
}

/* Lowers high as far as the worst case demands, or so as to regain the guarantee. */
static double guarantee(controller *c, const state *x, double low, double high, headway_reason *reason)
{
    *reason = HEADWAY_TOO_CLOSE;
    if (!FLAWED && x->has_lead && x->lead_accel < -SHIELD_LEAD_BRAKING - ROUNDING)
        c->guaranteed = false, *reason = HEADWAY_LEAD_BRAKING;
    else if (!c->guaranteed)
        c->guaranteed = headway_proves(c, x, min(high, max(low, min(x->accel, 0))));
    else if (!FLAWED && x->has_lead && x->gap < SHIELD_MIN_GAP - ROUNDING)
        c->guaranteed = false, *reason = HEADWAY_GAP_LOST;

    if (c->guaranteed) {
        const margin m = {at_worst, c, x, 0, 0};
        *reason = HEADWAY_NO_REASON;
        c->keep = SHIELD_MIN_GAP;
        low = min(low, high);
        const double capped = largest((interval){low, high}, m);
        if (capped > low || at_worst(&m, low) >= 0)
            return capped;
        if (FLAWED || at_worst(&m, VEHICLE_MIN_ACCEL) >= -ROUNDING)
            return largest((interval){VEHICLE_MIN_ACCEL, low}, m);
        c->guaranteed = false, *reason = HEADWAY_LEAD_JUMPED;
    }
    return high <= low || !x->has_lead ? high : reopen(c, x, (interval){low, high}, worst_room);
}

/* Fills in all of the output but the command. */
headway_output headway_decide(controller *c, const state *x)
{
    headway_output d = {0, 0, {VEHICLE_MIN_ACCEL, VEHICLE_MIN_ACCEL}, HEADWAY_NORMAL, false, HEADWAY_NO_REASON};
    if (!state_is_finite(x)) {
        forget(c);
        d.mode = HEADWAY_EMERGENCY, d.reason = HEADWAY_NOT_FINITE;
        return d;
    }
    const interval comfort = d.safe = comfort_interval(c, x);
    if (SHIELD_LEAD_MODEL_IS_CONSTANT) {
        if (x->has_lead) {
            const margin m = {gently, c, x, SHIELD_MIN_GAP, 0};
            d.safe.high = largest(comfort, m);
            if (d.safe.high == d.safe.low && gently(&m, d.safe.low) < -ROUNDING)
                d.mode = HEADWAY_RECOVER;
        }
        return d;
    }

    double high = comfort.high;
    if (x->has_lead) {
        if (x->new_lead)
            forget(c);
        high = follow(c, x, comfort);
        if (FLAWED && high > comfort.low)
            high = keep_clear(c, x, (interval){comfort.low, high});
    }
    high = guarantee(c, x, comfort.low, high, &d.reason);
    d.safe = (interval){min(comfort.low, high), high};
    d.guaranteed = c->guaranteed;
    d.mode = high < comfort.low ? HEADWAY_EMERGENCY : c->guaranteed ? HEADWAY_NORMAL : HEADWAY_RECOVER;
    return d;
}
