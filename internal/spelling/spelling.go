// Package spelling guesses which name was meant.
package spelling

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Hint returns the end of a message about an unknown word: `; did you mean "name"?`,
// or "" if it is no likely misspelling of any of the names.
func Hint(word string, names []string) (hint string) {
	const longest = 200 // bytes; nothing longer is a slip of the finger
	if len(word) > longest {
		return ""
	}
	least := max(3, len(word)/3+1)
	for _, name := range names {
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(name)); d < least && d < len(name) {
			hint, least = fmt.Sprintf("; did you mean %q?", name), d
		}
	}
	return hint
}
