package baseline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unique"

	"github.com/headway/headway/internal/charset"

	"github.com/headway/headway/scenarios/judge"
)

// A Baseline is an earlier report.
type Baseline struct {
	records []record
	// conditions holds the report's other members, of which the first version has none.
	conditions map[string]json.RawMessage
}

// Read reads what [judge.Report.WriteJSON] wrote.
func Read(path string) (*Baseline, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var lines lineCounter
	decoder := json.NewDecoder(io.TeeReader(charset.NewReader(f), &lines)) // PowerShell redirects to UTF-16
	b := &Baseline{conditions: map[string]json.RawMessage{}}
	if err = b.read(decoder); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it is empty or cut short")
	} else if err == nil && len(b.records) == 0 {
		err = errors.New("it has no cases")
	}
	if err != nil {
		var unread lineCounter
		_, _ = io.Copy(&unread, decoder.Buffered()) // neither can fail
		return nil, fmt.Errorf(`%s:%d: this is not a result of "headway test --json": %w`, path, 1+lines-unread, err)
	}
	return b, nil
}

// A lineCounter counts the line breaks that are written to it.
type lineCounter int

func (n *lineCounter) Write(text []byte) (int, error) {
	*n += lineCounter(bytes.Count(text, []byte("\n")))
	return len(text), nil
}

// read takes one case at a time, since a report can be far larger than its records.
func (b *Baseline) read(decoder *json.Decoder) error {
	if err := nextIs(decoder, '{'); err != nil {
		return err
	}
	for decoder.More() {
		key, err := decoder.Token()
		if key == "cases" {
			err = b.readCases(decoder)
		} else if err == nil {
			var value json.RawMessage
			err = decoder.Decode(&value)
			b.conditions[fmt.Sprint(key)] = value
		}
		if err != nil {
			return err
		}
	}
	return nextIs(decoder, '}')
}

func (b *Baseline) readCases(decoder *json.Decoder) error {
	if err := nextIs(decoder, '['); err != nil {
		return err
	}
	for decoder.More() {
		var c struct {
			judge.Outcome
			Texts  []string  `json:"failures"`
			Misses []float64 `json:"misses"`
		}
		if err := decoder.Decode(&c); err != nil {
			return err
		}
		for i, text := range c.Texts {
			key, _, _ := strings.Cut(text, ":")
			f := judge.Failure{Key: unique.Make(key).Value(), Miss: unknown}
			if i < len(c.Misses) {
				f.Miss = c.Misses[i]
			}
			c.Failures = append(c.Failures, f)
		}
		b.records = append(b.records, newRecord(&c.Outcome))
	}
	return nextIs(decoder, ']')
}

func nextIs(decoder *json.Decoder, want json.Delim) error {
	got, err := decoder.Token()
	if err == nil && got != want {
		err = fmt.Errorf("found %v in place of %v", got, want)
	}
	return err
}
