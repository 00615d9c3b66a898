package schema_test

import (
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/schema"
)

var update = flag.Bool("update", false, "rewrite the published schemas")

func TestPublishedSchemasAreCurrent(t *testing.T) {
	t.Chdir("../..")
	for path, file := range schema.Published {
		want, err := file.Generate()
		require.NoError(t, err)
		if *update {
			require.NoError(t, atomicfile.WriteBytes(path, want))
		}
		got, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.JSONEq(t, string(want), string(got), "%s is out of date; run: go generate ./internal/schema", path)
	}
}
