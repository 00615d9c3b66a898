package schema

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/headway/headway/internal/yamlfile"
)

// widen makes the schema of a type take what yamlfile takes beyond the plain layout:
// dotted keys, retired ones, an empty section, "off" for false, and 100_000.
// The pointer says where s is in its file.
func widen(s *jsonschema.Schema, t reflect.Type, pointer string) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	orElse := func(kind string) { s.Type, s.Extras = "", map[string]any{"type": []string{s.Type, kind}} }
	switch {
	case s.Type == "boolean":
		orElse("string")
		s.Pattern = "^(yes|no|on|off)$"
	case s.Type == "integer" || s.Type == "number":
		orElse("string")
		s.Pattern = `^[-+]?[0-9][0-9_.]*([eE][-+]?[0-9]+)?$`
	case s.Type == "array" && s.Items != nil && t.Kind() == reflect.Slice:
		widen(s.Items, t.Elem(), pointer+"/items")
	case s.Type == "object" && s.Properties != nil && t.Kind() == reflect.Struct:
		if len(s.Required) == 0 && pointer != "#" {
			orElse("null")
		}
		widenSection(s, t, pointer)
	}
}

func widenSection(s *jsonschema.Schema, t reflect.Type, pointer string) {
	added := map[string]*jsonschema.Schema{}
	for key, inner := range yamlfile.Keys(t) {
		section, ok := s.Properties.Get(key)
		if !ok {
			continue
		}
		widen(section, inner, pointer+"/properties/"+key)
		if section.Properties == nil {
			continue
		}
		for name := range section.Properties.KeysFromOldest() {
			added[key+"."+name] = &jsonschema.Schema{Ref: fmt.Sprintf("%s/properties/%s/properties/%s", pointer, key, name)}
		}
	}
	for _, key := range yamlfile.RetiredKeys(t) {
		added[key] = &jsonschema.Schema{Deprecated: true, Description: "no longer a setting, and ignored"}
	}
	for _, key := range slices.Sorted(maps.Keys(added)) {
		s.Properties.Set(key, added[key])
	}
}
