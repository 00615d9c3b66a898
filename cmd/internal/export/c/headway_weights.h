/* The network's weights, by input, and its biases. */
{{- range $i, $l := .Layers}}

static const float weights{{$i}}[{{len (index $l.Weights 0)}}][{{len $l.Bias}}] = {
{{- range transpose $l.Weights}}
    { {{- floats .}}},
{{- end}}
};
static const float bias{{$i}}[{{len $l.Bias}}] = { {{- floats $l.Bias}}};
{{- end}}
