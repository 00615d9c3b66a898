/* The network's weights, by input, and its biases. Zeros pad a hidden layer to whole vectors. */
{{- range $i, $l := .Layers}}

static const float weights{{$i}}[{{len $l.Weights}}][{{len $l.Bias}}] = {
{{- range $l.Weights}}
    { {{- floats .}}},
{{- end}}
};
static const float bias{{$i}}[{{len $l.Bias}}] = { {{- floats $l.Bias}}};
{{- end}}
