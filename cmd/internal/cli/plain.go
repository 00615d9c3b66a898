package cli

import (
	"strconv"
	"strings"
	"unicode"
)

// Plain spells out the control characters in a user's text, as Go's escapes, so
// that a terminal shows them and does not obey them.
func Plain(text string) string {
	var plain strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			plain.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			plain.WriteRune(r)
		}
	}
	return plain.String()
}

// plainLines is [Plain], but that it keeps the breaks between lines.
func plainLines(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = Plain(lines[i])
	}
	return strings.Join(lines, "\n")
}
