package platoon

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/headway/headway/internal/parallel"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// A Platoon is how a line of cars fared behind one leader.
type Platoon struct {
	Name       string `json:"name"`
	Source     string `json:"source"`
	Collisions int    `json:"collisions"`
	// Amplification is the last car's swing over the leader's. It does not exist
	// behind a leader of constant speed.
	Amplification sim.Measure `json:"amplification"`
	// CutShort says that it is below 1, but only a lower bound: the episode ended, or
	// a car collided, before the wave had passed down the line.
	CutShort    bool    `json:"cut_short,omitempty"`
	LeaderSwing float64 `json:"leader_swing_mps"`
	// Cars are the followers, from the front.
	Cars []Follower `json:"cars,omitempty"`
}

// A Follower is one car of a platoon.
type Follower struct {
	// Swing is its highest speed less its lowest.
	Swing float64 `json:"swing_mps"`
	sim.Result
}

// Drive drives cars in line behind the case's leader. Each starts at the
// leader's speed and at the gap to keep, or the shield's shortest if that is more.
// A collision ends the episode for that car and all behind it. [judge.Runner.Trace]
// is shown each car, from the front, with positions measured from its own start.
func Drive(r judge.Runner, c scenarios.Case, cars int) (_ Platoon, err error) {
	w := judge.Worker{Runner: r}
	defer func() { err = errors.Join(err, w.Close()) }()
	if err := w.Prepare(c); err != nil {
		return Platoon{}, err
	}

	first := &steadyStart{Traffic: c.Traffic()}
	if cfg := w.Settings(); cfg.Guarantees() {
		if first.shield, err = safety.New(cfg.Safety()); err != nil {
			return Platoon{}, err
		}
	}
	if first.Start(w.Settings()); !first.hasLead {
		return Platoon{}, fmt.Errorf("%s starts on an empty road, and a platoon needs a leader", c.Name)
	}
	p := Platoon{Name: c.Name, Source: c.Source}
	var traffic sim.Traffic = first
	var ahead sim.Trace
	underWay := 0.0 // m/s, of swing that is still on its way down the line at the end
	for i := range cars {
		// No car looks behind it, so each can drive the whole way before the next.
		if err := w.Record(traffic, sim.EpisodeSeed(r.Seed, uint64(i))); err != nil {
			return Platoon{}, err
		}
		trace := w.LastTrace()
		if i == 0 {
			p.LeaderSwing = swing(trace, leadSpeed)
			underWay = p.lastGrowth(trace, leadSpeed)
		}
		car := Follower{Result: trace.Result(), Swing: swing(trace, egoSpeed)}
		if p.Cars = append(p.Cars, car); car.Collision {
			p.Collisions++
		}
		p.Amplification = sim.Measure(car.Swing / p.LeaderSwing)
		underWay += p.lastGrowth(trace, egoSpeed)
		if r.Trace != nil {
			if err := r.Trace(judge.Outcome{Index: i, Name: fmt.Sprint("car ", i+1), Source: c.Source, Result: car.Result}, trace); err != nil {
				return Platoon{}, err
			}
		}
		ahead = append(ahead[:0], trace...)
		traffic = &replay{ahead: ahead}
	}
	// More time could only raise the figure. That matters if it might double it, or bring it to 1.
	a := float64(p.Amplification)
	p.CutShort = a < 1 && (p.Collisions > 0 || underWay/p.LeaderSwing > min(a, 1-a))
	return p, nil
}

// lastGrowth returns what the end of a trace adds to a speed's swing, in m/s.
func (p Platoon) lastGrowth(trace sim.Trace, speed func(*sim.Row) (float64, bool)) float64 {
	const (
		span  = 3    // s, about the most that a wave takes from one car to the next
		share = 0.02 // of the leader's swing; less is noise, or a wave that has died out
	)
	end := slices.IndexFunc(trace, func(row sim.Row) bool { return row.Time >= trace[len(trace)-1].Time-span })
	if growth := swing(trace, speed) - swing(trace[:end+1], speed); growth > share*p.LeaderSwing {
		return growth
	}
	return 0
}

// Worst drives a platoon in each case of the set. It returns the case with
// the most collisions, or else the most amplification, and every result less its cars.
func Worst(ctx context.Context, r judge.Runner, set scenarios.Set, cars int) (worst scenarios.Case, all []Platoon, err error) {
	driven := make([]*Platoon, set.Len)
	err = parallel.Share(ctx, set.Len, r.Threads, func(ctx context.Context, cases iter.Seq[int]) error {
		for i := range cases {
			c, err := set.Case(i)
			if errors.Is(err, scenarios.ErrSkip) {
				continue
			} else if err != nil {
				return err
			}
			p, err := Drive(r, c, cars)
			if err != nil {
				return err
			}
			p.Cars, driven[i] = nil, &p
		}
		return ctx.Err()
	})
	if err != nil {
		return scenarios.Case{}, nil, err
	}
	most := 0
	for i, p := range driven {
		if p != nil {
			if all = append(all, *p); len(all) == 1 || p.worseThan(*driven[most]) {
				most = i
			}
		}
	}
	if all == nil {
		return scenarios.Case{}, nil, scenarios.ErrAllSkipped
	}
	worst, err = set.Case(most)
	return worst, all, err
}

func (p Platoon) worseThan(q Platoon) bool {
	if p.Collisions != q.Collisions {
		return p.Collisions > q.Collisions
	}
	return p.rank() > q.rank()
}

// rank puts a wave that was cut short between those that fade and those that grow.
func (p Platoon) rank() sim.Measure {
	switch {
	case p.CutShort:
		return 1
	case p.Amplification.Exists():
		return p.Amplification
	}
	return -1
}

func egoSpeed(row *sim.Row) (float64, bool)  { return row.Ego.Speed, true }
func leadSpeed(row *sim.Row) (float64, bool) { return row.Lead.Speed, row.HasLead }

// swing returns the range of a speed over the rows that have it.
func swing(trace sim.Trace, speed func(*sim.Row) (float64, bool)) float64 {
	low, high := math.Inf(1), math.Inf(-1)
	for i := range trace {
		if v, ok := speed(&trace[i]); ok {
			low, high = min(low, v), max(high, v)
		}
	}
	return high - low
}
