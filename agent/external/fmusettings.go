package external

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/headway/headway/internal/fmi"
	"github.com/headway/headway/safety"
)

// FixedSettings lists valid settings as an exported FMU records them.
func FixedSettings(cfg safety.Config) (list []fmi.Setting) {
	var sections map[string]map[string]json.RawMessage
	text, _ := json.Marshal(cfg) // valid settings are finite
	_ = json.Unmarshal(text, &sections)
	for _, section := range slices.Sorted(maps.Keys(sections)) {
		for _, key := range slices.Sorted(maps.Keys(sections[section])) {
			list = append(list, fmi.Setting{Key: strings.ToLower(section) + "." + key, Value: string(sections[section][key])})
		}
	}
	return list
}

// Mismatch returns a note if Headway exported the FMU under other settings than these.
func (f *FMU) Mismatch(cfg safety.Config) (notes []string) {
	const most = 3
	var differences []string
	for _, now := range FixedSettings(cfg) {
		for _, then := range f.archive.Settings {
			if then.Key == now.Key && then.Value != now.Value {
				differences = append(differences, fmt.Sprintf("%s is %.40s in it, and %s here", now.Key, then.Value, now.Value))
			}
		}
	}
	if len(differences) == 0 {
		return nil
	}
	if more := len(differences) - most; more > 0 {
		differences = append(differences[:most], fmt.Sprint(more, " more differ"))
	}
	return []string{fmt.Sprintf("%s: its shield was exported for another car, so its own guarantee may not hold: %s. Export and drive with the same --preset and --config.",
		f.file, strings.Join(differences, "; "))}
}
