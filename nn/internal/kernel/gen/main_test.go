package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for name, want := range generate() {
		got, err := os.ReadFile(filepath.Join("..", name))
		require.NoError(t, err)
		// Git may check the files out with Windows line ends.
		current := strings.ReplaceAll(string(got), "\r", "") == string(want)
		require.True(t, current, "%s is stale: run go generate ./nn/...", name)
	}
}
