package rundir

import (
	"fmt"
	"io/fs"
	"os"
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
			Reward: p.Return, ValidationCollisions: p.Score.Collisions,
			Safety: float64(p.Score.Safety), Discomfort: float64(p.Score.Discomfort), Tracking: float64(p.Score.Tracking),
			TrainingReward: p.Reward, CriticLoss: p.CriticLoss, ActorLoss: p.ActorLoss, AtBound: p.AtBound,
		}
	}
	return all
}

// A Source is a run, or a directory with runs anywhere under it.
type Source struct {
	Label string // may be ""
	Dir   string
}

// Variants returns the learning curves of every run in the sources. Runs with the
// same label, whose settings differ only in the seed, are one variant. Its name is
// its label, if no other has that. Else it is, after any label, the directory that
// holds its runs and no others, or else its first run.
func Variants(sources ...Source) ([]plots.Variant, error) {
	runs, err := find(sources)
	if err != nil {
		return nil, err
	}
	type identity struct {
		label string
		cfg   agent.Config
	}
	var variants []plots.Variant
	var identities []identity
	labelUses := map[string]int{}         // of each label, the variants
	inParent := map[string]map[int]bool{} // the variants under each parent
	for _, run := range runs {
		cfg, _, err := ReadConfig(run.Dir)
		if err != nil {
			return nil, err
		}
		curve, err := ReadCurve(run.Dir)
		if err != nil {
			return nil, err
		}
		cfg.Training.Seed = 0
		i := slices.IndexFunc(identities, func(id identity) bool { return id.label == run.Label && id.cfg.Matches(cfg) == nil })
		if i < 0 {
			i, identities, variants = len(variants), append(identities, identity{run.Label, cfg}), append(variants, plots.Variant{Name: run.Dir})
			labelUses[run.Label]++
		}
		variants[i].Runs = append(variants[i].Runs, Stages(curve))
		if parent := filepath.Dir(run.Dir); inParent[parent] == nil {
			inParent[parent] = map[int]bool{}
		}
		inParent[filepath.Dir(run.Dir)][i] = true
	}
	for i := range variants {
		v, label := &variants[i], identities[i].label
		if parent := filepath.Dir(v.Name); len(inParent[parent]) == 1 && parent != "." {
			v.Name = filepath.Base(parent)
		}
		if label != "" && labelUses[label] == 1 {
			v.Name = label
		} else if label != "" {
			v.Name = label + ": " + v.Name
		}
	}
	return variants, nil
}

// HasCurve says that dir is a run that has ended a stage.
func HasCurve(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, curveFile))
	return err == nil
}

// find returns the runs of each source, which must have one. No run counts twice
// under one label.
func find(sources []Source) (runs []Source, err error) {
	for _, s := range sources {
		found := false
		// The trailing separator has a link to a directory followed.
		err := filepath.WalkDir(s.Dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && (entry.IsDir() || entry.Type() == fs.ModeSymlink) && HasCurve(path) {
				if run := (Source{s.Label, filepath.Clean(path)}); !slices.Contains(runs, run) {
					runs = append(runs, run)
				}
				found = true
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if !found {
			return nil, fmt.Errorf("%s holds no run: there is no %s in or under it", s.Dir, curveFile)
		}
	}
	return runs, nil
}
