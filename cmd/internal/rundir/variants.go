package rundir

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/viz/plots"
)

// Stages returns a learning curve as a plot takes it.
func Stages(curve []train.Point) []plots.Stage {
	all := make([]plots.Stage, len(curve))
	for i, p := range curve {
		all[i] = plots.Stage{
			Updates: p.Updates, EnvSteps: p.EnvSteps, Seconds: p.Seconds, Collisions: p.Terminals,
			Reward: p.Return, Discomfort: float64(p.Score.Discomfort), Tracking: float64(p.Score.Tracking),
		}
	}
	return all
}

// Variants returns the learning curves of every run in or under the directories.
// Runs whose settings differ only in the seed are one variant, which is named
// after the directory that holds them and nothing else, or else after the first.
func Variants(dirs ...string) ([]plots.Variant, error) {
	runs, err := find(dirs)
	if err != nil {
		return nil, err
	}
	var variants []plots.Variant
	var settings []agent.Config
	owners := map[string]map[int]bool{} // the variants under each parent
	for _, dir := range runs {
		cfg, _, err := ReadConfig(dir)
		if err != nil {
			return nil, err
		}
		curve, err := ReadCurve(dir)
		if err != nil {
			return nil, err
		}
		cfg.Training.Seed = 0
		i := slices.IndexFunc(settings, func(c agent.Config) bool { return c.Matches(cfg) == nil })
		if i < 0 {
			i, settings, variants = len(settings), append(settings, cfg), append(variants, plots.Variant{Name: dir})
		}
		variants[i].Runs = append(variants[i].Runs, Stages(curve))
		if parent := filepath.Dir(dir); owners[parent] == nil {
			owners[parent] = map[int]bool{}
		}
		owners[filepath.Dir(dir)][i] = true
	}
	for i, v := range variants {
		if parent := filepath.Dir(v.Name); len(owners[parent]) == 1 && parent != "." {
			variants[i].Name = filepath.Base(parent)
		}
	}
	return variants, nil
}

// find returns the runs in or under each directory, which must have one.
func find(dirs []string) (runs []string, err error) {
	for _, dir := range dirs {
		before := len(runs)
		// The trailing separator has a link to a directory followed.
		err := filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == CurveFile {
				runs = append(runs, filepath.Dir(path))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if len(runs) == before {
			return nil, fmt.Errorf("%s holds no run: there is no %s in or under it", dir, CurveFile)
		}
	}
	return runs, nil
}
