package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headway/headway/scenarios/judge"
)

func TestTraceNamesKeepAnyScript(t *testing.T) {
	for _, c := range []struct{ name, want string }{
		{"Slow target, 20 km/h", "01-slow-target-20-km-h.csv"},
		{"Резкое торможение", "01-резкое-торможение.csv"},
		{"急ブレーキ／２", "01-急ブレーキ-２.csv"},
		{"तेज़ ब्रेक", "01-तेज़-ब्रेक.csv"},
		{"⚠️ ../", "01.csv"},
		{strings.Repeat("a", 99), "01-" + strings.Repeat("a", 80) + ".csv"},
		{"a" + strings.Repeat("𠮷", 99), "01-a" + strings.Repeat("𠮷", 59) + ".csv"},
	} {
		var o judge.Outcome
		o.Name = c.name
		assert.Equal(t, c.want, traceName(o, 10))
	}
}
