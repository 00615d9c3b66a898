// Package schema generates the JSON Schemas with which editors check Headway's
// YAML files. Keys come from the types' yaml tags, and their descriptions from
// the fields' comments, so it needs the source. The manual's page of settings
// comes from the same place. Its test keeps these files current.
package schema

//go:generate go test . -update

import (
	"encoding"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/invopop/jsonschema"
)

const module = "github.com/headway/headway"

// A format is one kind of YAML file.
type format struct {
	title  string
	layout reflect.Type
	// formulas says that any single value may be text with a $parameter in it.
	formulas bool
}

// generate returns the file's schema. It must run in the repository's root.
func (f format) generate() ([]byte, error) {
	s, err := f.reflect()
	if err != nil {
		return nil, err
	}
	widen(s, f.layout, "#")
	text, err := json.MarshalIndent(s, "", "  ")
	return append(text, '\n'), err
}

func (f format) reflect() (*jsonschema.Schema, error) {
	r := jsonschema.Reflector{
		FieldNameTag:               "yaml",
		RequiredFromJSONSchemaTags: true,
		Anonymous:                  true,
		DoNotReference:             true,
		Mapper:                     f.single,
		CommentMap:                 map[string]string{},
	}
	for _, dir := range []string{"agent", "cmd/internal/schema", "safety", "scenarios", "sim", "td3", "vehicle"} {
		if err := r.AddGoComments(module, dir); err != nil {
			return nil, err
		}
	}
	r.LookupComment = func(t reflect.Type, field string) string {
		name, _, _ := strings.Cut(t.Name(), "[") // less its type arguments
		return describe(t, field, r.CommentMap[t.PkgPath()+"."+name+"."+field])
	}
	s := r.ReflectFromType(f.layout)
	s.Title, s.Description = f.title, ""
	return s, nil
}

// describe turns a field's comment into one line that calls it by its key.
func describe(t reflect.Type, field, comment string) string {
	words := strings.Fields(comment)
	if len(words) > 0 && words[0] == field {
		f, _ := t.FieldByName(field)
		words[0], _, _ = strings.Cut(f.Tag.Get("yaml"), ",")
	}
	return strings.Join(words, " ")
}

// single returns the schema of a value that may be written as text, or else nil.
func (f format) single(t reflect.Type) *jsonschema.Schema {
	const (
		quantity = `^\s*[-+]?[0-9.]`
		formula  = `\$`
	)
	var kind string
	var patterns []string
	switch v := reflect.Zero(t); {
	case v.CanFloat():
		kind = "number"
	case v.CanInt() || v.CanUint():
		kind = "integer"
	case v.Kind() == reflect.Bool:
		kind = "boolean"
	}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		patterns = append(patterns, quantity)
	}
	if f.formulas {
		patterns = append(patterns, formula)
	}
	if kind == "" || len(patterns) == 0 {
		return nil
	}
	return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: kind}, {Type: "string", Pattern: strings.Join(patterns, "|")}}}
}
