// Package table reads CSV files as people and spreadsheets save them: with any
// common separator, decimal points or commas, a byte order mark, a title above
// the header, comments and empty rows. Its errors name the file and the line.
package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// The header must end within this much of the start of a file.
const (
	maxTitleLines = 100
	maxTitleBytes = 1 << 18
)

const separators = ",;\t| "

// A Reader steps through the rows of a table.
type Reader struct {
	// Header holds the names of the columns, without surrounding space.
	Header []string

	file       string
	headerLine int
	width      int // cells up to the last that has a name
	csv        *csv.Reader
	row        []string
	line       int
	// The decimal mark, '.' or ',', of the file's first number that has one, and of each column's last.
	decimal  byte
	decimals []byte
	err      error
}

// A HeaderError says that no line near the top of a file is the wanted header.
type HeaderError struct {
	File string
	// Line and Names are those of the line that looks most like a header.
	Line  int
	Names []string
}

func (e *HeaderError) Error() string {
	return fmt.Sprintf("%s:%d: the needed columns are not among %.200q", e.File, e.Line, strings.Join(e.Names, ", "))
}

// NewReader starts after the first line whose cells isHeader accepts. That line
// also settles the separator. The file's name is for errors.
func NewReader(file string, source io.Reader, isHeader func(names []string) bool) (*Reader, error) {
	text := bufio.NewReaderSize(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), maxTitleBytes)
	top, err := text.Peek(maxTitleBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if len(bytes.TrimSpace(top)) == 0 {
		return nil, fmt.Errorf("%s: the file is empty", file)
	}
	if !bytes.Contains(top, []byte("\n")) && bytes.Contains(top, []byte("\r")) { // as Excel's "CSV (Macintosh)" ends its lines
		return NewReader(file, transform.NewReader(text, runes.Map(returnToNewline)), isHeader)
	}

	likeliest := &HeaderError{File: file}
	number, offset := 0, 0
	for line := range strings.Lines(string(top)) {
		if number, offset = number+1, offset+len(line); number > maxTitleLines {
			break
		}
		if strings.Contains(line, "\x00") {
			return nil, fmt.Errorf("%s:%d: this is not a text file; save it as CSV in UTF-8", file, number)
		}
		for _, separator := range separators {
			names := split(strings.TrimLeft(line, "# "), separator)
			if len(names) > 1 && isHeader(names) {
				_, err := text.Discard(offset)
				return newReader(file, number, names, newCSV(text, separator)), err
			}
			if len(names) > len(likeliest.Names) && separator != ' ' {
				likeliest.Line, likeliest.Names = number, names
			}
		}
	}
	return nil, likeliest
}

func returnToNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

func newReader(file string, line int, header []string, rows *csv.Reader) *Reader {
	r := &Reader{Header: header, file: file, headerLine: line, line: line, csv: rows, width: len(header), decimals: make([]byte, len(header))}
	for r.width > 0 && header[r.width-1] == "" {
		r.width--
	}
	return r
}

func newCSV(text io.Reader, separator rune) *csv.Reader {
	c := csv.NewReader(text)
	c.Comma, c.FieldsPerRecord, c.ReuseRecord = separator, -1, true
	c.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return c
}

// split returns the cells of a line, or none if it is not CSV with that separator.
func split(line string, separator rune) []string {
	cells, err := newCSV(strings.NewReader(line), separator).Read()
	if err != nil {
		return nil
	}
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

// Prepend names a first column that the header leaves out. Call it before Next.
func (r *Reader) Prepend(name string) {
	r.Header = slices.Insert(r.Header, 0, name)
	r.width++
}

// Next moves to the next row that is not empty. After the last, or a fault that
// [Reader.Err] then gives, it returns false.
func (r *Reader) Next() bool {
	for r.err == nil {
		row, err := r.csv.Read()
		if err != nil {
			r.stop(err)
			return false
		}
		line, _ := r.csv.FieldPos(0)
		r.row, r.line = row, r.headerLine+line
		switch {
		case !slices.ContainsFunc(row, filled), isComment(row):
		case len(row) < r.width:
			r.err = r.Errorf("the row has %d cells but the header has %d; is the file cut short?", len(row), r.width)
		case len(row) > len(r.Header) && slices.ContainsFunc(row[len(r.Header):], filled):
			r.err = r.Errorf("the row has %d cells but the header has %d", len(row), len(r.Header))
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

func (r *Reader) stop(err error) {
	if e, ok := errors.AsType[*csv.ParseError](err); ok {
		r.line = r.headerLine + e.StartLine
		r.err = r.Errorf("%w", e.Err)
	} else if !errors.Is(err, io.EOF) {
		r.err = fmt.Errorf("%s: %w", r.file, err)
	}
}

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
