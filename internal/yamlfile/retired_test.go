package yamlfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRetiredKeysAreDroppedWithOneNoteEach(t *testing.T) {
	type section struct {
		Rate float64  `yaml:"rate"`
		_    struct{} `retired:"old_rate,old_section"`
	}
	var got struct {
		Inline section `yaml:",inline"`
		Nested section `yaml:"nested"`
	}
	root, err := Parse("a.yaml", []byte("Old-Rate: 1\nnested:\n  rate: 2\n  old_rate: [3]\nnested.old_section.key: 4\n"))
	require.NoError(t, err)
	require.NoError(t, root.Decode(&got))
	require.NoError(t, root.Decode(&got))

	assert.Equal(t, section{Rate: 2}, got.Nested)
	assert.Equal(t, []string{
		"a.yaml:1: old_rate is no longer a setting, and is ignored",
		"a.yaml:4: old_rate is no longer a setting, and is ignored",
		"a.yaml:5: old_section is no longer a setting, and is ignored",
	}, root.Notes())
}
