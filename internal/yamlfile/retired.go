package yamlfile

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A retiredUse is a place where a file sets a key that no longer exists.
type retiredUse struct {
	line int
	key  string
}

// RetiredKeys returns the keys that a struct, or one inlined in it, once had.
func RetiredKeys(t reflect.Type) (keys []string) {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for f := range t.Fields() {
		if list, ok := f.Tag.Lookup("retired"); ok {
			keys = append(keys, strings.Split(list, ",")...)
		} else if strings.Contains(f.Tag.Get("yaml"), ",inline") {
			keys = append(keys, RetiredKeys(f.Type)...)
		}
	}
	return keys
}

// Notes tell the user of each retired key that decoding has dropped from the
// node's file so far.
func (n Node) Notes() (notes []string) {
	var uses []retiredUse
	for use := range n.dropped.Range {
		uses = append(uses, use.(retiredUse))
	}
	slices.SortFunc(uses, func(a, b retiredUse) int { return cmp.Or(a.line-b.line, cmp.Compare(a.key, b.key)) })
	for _, use := range uses {
		notes = append(notes, fmt.Sprintf("%s:%d: %s is no longer a setting, and is ignored", n.file, use.line, use.key))
	}
	return notes
}
