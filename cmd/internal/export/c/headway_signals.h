/* One step on an array of numbers, for the test program and the FMU. */
#include "headway.h"

enum {
{{- range .Signals}}
    {{upper .Name}},
{{- end}}
    SIGNALS
};

/* Reads the inputs in v, and sets the outputs. The count of objects must be within its limit. */
static void step_signals(headway_controller *c, double *v)
{
    headway_object objects[HEADWAY_MAX_OBJECTS];
    headway_input in = {.objects = objects};
{{- if not .Layers}}
    double request;
{{- end}}
{{- range .Signals}}{{if not .Output}}
    {{.Field}} = {{if eq .Type "Integer"}}(int){{end}}v[{{upper .Name}}]{{if eq .Type "Boolean"}} != 0{{end}};
{{- end}}{{end}}
{{if .Layers}}
    const headway_output out = headway_step(c, &in);
{{- else}}
    headway_observe(c, &in);
    const headway_output out = headway_admit(c, request);
{{- end}}
{{- range .Signals}}{{if .Output}}
    v[{{upper .Name}}] = {{.Field}};
{{- end}}{{end}}
}
