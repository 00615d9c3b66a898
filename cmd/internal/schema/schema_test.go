package schema_test

import (
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/cmd/internal/schema"
	"github.com/headway/headway/internal/atomicfile"
)

var update = flag.Bool("update", false, "rewrite the published schemas")

func TestPublishedFilesAreCurrent(t *testing.T) {
	t.Chdir("../../..")
	for path, generate := range schema.Published {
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
