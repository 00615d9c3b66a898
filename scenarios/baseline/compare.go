package baseline

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
)

// A Test is what made a report, and how strictly to compare it.
type Test struct {
	// Runner and Set drive a case again, where noise may explain a change.
	Runner judge.Runner
	Set    scenarios.Set
	// Names are the files, directories and suites that were asked for, and Filter is
	// the text for [scenarios.Set.Where]. They tell a lost case from one left out.
	Names  []string
	Filter string
	// Tolerance is the share of its old value by which a figure may worsen.
	Tolerance float64
	// KnownFailures excuses the failures that are no worse than the baseline's.
	KnownFailures bool
}

// Compare notes in the report what has worsened since the baseline. To have no case
// in common is an error.
func (b *Baseline) Compare(ctx context.Context, r *judge.Report, t Test) error {
	mismatches, err := b.mismatches(r.Conditions)
	if err != nil {
		return err
	}
	sum := judge.Comparison{Mismatches: mismatches}
	pairs, unpaired := b.pair(r.Cases)
	var suspects []suspect
	for i, was := range pairs {
		o := &r.Cases[i]
		if was == nil {
			sum.New, sum.NewFailed = sum.New+1, sum.NewFailed+min(1, len(o.Failures))
			continue
		}
		sum.Compared++
		if found := changes(was, new(newRecord(o)), t.Tolerance); len(found) > 0 {
			suspects = append(suspects, suspect{o, was, found})
		}
	}
	if sum.Compared == 0 {
		return errors.New("the baseline has none of these cases")
	}
	if err := t.ruleOutNoise(ctx, suspects, b.seed(r.Seed)); err != nil {
		return err
	}
	for _, s := range suspects {
		for _, c := range s.changes {
			s.Worse = append(s.Worse, c.text)
		}
		sum.Worse += min(1, len(s.Worse))
	}
	for i, was := range pairs {
		o := &r.Cases[i]
		o.Known = t.KnownFailures && was != nil && o.Verdict() == judge.Failed
	}

	sum.Missing, sum.Lost = len(unpaired), t.lost(r, pairs, unpaired)
	sum.Compared, sum.Worse = sum.Compared+len(sum.Lost), sum.Worse+len(sum.Lost)
	r.Baseline = &sum
	return nil
}

// pair returns each case's record or nil, and the records that are left. It goes by
// file and name, and then by name alone, as files move. Namesakes pair in their order.
func (b *Baseline) pair(cases []judge.Outcome) (pairs, left []*record) {
	pairs, left = make([]*record, len(cases)), make([]*record, len(b.records))
	for i := range left {
		left[i] = &b.records[i]
	}
	type key struct{ name, file string }
	absolute := absolutePaths()
	for _, file := range []func(string) string{absolute, filepath.Base, func(string) string { return "" }} {
		free := make(map[key][]int, len(left))
		for i, was := range left {
			k := key{was.name, file(was.source)}
			free[k] = append(free[k], i)
		}
		for i := range cases {
			if k := (key{cases[i].Name, file(cases[i].Source)}); pairs[i] == nil && len(free[k]) > 0 {
				pairs[i], left[free[k][0]], free[k] = left[free[k][0]], nil, free[k][1:]
			}
		}
		left = slices.DeleteFunc(left, func(was *record) bool { return was == nil })
	}
	return pairs, left
}

// asked returns the paths that the test covers, each also as the baseline has it.
func (t *Test) asked(r *judge.Report, pairs []*record) map[string]bool {
	absolute := absolutePaths()
	asked, stayed, moved := map[string]bool{}, map[string]bool{}, map[string]string{}
	for _, name := range t.Names {
		asked[absolute(name)] = true
	}
	for i, was := range pairs {
		now := absolute(r.Cases[i].Source)
		if asked[now] = true; was == nil {
			continue
		}
		if then := absolute(was.source); then == now {
			stayed[filepath.Dir(now)] = true
		} else if filepath.Base(then) == filepath.Base(now) {
			moved[then] = now
		}
	}
	earlier := map[string]bool{}
	for then, now := range moved {
		earlier[then] = true
		// Its directories moved with it, unless it only joined files that stayed.
		for !stayed[filepath.Dir(now)] && filepath.Base(then) == filepath.Base(now) && now != filepath.Dir(now) {
			if then, now = filepath.Dir(then), filepath.Dir(now); asked[now] {
				earlier[then] = true
			}
		}
	}
	maps.Copy(asked, earlier)
	return asked
}

// lost returns those of the unpaired records that neither names nor filter leave out.
func (t *Test) lost(r *judge.Report, pairs, unpaired []*record) (lost []judge.LostCase) {
	absolute, asked := absolutePaths(), t.asked(r, pairs)
	for _, was := range unpaired {
		path, top := absolute(was.source), ""
		if filepath.Ext(path) == "" { // a built-in one is under its suite, and under no directory
			top = filepath.Dir(path)
		}
		for !asked[path] && path != top && path != filepath.Dir(path) {
			path = filepath.Dir(path)
		}
		if asked[path] && (scenarios.Case{Name: was.name, Source: was.source}).Matches(t.Filter) {
			lost = append(lost, judge.LostCase{Name: was.name, Source: was.source})
		}
	}
	return lost
}

// absolutePaths returns a function that gives all spellings of a path the same one,
// whichever system wrote it. A built-in name passes for a path.
func absolutePaths() func(string) string {
	known := map[string]string{}
	return func(path string) string {
		if _, ok := known[path]; !ok {
			known[path], _ = filepath.Abs(strings.ReplaceAll(path, `\`, "/")) // it fails only with no working directory
		}
		return known[path]
	}
}
