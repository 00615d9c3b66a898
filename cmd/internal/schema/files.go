package schema

import (
	"reflect"

	"github.com/invopop/jsonschema"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

var (
	scenario = format{title: "Headway scenario", layout: reflect.TypeFor[Scenario](), formulas: true}
	settings = format{title: "Headway settings", layout: reflect.TypeFor[agent.Config]()}
)

// published holds what generates each file, by its path in the repository.
var published = map[string]func() ([]byte, error){
	"docs/schemas/scenario.schema.json": scenario.generate,
	"docs/schemas/config.schema.json":   settings.generate,
	"docs/settings.md":                  reference,
}

// Scenario gives types to the two keys of a scenario file that its reader takes apart itself.
type Scenario struct {
	scenarios.Scenario `yaml:",inline"`
	// Matrix makes one case for each combination of its parameters' values. A
	// parameter is a list of values, a list of rows that vary together, or a range.
	Matrix map[string]axis `yaml:"matrix"`
	// Settings change the car, its sensors or the shield's limits for this scenario.
	Settings sim.Config `yaml:"settings"`
}

type axis struct{}

func (axis) JSONSchema() *jsonschema.Schema {
	value := &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "number"}, {Type: "string"}, {Type: "boolean"}}}
	row := &jsonschema.Schema{Type: "object", AdditionalProperties: value}
	span := &jsonschema.Schema{
		Type: "object", Properties: jsonschema.NewProperties(),
		Required: []string{"from", "to", "step"}, AdditionalProperties: jsonschema.FalseSchema,
	}
	for _, key := range span.Required {
		span.Properties.Set(key, value)
	}
	return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "array", Items: value}, {Type: "array", Items: row}, span, value}}
}
