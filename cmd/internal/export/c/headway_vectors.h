/* Steps that Headway's Go code took under the same settings. Generated. */
#define HEADER "{{join .Columns ","}}"
enum { {{upper (join .Columns ", ")}}, COLUMNS };

static const double vectors[][COLUMNS] = {
{{- range .Vectors}}
    { {{- join . ","}}},
{{- end}}
};
