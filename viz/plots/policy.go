package plots

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/palette"
)

// A Cruise is the state of the ego at which a policy is plotted.
type Cruise struct {
	Speed   float64 // m/s, well below the set speed
	TimeGap float64 // s
}

// Policy plots the command that a cruising car gets, on meeting a lead at a steady
// speed, over the gap and the closing speed. The safe region is where full braking
// could still keep the guarantee; the rest is hatched. It makes one controller, and
// closes it if that is an [io.Closer].
func Policy(title string, cfg sim.Config, newController func() (sim.Controller, error), ego Cruise) (_ Figure, err error) {
	const columns, rows = 200, 130
	episode, err := sim.NewEpisode(cfg)
	if err != nil {
		return Figure{}, err
	}
	controller, err := newController()
	if err != nil {
		return Figure{}, err
	}
	defer func() { err = errors.Join(err, sim.Release(controller)) }()

	keep := cfg.Spacing.Gap(ego.Speed, ego.TimeGap)
	gaps := axis.Range{Max: max(2.5*keep, 20)}
	closing := axis.Range{Min: -6, Max: min(12, ego.Speed)}
	commands := axis.Range{Min: -3, Max: 3}
	ink := func(command float64) color.NRGBA { return palette.Diverging(command / commands.Max) }

	safeGap := cfg.SafeGap()
	field := image.NewNRGBA(image.Rect(0, 0, columns, rows))
	var edge plotter.XYs
	for row := range rows {
		leadSpeed := func(row float64) float64 { return ego.Speed - closing.Max + row/rows*(closing.Max-closing.Min) }
		for column := range columns {
			lead := sim.Lead{Gap: (float64(column) + 0.5) / columns * gaps.Max, Speed: leadSpeed(float64(row) + 0.5)}
			controller.Reset()
			episode.Reset(meeting{ego, lead}, 0)
			request, err := controller.Accel(*episode.Observation())
			if err != nil {
				return Figure{}, err
			}
			field.SetNRGBA(column, row, ink(episode.Step(request).Command))
		}
		state := sim.Row{Ego: vehicle.State{Speed: ego.Speed}}
		state.Lead.Speed = leadSpeed(float64(row) * rows / (rows - 1))
		edge = append(edge, plotter.XY{X: safeGap(&state), Y: ego.Speed - state.Lead.Speed})
	}

	p := New("Gap (m)", "Closing speed (m/s)")
	unsafe := hatching{edge}
	boundary, target := line{edge, pen(palette.Ink, 1.5)}, pen(palette.Ink, 0.7, 4, 2)
	p.Add(plotterFunc(func(c draw.Canvas, _ *plot.Plot) { c.DrawImage(c.Rectangle, field) }), unsafe, boundary,
		rule{x: keep, pen: target}, line{plotter.XYs{{X: 0}, {X: gaps.Max}}, pen(palette.Grey, 0.5)})
	setRange(&p.X, gaps)
	setRange(&p.Y, closing)

	s := &sheet{
		title: fmt.Sprintf("%s at %g m/s, with a time gap of %g s", cmp.Or(title, "Driving"), ego.Speed, ego.TimeGap),
		plots: [][]*plot.Plot{{p}},
		scale: &colourScale{label: "Command (m/s²)", values: commands, ink: ink, ticks: axis.Ticks(commands.Min, commands.Max, 6)},
	}
	s.scale.ticks[0].Label = "<" + s.scale.ticks[0].Label
	s.explain("closest safe gap", boundary)
	s.explain("outside the safe region", unsafe)
	s.explain("gap to keep", line{pen: target})
	return s.figure(3.6 * vg.Inch), nil
}

// A meeting is traffic that lasts one instant.
type meeting struct {
	ego  Cruise
	lead sim.Lead
}

func (m meeting) Start(*sim.Config) vehicle.State { return vehicle.State{Speed: m.ego.Speed} }

func (m meeting) Scene(float64, sim.Ego) sim.Scene {
	const spare = 15 // m/s
	return sim.Scene{HasLead: true, Lead: m.lead, SetSpeed: m.ego.Speed + spare, TimeGap: m.ego.TimeGap, Last: true}
}

// hatching covers all that lies left of an edge with level white lines.
type hatching struct{ edge plotter.XYs }

var hatch = pen(palette.Fade(palette.White, 0.55), 0.8)

func (h hatching) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	for i := 0; i < len(h.edge); i += 2 {
		point := h.edge[i]
		c.StrokeLine2(hatch, c.Min.X, y(point.Y), min(x(point.X), c.Max.X), y(point.Y))
	}
}

func (hatching) Thumbnail(c *draw.Canvas) {
	band{ink: palette.Diverging(-0.9)}.Thumbnail(c)
	for _, share := range []float64{1.0 / 6, 0.5, 5.0 / 6} {
		c.StrokeLine2(hatch, c.Min.X, c.Y(share), c.Max.X, c.Y(share))
	}
}
