// Package table reads CSV files as people and spreadsheets save them: with any
// common separator, decimal points or commas, a byte order mark, a title above
// the header, comments and empty rows. Its errors name the file and the line.
package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// A Reader steps through the rows of a table.
type Reader struct {
	// Header holds the names of the columns, without surrounding space.
	Header []string
	// OnBrokenRow, if set, is told of each row with too few or too many cells, or
	// a stray quote. Such a row is then passed over, where it would end the table.
	OnBrokenRow func(cause string)

	file       string
	headerLine int
	width      int // cells up to the last that has a name
	records    records
	row        []string
	line       int
	// The decimal mark, '.' or ',', of the file's first number that has one, and of each column's last.
	decimal  byte
	decimals []byte
	proven   bool // some number has shown that the first mark is not that of thousands
	err      error
}

// Prepend names a first column that the header leaves out. Call it before Next.
func (r *Reader) Prepend(name string) {
	r.Header = slices.Insert(r.Header, 0, name)
	r.width, r.decimals = r.width+1, append(r.decimals, 0)
}

// Next moves to the next row that is not empty. After the last, or a fault that
// [Reader.Err] then gives, it returns false.
func (r *Reader) Next() bool {
	for r.err == nil {
		record := r.records.read()
		if errors.Is(record.err, io.EOF) {
			return false
		} else if record.err != nil {
			r.unreadable(record.err)
			continue
		}
		row := record.cells
		r.row, r.line = row, r.headerLine+record.line
		switch {
		case !slices.ContainsFunc(row, filled), isComment(row):
		case len(row) < r.width:
			r.broken(fmt.Sprintf("the row has %d cells but the header has %d; is the file cut short?", len(row), r.width))
		case len(row) > len(r.Header) && slices.ContainsFunc(row[len(r.Header):], filled):
			r.broken(fmt.Sprintf("the row has %d cells but the header has %d", len(row), len(r.Header)))
		default:
			return true
		}
	}
	return false
}

// spreadsheetError matches cells such as #DIV/0!, #N/A and ####, in any language.
var spreadsheetError = regexp.MustCompile(`^#(#+|[¡¿]?\p{Lu}[\p{Lu}/0_.]+[!?]?)$`)

// isComment tells a remark from a row of data that starts with a spreadsheet's error.
func isComment(row []string) bool {
	return strings.HasPrefix(row[0], "#") && (!spreadsheetError.MatchString(row[0]) || !slices.ContainsFunc(row[1:], filled))
}

func filled(cell string) bool { return strings.TrimSpace(cell) != "" }

func (r *Reader) broken(cause string) {
	if r.OnBrokenRow != nil {
		r.OnBrokenRow(cause)
	} else {
		r.err = r.Errorf("%s", cause)
	}
}

func (r *Reader) unreadable(err error) {
	e, ok := errors.AsType[*csv.ParseError](err)
	if !ok {
		r.err = fmt.Errorf("%s: %w", r.file, err)
	} else if r.line = r.headerLine + e.StartLine; e.Line == e.StartLine {
		r.broken(e.Err.Error())
	} else { // an open quote has swallowed other rows
		r.err = r.Errorf("%w", e.Err)
	}
}

// Stop waits until nothing reads ahead in the source. Whoever borrows a source calls
// it before returning. A file may be closed without it.
func (r *Reader) Stop() { r.records.filling.Wait() }

// Err returns the fault that ended the rows early, if any.
func (r *Reader) Err() error { return r.err }

// Line returns the number of the present row's line, or before the first, the header's.
func (r *Reader) Line() int { return r.line }

// Cell returns the text in a named column of the present row, without surrounding space.
func (r *Reader) Cell(column int) string { return strings.TrimSpace(r.row[column]) }

// Errorf returns an error at the present line.
func (r *Reader) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", r.file, r.line, fmt.Errorf(format, args...))
}
