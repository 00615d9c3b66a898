package schema

import (
	"flag"
	"os"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/yamlfile"
)

var update = flag.Bool("update", false, "rewrite the published schemas")

func TestPublishedFilesAreCurrent(t *testing.T) {
	t.Chdir("../../..")
	for path, generate := range published {
		want, err := generate()
		require.NoError(t, err)
		if *update {
			require.NoError(t, atomicfile.WriteBytes(path, want))
		}
		got, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, string(want), string(got), "%s is out of date; run: go generate ./cmd/internal/schema", path)
	}
}

// TestSchemaAgreesWithTheLoader asks an independent validator.
func TestSchemaAgreesWithTheLoader(t *testing.T) {
	validator, err := jsonschema.NewCompiler().Compile("../../../docs/schemas/config.schema.json")
	require.NoError(t, err)
	released, err := os.ReadFile("../../../testdata/released/config.yaml")
	require.NoError(t, err)
	for text, valid := range map[string]bool{
		string(released):               true,
		"reward.jerk: 1":               true,
		"shield.braking.slow: 4":       true,
		"shield: {braking.slow: 4}":    true,
		"shield.braking: {slow: 4}":    true,
		"training.hidden: [8, 8]":      true,
		"training.steps: '100_000'":    true,
		"shielded: off":                true,
		"vehicle:":                     true,
		"reward.jerks: 1":              false,
		"reward.jerk: much":            false,
		"shield.braking.slow.er: 4":    false,
		"shielded: maybe":              false,
		"shield: {braking.slow: [4]}":  false,
		"training: {vehicle.lag: 0.4}": false,
	} {
		root, err := yamlfile.Parse("a.yaml", []byte(text))
		require.NoError(t, err)
		assert.Equal(t, valid, root.Decode(new(agent.DefaultConfig())) == nil, "the loader, on %s", text)
		var document any
		require.NoError(t, yaml.Load([]byte(text), &document))
		assert.Equal(t, valid, validator.Validate(document) == nil, "the schema, on %s", text)
	}
}
