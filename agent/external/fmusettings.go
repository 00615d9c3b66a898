package external

import (
	"fmt"
	"strings"

	"github.com/headway/headway/internal/fmi"
	"github.com/headway/headway/safety"
)

// Mismatch returns a note if Headway exported the FMU under other settings than these.
// It tells of each setting once, however often it is asked.
func (f *FMU) Mismatch(cfg safety.Config) (notes []string) { return f.mismatch(cfg, "here") }

func (f *FMU) mismatch(cfg safety.Config, where string) (notes []string) {
	const most = 3
	var differences []string
	for _, now := range fmi.Settings(cfg) {
		for _, then := range f.archive.Settings {
			if then.Key != now.Key || then.Value == now.Value {
				continue
			}
			if _, again := f.noted.LoadOrStore(now.Key, nil); !again {
				differences = append(differences, fmt.Sprintf("%s is %.40s in it, and %s %s", now.Key, then.Value, now.Value, where))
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
