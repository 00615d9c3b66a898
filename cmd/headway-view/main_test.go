package main

import (
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestScreenshotNeedsNoDisplay(t *testing.T) {
	shoot := func(at string) []byte {
		path := filepath.Join(t.TempDir(), "frame.png")
		require.Zero(t, run([]string{"--at", at, "--size", "640x400", "--screenshot", path}))
		file, err := os.Open(path)
		require.NoError(t, err)
		defer file.Close()
		config, err := png.DecodeConfig(file)
		require.NoError(t, err)
		assert.Equal(t, [2]int{640, 400}, [2]int{config.Width, config.Height})
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		return data
	}
	assert.NotEqual(t, shoot("1"), shoot("6"))
}

func TestBadUsageExitsWithTwo(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, args := range [][]string{
		{"no-such-file.csv"}, {"--at", "NaN"}, {"--size", "big"}, {"--size", "99999x500"}, {"--screenshot", "frame.jpg"},
	} {
		assert.Equal(t, 2, run(append([]string{"--screenshot", "frame.png"}, args...)), args)
	}
	assert.NoFileExists(t, "frame.png")
}
