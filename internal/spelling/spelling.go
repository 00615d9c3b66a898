// Package spelling guesses which name was meant.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name of which word is most likely a misspelling.
func Nearest(word string, names []string) (nearest string, ok bool) {
	const longest = 200 // bytes; nothing longer is a slip of the finger
	if len(word) > longest {
		return "", false
	}
	least := max(3, len(word)/3+1)
	for _, name := range names {
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(name)); d < least && d < len(name) {
			nearest, least, ok = name, d, true
		}
	}
	return nearest, ok
}
