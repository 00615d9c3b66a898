package table

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/finite"
)

// Write writes rows of cells as a CSV file, atomically.
func Write(path string, rows [][]string) error {
	return atomicfile.Write(path, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
}

// NumberCell returns a number at full precision, or an empty cell if it is not finite.
func NumberCell(v float64) string {
	if !finite.Is(v) {
		return ""
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// TextCell returns a user's text as a cell that no spreadsheet takes for a formula.
func TextCell(text string) string {
	if strings.IndexAny(text, "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}
