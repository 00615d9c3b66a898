// Package charset decodes files that say what their encoding is. Any other is UTF-8.
package charset

import (
	"encoding/xml"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader heeds a byte order mark, as Windows programs write one, and drops it.
func NewReader(source io.Reader) io.Reader {
	return transform.NewReader(source, unicode.BOMOverride(transform.Nop))
}

// NewXMLDecoder also heeds the encoding that the document declares.
func NewXMLDecoder(source io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(NewReader(source))
	decoder.CharsetReader = func(name string, text io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(name), "utf-16") { // its declaration could be read, so it is decoded already
			return text, nil
		}
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(text), nil
	}
	return decoder
}
