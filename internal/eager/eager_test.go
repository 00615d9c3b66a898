package eager

import (
	"io"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReaderGivesEarlyAndLateBytes(t *testing.T) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	go func() {
		defer w.Close()
		for _, word := range []string{"early ", "late ", "later"} {
			_, _ = w.WriteString(word)
			time.Sleep(10 * longestPoll)
		}
	}()
	eager := NewReader(r)
	got, err := io.ReadAll(eager)
	require.NoError(t, err)
	assert.Equal(t, "early late later", string(got))

	require.NoError(t, r.Close())
	_, err = eager.Read(got)
	assert.ErrorIs(t, err, os.ErrClosed)
}

func TestPollingRestsAfterAnOverrun(t *testing.T) {
	zeros, w, err := os.Pipe()
	require.NoError(t, err)
	defer zeros.Close()
	defer w.Close()
	_, err = w.Write(make([]byte, 2))
	require.NoError(t, err)

	polls := 0
	r := reader{file: zeros, ready: func() bool { polls++; time.Sleep(100 * time.Millisecond); return false }}
	for range 2 {
		_, err := r.Read(make([]byte, 1))
		require.NoError(t, err)
	}
	assert.Equal(t, 1, polls)
}
