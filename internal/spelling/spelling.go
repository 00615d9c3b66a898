// Package spelling matches names as people write them, and guesses which was meant.
package spelling

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Letters reduces a name to lower-case letters and digits.
func Letters(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '²':
			return '2'
		case r == '³':
			return '3'
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == utf8.RuneError: // or µs in another encoding would pass for s
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Hint returns the end of a message about an unknown word: `; did you mean "name"?`,
// or "" if it is no likely misspelling of any of the names.
func Hint(word string, names []string) (hint string) {
	const longest = 200 // bytes; nothing longer is a slip of the finger
	if len(word) > longest {
		return ""
	}
	word = strings.ToLower(word)
	least := max(3, len(word)/3+1)
	for _, name := range names {
		d := levenshtein.ComputeDistance(word, strings.ToLower(name))
		// Two edits make another word of a short one, unless they swap its letters.
		if near := d < len(name) && (d == 1 || 2*d < len(name)); d < least && (near || sameLetters(word, name)) {
			hint, least = fmt.Sprintf("; did you mean %q?", name), d
		}
	}
	return hint
}

func sameLetters(a, b string) bool {
	sorted := func(s string) []rune { return slices.Sorted(slices.Values([]rune(Letters(s)))) }
	return slices.Equal(sorted(a), sorted(b))
}
