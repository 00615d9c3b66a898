package scene

import (
	"image/color"
	"math"
	"slices"
	"sort"

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/internal/signal"
	"github.com/headway/headway/viz/palette"
)

// MaxSideBySide is the most cars that fit side by side.
const MaxSideBySide = 6

// A Car is one controlled car's episode.
type Car struct {
	Name  string
	Trace sim.Trace // at least one row, in order of time; beliefs show if it has [sim.Row.Seen]
	// Config gives the closest safe gap, the braking paths and the ends of the gauge. It must be valid.
	Config sim.Config
}

// A Scene is what there is to see of one episode. It does not change once drawn, and several
// painters may draw it at once.
type Scene struct {
	Title string
	// Caption, if set, is a line under the title that says what to look for.
	Caption string

	cars       []*car
	platoon    bool
	start, end float64 // s
	events     []event
	charts     []chart
}

// New returns a scene with a road for each car, of which there are from one to [MaxSideBySide].
func New(title string, cars ...Car) *Scene {
	return build(title, cars, false, func(i int) color.NRGBA { return carInks[i%len(carInks)] })
}

// Platoon returns a scene in which each car follows the one before it.
func Platoon(title string, cars ...Car) *Scene {
	return build(title, cars, true, func(i int) color.NRGBA {
		return palette.Mix(palette.Ramp(0.25+0.75*float64(i)/float64(max(1, len(cars)-1))), palette.White, 0.2)
	})
}

func build(title string, cars []Car, platoon bool, ink func(i int) color.NRGBA) *Scene {
	s := &Scene{Title: title, platoon: platoon, start: math.Inf(1), end: math.Inf(-1)}
	for i, c := range cars {
		s.cars = append(s.cars, newCar(c, ink(i)))
		s.start, s.end = min(s.start, c.Trace[0].Time), max(s.end, s.cars[i].end())
	}
	s.events, s.charts = s.findEvents(), s.planCharts()
	return s
}

// Span returns the times of the first and the last row, in s.
func (s *Scene) Span() (start, end float64) { return s.start, s.end }

// Step returns the time of the row that lies n rows after a time, or before it
// if n is negative.
func (s *Scene) Step(time float64, n int) float64 {
	c := s.longest()
	i := c.index(time)
	if n < 0 && c.Trace[i].Time < time-instant {
		i++
	}
	return c.Trace[min(max(i+n, 0), len(c.Trace)-1)].Time
}

// longest returns the first car that drives to the end. Its lead is the one charted.
func (s *Scene) longest() *car {
	if s.platoon {
		return s.cars[0]
	}
	return s.cars[slices.IndexFunc(s.cars, func(c *car) bool { return c.end() == s.end })]
}

// instant is the difference between times, in s, that is put down to rounding.
const instant = 1e-6

type car struct {
	Car
	ink         color.NRGBA
	safeGap     func(*sim.Row) float64
	shielded    bool
	appearances []appearance
	// flanked says that some car is out of its lane, so that three lanes must show.
	flanked bool
}

func newCar(from Car, ink color.NRGBA) *car {
	c := &car{Car: from, ink: ink, safeGap: from.Config.SafeGap(), shielded: from.Trace.Shielded()}
	c.appearances, c.flanked = findAppearances(c.Trace), signal.Flanked(c.Trace)
	return c
}

func (c *car) end() float64 { return c.Trace[len(c.Trace)-1].Time }

// index returns the row that is in force at a time.
func (c *car) index(time float64) int {
	return max(0, sort.Search(len(c.Trace), func(i int) bool { return c.Trace[i].Time > time+instant })-1)
}

// between returns the rows that it takes to draw from one time to another.
func (c *car) between(from, to float64) sim.Trace {
	return c.Trace[c.index(from):min(c.index(to)+2, len(c.Trace))]
}

// row returns the row in force at a time. Figures are read from it.
func (c *car) row(time float64) *sim.Row { return &c.Trace[c.index(time)] }

// at returns the state at a time between two rows, for what moves on the screen.
func (c *car) at(time float64) sim.Row {
	i := c.index(time)
	row := c.Trace[i]
	if i+1 == len(c.Trace) || time <= row.Time {
		return row
	}
	next := &c.Trace[i+1]
	share := (time - row.Time) / (next.Time - row.Time)
	move := func(v *float64, to float64) { *v += share * (to - *v) }
	move(&row.Ego.Position, next.Ego.Position)
	move(&row.Ego.Speed, next.Ego.Speed)
	move(&row.Ego.Accel, next.Ego.Accel)
	move(&row.GapToKeep, next.GapToKeep)
	move(&row.ShortestGap, next.ShortestGap)
	if next.LeadChanged(&row) {
		row.Lead.Gap += (row.Lead.Speed - row.Ego.Speed) * (time - row.Time)
	} else {
		move(&row.Lead.Gap, next.Lead.Gap)
		move(&row.Lead.Speed, next.Lead.Speed)
	}
	if next.Mode == row.Mode && finite.Is(next.Request) {
		move(&row.Low, next.Low)
		move(&row.High, next.High)
		move(&row.Request, next.Request)
		move(&row.Command, next.Command)
	}
	if next.Contact != nil && (time >= next.Contact.Time || row.Collision()) {
		row.Contact = next.Contact
	}
	row.Time = time
	return row
}

// ease rises smoothly from 0 to 1 as v goes from one value to the other.
func ease(v, from, to float64) float64 {
	x := min(max((v-from)/(to-from), 0), 1)
	return x * x * (3 - 2*x)
}
