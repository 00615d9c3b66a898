package plots

import (
	"math"

	"gonum.org/v1/plot/plotter"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/internal/signal"
	"github.com/headway/headway/viz/palette"
)

var (
	otherCar = pen(palette.Grey, 0.8)
	limiting = pen(tint(palette.Sky, 0.75), 4.5) // under a thinner line
	believed = pen(palette.Purple, 4.5, 1.5, 1.5)
)

// carLines returns a line through a quantity of every car, broken from car to car
// and wherever read gives NaN.
func carLines(trace sim.Trace, read func(*sim.Row, *sim.Car) float64) plotter.XYs {
	type stretch struct {
		points plotter.XYs
		row    int // its last
	}
	var stretches []*stretch
	open := map[int]*stretch{}
	var room [1]sim.Car
	for i := range trace {
		cars := trace[i].AllCars(room[:0])
		for j := range cars {
			v := read(&trace[i], &cars[j])
			if math.IsNaN(v) {
				continue
			}
			s := open[cars[j].ID]
			if s == nil || s.row != i-1 {
				s = &stretch{}
				open[cars[j].ID], stretches = s, append(stretches, s)
			}
			s.points, s.row = append(s.points, plotter.XY{X: trace[i].Time, Y: v}), i
		}
	}
	var points plotter.XYs
	for _, s := range stretches {
		points = append(append(points, s.points...), plotter.XY{Y: math.NaN()})
	}
	return points
}

// when returns v if ok, and otherwise a break in a line.
func when(ok bool, v float64) float64 {
	if ok {
		return v
	}
	return math.NaN()
}

func limits(r *sim.Row, c *sim.Car) bool { return signal.Limits(r, c.ID) }

// traffic adds to the strip of gaps what else is in the ego's path, which car limits
// it, and what the sensor makes up or loses.
func (s *strip) traffic(trace sim.Trace) {
	s.add("car that limits the ego", line{s.fit(carLines(trace, func(r *sim.Row, c *sim.Car) float64 {
		return when(limits(r, c), max(0, c.Gap))
	})), limiting})
	s.add("other cars", line{carLines(trace, func(r *sim.Row, c *sim.Car) float64 {
		ahead := r.InPath(c) && c.Gap > 0 && c.ID != r.Lead.ID
		return when(ahead || r.Cap == safety.ByEntering && signal.Limits(r, c.ID), c.Gap)
	}), otherCar})
	s.add("false target", line{s.fit(carLines(trace, func(_ *sim.Row, c *sim.Car) float64 { return when(c.Ghost, c.Gap) })), pen(palette.Purple, 3)})
	s.add("lost lead, as believed", line{s.take(trace, func(r *sim.Row) float64 {
		for _, t := range signal.Tracks(r) {
			if truth, _ := r.Car(t.ID); t.Lost || truth.Hidden && t.ID == r.Lead.ID {
				return t.Gap
			}
		}
		return math.NaN()
	}), believed})
}

// lanes adds a strip with the sideways position of each car that is near the ego.
func (s *sheet) lanes(trace sim.Trace) *strip {
	const behind, ahead = -20, 100 // m
	lanes := s.strip("Left of the ego (m)", [2]float64{trace[0].Time, trace[len(trace)-1].Time})
	setRange(&lanes.Y, axis.Range{Min: -1.5 * sim.LaneWidth, Max: 1.5 * sim.LaneWidth})
	edge := func(side float64) plotter.XYs {
		return plotter.XYs{{X: lanes.X.Min, Y: side * sim.LaneWidth / 2}, {X: lanes.X.Max, Y: side * sim.LaneWidth / 2}}
	}
	own := band{edge(-1), edge(1), palette.Fade(palette.Grey, 0.14)}
	lanes.Add(own)
	s.explain("ego's lane", own)
	lateral := func(shown func(*sim.Row, *sim.Car) bool) plotter.XYs {
		return carLines(trace, func(r *sim.Row, c *sim.Car) float64 { return when(!c.Ghost && shown(r, c), c.Lateral) })
	}
	lanes.add("car that limits the ego", line{lateral(limits), limiting})
	lanes.add("other cars", line{lateral(func(_ *sim.Row, c *sim.Car) bool { return behind < c.Gap && c.Gap < ahead }), otherCar})
	lanes.add("lead", line{lateral(func(r *sim.Row, c *sim.Car) bool { return r.HasLead && r.Lead.ID == c.ID }), pen(palette.Orange, 1.4)})
	return lanes
}
