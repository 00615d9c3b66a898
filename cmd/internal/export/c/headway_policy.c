/* The learned policy. Its hold, features and guard are translated from Headway's Go
 * source by "headway export". The network and headway_step are at the end. */
#include "headway.h"
#include "headway_weights.h"

{{prelude}}
{{.Functions "agent/policy.Actor.Consider" "agent/policy.Actor.Act"}}
// ---- the network ----

/* An input at or below zero after the first layer is a ReLU that is off.
 * "register" halves the time of a build without optimisation. */
static void network(float *output, const float *features)
{
{{- $input := "features"}}
{{- $size := 0}}
{{- range $i, $l := .Layers}}
    float layer{{$i}}[{{len $l.Bias}}];
    for (int j = 0; j < {{len $l.Bias}}; j++)
        layer{{$i}}[j] = bias{{$i}}[j];
    for (int i = 0; i < {{len $l.Weights}}; i++) {
        register const float x = {{$input}}[i], *w = weights{{$i}}[i];
{{- if $i}}
        if (x <= 0)
            continue;
{{- end}}
        for (register long j = 0; j < {{len $l.Bias}}; j++)
            layer{{$i}}[j] += w[j] * x;
    }
{{- $input = print "layer" $i}}
{{- $size = len $l.Bias}}
{{- end}}
    for (int j = 0; j < {{$size}}; j++)
        output[j] = {{$input}}[j];
}

headway_output headway_step(headway_controller *c, const headway_input *in)
{
    headway_observation obs = *headway_observe(c, in);
    headway_float_x4 output = {0};
    if (policy_actor_consider(&c->actor, &obs))
        network(output.at, c->actor.features.at);
    return headway_admit(c, policy_actor_act(&c->actor, &output));
}
