package fmi

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// A Setting is a dotted key of a settings file, with its value as JSON.
type Setting struct {
	Key   string `xml:"key,attr"`
	Value string `xml:"value,attr"`
}

// Settings lists those in a struct of sections, whose numbers must be finite.
func Settings[T any](config T) (list []Setting) {
	var sections map[string]map[string]json.RawMessage
	text, _ := json.Marshal(config)
	_ = json.Unmarshal(text, &sections)
	for _, section := range slices.Sorted(maps.Keys(sections)) {
		for _, key := range slices.Sorted(maps.Keys(sections[section])) {
			list = append(list, Setting{Key: strings.ToLower(section) + "." + key, Value: string(sections[section][key])})
		}
	}
	return list
}
