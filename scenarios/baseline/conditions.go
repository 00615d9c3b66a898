package baseline

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/headway/headway/scenarios/judge"
)

// seed returns the baseline's seed, or the given one if it recorded none.
func (b *Baseline) seed(seed uint64) uint64 {
	_ = json.Unmarshal(b.conditions["seed"], &seed) // an error leaves it as it is
	return seed
}

// mismatches names the conditions that differ from the baseline's. One that the
// baseline's version did not have is no mismatch.
func (b *Baseline) mismatches(now judge.Conditions) ([]string, error) {
	if b.conditions["settings"] == nil {
		return []string{"it is of the first release, whose shield, traffic and default policy were others"}, nil
	}
	text, err := json.Marshal(now)
	if err != nil {
		return nil, err
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(text, &members); err != nil {
		return nil, err
	}
	return differences("", b.conditions, members), nil
}

// differences walks two JSON objects, and names each value by its dotted key.
func differences(prefix string, was, is map[string]json.RawMessage) (all []string) {
	for _, key := range slices.Sorted(maps.Keys(is)) {
		var oldObject, newObject map[string]json.RawMessage
		switch old, recorded := was[key]; {
		case !recorded:
		case json.Unmarshal(old, &oldObject) == nil && json.Unmarshal(is[key], &newObject) == nil:
			all = append(all, differences(prefix+key+".", oldObject, newObject)...)
		case meaning(prefix+key, scalar(old)) != meaning(prefix+key, scalar(is[key])):
			all = append(all, fmt.Sprintf("%s was %s, and is %s", strings.TrimPrefix(prefix+key, "settings."), scalar(old), scalar(is[key])))
		}
	}
	return all
}

// meaning is the same for all ways to type a condition.
func meaning(key, text string) string {
	switch text = strings.Trim(text, `"`); key {
	case "signals":
		return strings.Join(slices.Sorted(strings.SplitSeq(strings.ReplaceAll(text, " ", ""), ",")), ",")
	case "controller":
		return path.Clean(strings.ReplaceAll(text, `\\`, "/"))
	}
	return text
}

// scalar gives a JSON value one spelling, as another tool may have rewritten the file.
func scalar(value json.RawMessage) string {
	var (
		whole  uint64
		number float64
		text   string
	)
	switch {
	case json.Unmarshal(value, &whole) == nil:
		return fmt.Sprint(whole)
	case json.Unmarshal(value, &number) == nil:
		return fmt.Sprint(number)
	case json.Unmarshal(value, &text) == nil:
		return fmt.Sprintf("%q", text)
	}
	return string(value)
}
