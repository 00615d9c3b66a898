/* The shield, translated from Headway's Go source by "headway export". The functions
 * of headway.h, and the settings, are at the end. To change one, export again. */
#include "headway.h"

{{prelude}}
{{.Functions "safety.Shield.Observe" "safety.Shield.Admit" "safety.Shield.Amend" "safety.Reading.Add"}}
// ---- headway.h ----

static const headway_shield initial_shield = {{.Shield}};
{{if .Layers}}
static const headway_policy_actor initial_actor = {{.Actor}};
{{end}}
void headway_reset(headway_controller *c)
{
    c->shield = initial_shield;
{{- if .Layers}}
    c->actor = initial_actor;
{{- end}}
}

const headway_observation *headway_observe(headway_controller *c, const headway_input *in)
{
    headway_reading r = {
        .state = in->state, .time_gap = in->time_gap, .blind = in->blind,
        .has_pedal = in->has_pedal, .pedal = in->pedal, .length = in->length, .width = in->width,
    };
    for (size_t i = 0; i < in->object_count; i++)
        safety_reading_add(&r, in->objects[i]);
    return safety_shield_observe(&c->shield, &r);
}

headway_output headway_admit(headway_controller *c, double request)
{
    const headway_command command = safety_shield_admit(&c->shield, request);
    const headway_decision *d = &command.decision;
    return (headway_output){command.send, command.accel, d->interval, d->mode, d->guaranteed, d->reason, d->survives};
}

void headway_amend(headway_controller *c, double sent) { safety_shield_amend(&c->shield, sent); }
