package spelling

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHintNamesOnlyALikelySlip(t *testing.T) {
	names := []string{"name", "gap", "at", "speed", "accel"}
	for word, want := range map[string]string{"acecl": "accel", "gpa": "gap", "Gaps": "gap", "ta": "at", "sped": "speed", "acell": "accel"} {
		assert.Equal(t, `; did you mean "`+want+`"?`, Hint(word, names), word)
	}
	for _, word := range []string{"lane", "grip", "x", "time"} {
		assert.Empty(t, Hint(word, names), word)
	}
}
