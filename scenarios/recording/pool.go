package recording

import (
	"math/rand/v2"
	"sort"

	"github.com/headway/headway/sim"
)

// A Pool draws excerpts of drives, to train on. Its zero value is empty.
type Pool struct {
	drives []*Drive
	ends   []float64 // s, of each drive if they were played in turn
}

// Add puts drives in the pool.
func (p *Pool) Add(drives ...*Drive) {
	for _, d := range drives {
		p.drives, p.ends = append(p.drives, d), append(p.ends, p.Duration()+d.Duration())
	}
}

// Duration returns that of all drives together, in s.
func (p *Pool) Duration() float64 {
	if len(p.ends) == 0 {
		return 0
	}
	return p.ends[len(p.ends)-1]
}

// Traffic returns the excerpt that the seed draws from a pool that is not empty:
// up to length s of a drive, with a time gap from 1 to 2.5 s. Long drives come up
// more often. A lead that would appear too close for the shield's guarantee is
// moved ahead, since the controller that learns from it cannot be blamed.
func (p *Pool) Traffic(seed uint64, length float64) sim.Traffic {
	rng := rand.New(rand.NewPCG(seed, 0))
	excerpt := *p.drives[sort.SearchFloat64s(p.ends, rng.Float64()*p.Duration())]
	all, start := excerpt.samples, rng.Float64()*max(0, excerpt.Duration()-length)
	after := func(time float64) int {
		return sort.Search(len(all), func(i int) bool { return all[i].time > time })
	}
	first := min(after(start), len(all)-1) - 1
	excerpt.samples = all[first:max(first+2, after(all[first].time+length))]
	excerpt.TimeGap = 1 + 1.5*rng.Float64()
	return &replay{Drive: &excerpt, guaranteed: true}
}
