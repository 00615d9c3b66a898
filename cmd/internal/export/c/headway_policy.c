/* The learned policy: standstill hold, features, network and guard. Generated. */
#include "headway_internal.h"
{{range $i, $l := .Layers}}
static const float weights{{$i}}[{{len (index $l.Weights 0)}}][{{len $l.Bias}}] = {
{{- range transpose $l.Weights}}
    { {{- floats .}}},
{{- end}}
};
static const float bias{{$i}}[{{len $l.Bias}}] = { {{- floats $l.Bias}}};
{{end}}
typedef struct {
    float at[{{.Outputs}}];
} outputs;

/* An input at or below zero after the first layer is a ReLU that is off.
 * "register" halves the time of a build without optimisation. */
static outputs network(const float *features)
{
{{- $input := "features"}}
{{- range $i, $l := .Layers}}
    float layer{{$i}}[{{len $l.Bias}}];
    for (int j = 0; j < {{len $l.Bias}}; j++)
        layer{{$i}}[j] = bias{{$i}}[j];
    for (int i = 0; i < {{len (index $l.Weights 0)}}; i++) {
        register const float x = {{$input}}[i], *w = weights{{$i}}[i];
{{- if $i}}
        if (x <= 0)
            continue;
{{- end}}
        for (register long j = 0; j < {{len $l.Bias}}; j++)
            layer{{$i}}[j] += w[j] * x;
    }
{{- $input = print "layer" $i}}
{{- end}}
    outputs out;
    for (int j = 0; j < {{.Outputs}}; j++)
        out.at[j] = {{$input}}[j];
    return out;
}

double headway_control(const state *x, double time_gap, interval safe, bool *holding)
{
{{- range .Control}}
    {{.}}
{{- end}}
}
