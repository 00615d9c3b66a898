package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBarFitsItsColumns(t *testing.T) {
	assert.Equal(t, "[==      ] ", bar(1, 4, 11))
	assert.Equal(t, "[========] ", bar(4, 4, 11))
	assert.Empty(t, bar(1, 4, -20))
}
