/* One step: observe, shield, choose, compensate. */
#include <string.h>

#include "headway_internal.h"

void headway_reset(controller *c)
{
    memset(c, 0, sizeof *c);
    headway_shield_reset(c);
    headway_flaws_reset(c);
}

headway_output headway_step(controller *c, const headway_input *in)
{
    const state *x = &in->state;
    if (FLAWED) {
        headway_observe(c, in);
        x = &c->estimate;
    }
    headway_output out = headway_decide(c, x);
    if (FLAWED)
        headway_withhold(c, &out);
    out.command = headway_control(x, in->time_gap, out.safe, &c->holding);
    out.send = c->sent = FLAWED ? headway_compensate(c, out.command) : out.command;
    return out;
}

void headway_amend(controller *c, double sent) { c->sent = sent; }
