/* The settings of this export, named after their keys. The car's limits allow for
 * the grip, and delays are rounded up to whole steps. To change one, export again. */
#ifndef HEADWAY_SETTINGS_H
#define HEADWAY_SETTINGS_H
{{range $name, $value := .Settings}}
#define {{$name}} {{$value}}
{{- end}}

/* The constants of Headway's package safety, which explains each. */
{{- range $name, $value := .Constants}}
#define {{$name}} {{$value}}
{{- end}}

#endif
