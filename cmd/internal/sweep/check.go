package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/cmd/internal/rundir"
	"github.com/headway/headway/internal/check"
)

// check reports the first reason why an unfinished run could not start. It reads
// the files that the settings name, which finished runs no longer need.
func (s *Sweep) check() error {
	read := map[string]bool{} // recordings, which many variants may share
	for _, v := range s.variants {
		all := func(is func(dir string) bool) bool {
			return !slices.ContainsFunc(s.seeds, func(seed uint64) bool { return !is(s.path(v.task(seed))) })
		}
		if all(rundir.Finished) {
			continue
		}
		if files := fmt.Sprintf("%q %q", v.cfg.Recordings.Files, v.cfg.Recordings.Columns); !read[files] {
			if _, _, err := v.cfg.Recordings.Load(); err != nil {
				return s.fault(v, "recordings.files", err)
			}
			read[files] = true
		}
		if v.cfg.From != "" && !all(rundir.HasCurve) {
			if _, err := train.Origin(v.cfg); err != nil {
				return s.fault(v, "from", err)
			}
		}
		if err := train.Check(v.cfg); err != nil {
			e, _ := errors.AsType[*check.Error](err)
			return s.fault(v, cmp.Or(e, new(check.Error)).Key, err)
		}
	}
	return nil
}

// fault gives an error the line that states a variant's setting, or else the file's first.
func (s *Sweep) fault(v variant, key string, err error) error {
	at, ok := v.stated.find(key)
	if !ok {
		at = s.source
	}
	return at.Errorf("the variant %q cannot train: %w", v.name, err)
}
