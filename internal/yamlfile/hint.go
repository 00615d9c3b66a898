package yamlfile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/headway/headway/internal/spelling"
)

// hint says what a key that is not among a section's fields may have been meant as.
// The section lies in a struct of the given layout.
func hint(key string, fields []field, layout reflect.Type) string {
	if name, value, ok := strings.Cut(key, ":"); ok {
		return fmt.Sprintf("; a colon needs a space after it, as in %.60q", name+": "+value)
	}
	if _, ok := Number(key); ok {
		return "; decimals take a point, not a comma"
	}
	var keys []string
	for _, f := range fields {
		if words, note, _ := strings.Cut(f.tag.Get("synonyms"), ":"); key != "" && slices.Contains(strings.Split(words, ","), key) {
			return fmt.Sprintf("; did you mean %q?%s", f.key, note)
		}
		keys = append(keys, f.key)
	}
	if near := spelling.Hint(key, keys); near != "" {
		return near
	}
	for _, section := range slices.Concat(fields, fieldsOf(layout)) {
		if slices.ContainsFunc(fieldsOf(section.typ), func(f field) bool { return f.key == key }) {
			return fmt.Sprintf("; did you mean it under %q?", section.key)
		}
	}
	if len(keys) == 0 {
		return ""
	}
	return "; the keys here are " + strings.Join(keys, ", ")
}
