package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/headway/headway/internal/charset"
)

// The header must end within this much of the start of a file.
const (
	maxTitleLines = 100
	maxTitleBytes = 1 << 18
)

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
	text, lines, err := peekLines(file, source)
	if err != nil {
		return nil, err
	}
	for i, line := range lines {
		for _, separator := range ",;\t| " {
			if names := splitHeader(line, separator); len(names) > 1 && isHeader(names) {
				return newReader(file, text, lines[:i+1], names, separator)
			}
		}
	}
	return nil, newHeaderError(file, lines)
}

// NewReaderAtRow is for a table that may have no header. It starts at the first
// line whose cells isRow accepts. The names are those on the line above, if that
// has as many, or else "column 1" and so on.
func NewReaderAtRow(file string, source io.Reader, isRow func(names, cells []string) bool) (*Reader, error) {
	text, lines, err := peekLines(file, source)
	if err != nil {
		return nil, err
	}
	above := ""
	for i, line := range lines {
		for _, separator := range ";\t|, " { // among numbers, a comma may be a decimal mark
			cells, names := split(line, separator), splitHeader(above, separator)
			if len(names) != len(cells) {
				names = make([]string, len(cells))
				for j := range names {
					names[j] = fmt.Sprint("column ", j+1)
				}
			}
			if len(cells) > 1 && isRow(names, cells) {
				return newReader(file, text, lines[:i], names, separator)
			}
		}
		if filled(line) {
			above = line
		}
	}
	return nil, newHeaderError(file, lines)
}

// peekLines returns a file as text, and the lines among which its header must be.
func peekLines(file string, source io.Reader) (text *bufio.Reader, lines []string, _ error) {
	text = bufio.NewReaderSize(charset.NewReader(source), maxTitleBytes)
	top, err := text.Peek(maxTitleBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, fmt.Errorf("%s: %w", file, err)
	}
	if len(bytes.TrimSpace(top)) == 0 {
		return nil, nil, fmt.Errorf("%s: the file is empty", file)
	}
	if !bytes.Contains(top, []byte("\n")) && bytes.Contains(top, []byte("\r")) { // as Excel's "CSV (Macintosh)" ends its lines
		return peekLines(file, transform.NewReader(text, runes.Map(returnToNewline)))
	}
	for line := range strings.Lines(string(top)) {
		if lines = append(lines, line); len(lines) == maxTitleLines {
			break
		}
	}
	return text, lines, nil
}

func newHeaderError(file string, lines []string) error {
	likeliest := &HeaderError{File: file, Line: 1, Names: []string{strings.TrimSpace(lines[0])}}
	for i, line := range lines {
		if strings.Contains(line, "\x00") {
			return fmt.Errorf("%s:%d: this is not a text file; save it as CSV in UTF-8", file, i+1)
		}
		for _, separator := range ",;\t|" {
			if names := splitHeader(line, separator); len(names) > len(likeliest.Names) {
				likeliest.Line, likeliest.Names = i+1, names
			}
		}
	}
	return likeliest
}

func returnToNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

// newReader reads the rows that follow the first lines of a text.
func newReader(file string, text *bufio.Reader, before, header []string, separator rune) (*Reader, error) {
	r := &Reader{Header: header, file: file, headerLine: len(before), line: max(1, len(before)),
		records: records{csv: newCSV(text, separator)}, width: len(header), decimals: make([]byte, len(header))}
	for r.width > 0 && header[r.width-1] == "" {
		r.width--
	}
	_, err := text.Discard(len(strings.Join(before, "")))
	return r, err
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

// splitHeader is split for a line of names, which may be written as a comment.
func splitHeader(line string, separator rune) []string {
	return split(strings.TrimLeft(line, "# "), separator)
}
