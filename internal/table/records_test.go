package table

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

func TestLongTablesKeepTheirOrderLinesAndFaults(t *testing.T) {
	const rows = 60_000 // several batches
	var text strings.Builder
	text.WriteString("n,word\n")
	for n := range rows {
		if fmt.Fprintf(&text, "%d,x", n); n%7000 == 6999 {
			text.WriteString(`"`)
		}
		text.WriteString("\n")
	}
	for _, end := range []error{io.EOF, os.ErrClosed} {
		r, err := NewReader("long.csv", io.MultiReader(strings.NewReader(text.String()), iotest.ErrReader(end)), func([]string) bool { return true })
		require.NoError(t, err)
		n := 0
		r.OnBrokenRow = func(string) {
			require.Equal(t, 6999, n%7000)
			n++
		}
		for ; r.Next(); n++ {
			require.Equal(t, fmt.Sprint(n, n+2), fmt.Sprint(r.Cell(0), " ", r.Line()))
		}
		require.Equal(t, rows, n)
		require.False(t, r.Next())
		if errors.Is(end, io.EOF) {
			require.NoError(t, r.Err())
		} else {
			require.ErrorIs(t, r.Err(), end)
		}
	}
}
