/* Steps that Headway's Go code took under the same settings: whether each starts a drive, and its signals. */
#define HEADER "reset{{range .Signals}},{{.Name}}{{end}}"

static const double vectors[][1 + SIGNALS] = {
{{- range .Vectors}}
    { {{- .}}},
{{- end}}
};
