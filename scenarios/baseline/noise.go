package baseline

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// A suspect is a case that seems to have got worse.
type suspect struct {
	*judge.Outcome
	was     *record
	changes []change
}

const (
	draws      = 8 // seeds that show how much a case varies
	deviations = 2 // standard deviations over them, within which a change is put down to noise
)

// ruleOutNoise drives again the suspects whose car has flaws. It keeps the changes that
// show under the baseline's seed and exceed the spread over seeds, and any contact.
func (t *Test) ruleOutNoise(ctx context.Context, suspects []suspect, seed uint64) error {
	var noisy []*suspect
	for i := range suspects {
		c, err := t.Set.Case(suspects[i].Index)
		if err != nil {
			return err
		}
		cfg, err := c.Config(t.Runner.Config)
		if err != nil {
			return err
		}
		if cfg.Flaws != (safety.Flaws{}) || cfg.ActualFlaws != (safety.Flaws{}) {
			noisy = append(noisy, &suspects[i])
		}
	}
	if len(noisy) == 0 {
		return nil
	}
	records, err := t.redraw(ctx, noisy, seed)
	if err != nil {
		return err
	}
	for i, s := range noisy {
		if len(records[i]) < draws { // under some seed it was refused, and so is not like itself
			continue
		}
		if seed != t.Runner.Seed {
			s.changes = slices.DeleteFunc(s.changes, func(c change) bool { return !c.contact })
			for _, c := range changes(s.was, &records[i][0], t.Tolerance) {
				c.text += fmt.Sprintf(", with the baseline's seed of %d", seed)
				s.changes = append(s.changes, c)
			}
		}
		s.changes = slices.DeleteFunc(s.changes, func(c change) bool {
			return c.figure != nil && c.by <= deviations*spread(records[i], c.figure)
		})
	}
	return nil
}

// redraw returns each suspect's records under several seeds, the given one first.
func (t *Test) redraw(ctx context.Context, suspects []*suspect, seed uint64) ([][]record, error) {
	set := scenarios.Set{Len: len(suspects), Case: func(i int) (scenarios.Case, error) { return t.Set.Case(suspects[i].Index) }}
	records, runner := make([][]record, len(suspects)), t.Runner
	runner.Trace, runner.Seed = nil, seed
	for draw := range uint64(draws) {
		report, err := runner.Test(ctx, set)
		if err != nil {
			return nil, err
		}
		for i := range report.Cases {
			o := &report.Cases[i]
			records[o.Index] = append(records[o.Index], newRecord(o))
		}
		runner.Seed = sim.EpisodeSeed(seed, draw)
	}
	return records, nil
}

// spread returns the standard deviation of a figure over the records that have it.
func spread(records []record, figure func(*record) float64) float64 {
	var values []float64
	for i := range records {
		if v := figure(&records[i]); !math.IsNaN(v) {
			values = append(values, v)
		}
	}
	return stat.StdDev(values, nil)
}
