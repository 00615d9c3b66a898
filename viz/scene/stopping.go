package scene

import (
	"math"
	"slices"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/internal/canvas"
	"github.com/headway/headway/viz/palette"
)

// stoppingPaths are the worst case from one moment on: the lead brakes as hard as
// the shield assumes it can, and the ego in full, as feebly as its flaws allow.
// Each point is a time from then, in s, and a distance from the ego's front, in m.
type stoppingPaths struct {
	ego, lead []point
	least     int // the point at which they are closest
}

func (p stoppingPaths) leastGap() float64 { return p.lead[p.least].Y - p.ego[p.least].Y }

// stoppingPaths follows both cars until they are at rest.
func (c *car) stoppingPaths(now *sim.Row) (p stoppingPaths) {
	const longest = 60 // s
	cfg, row := &c.Config, c.index(now.Time)
	sent := row - cfg.Vehicle.Steps(cfg.Flaws.DeadTime+cfg.Flaws.DeadTimeSpread) // the command that acts now
	stop := cfg.NewStop(vehicle.State{Speed: now.Ego.Speed, Accel: now.Ego.Accel},
		sim.Lead{Gap: now.Lead.Gap, Speed: now.Lead.Speed, Accel: -cfg.Shield.LeadBraking})
	for i := range cfg.Vehicle.Steps(longest) {
		time := float64(i) * cfg.Vehicle.Step
		p.ego, p.lead = append(p.ego, pt(time, stop.Ego.Position)), append(p.lead, pt(time, stop.Lead.Position))
		if stop.Gap() < p.leastGap() {
			p.least = i
		}
		switch {
		case sent+i < row:
			stop.Step(c.Trace[max(0, sent+i)].Command)
		case stop.Ego.Speed == 0 && stop.Lead.Speed <= 0:
			return p
		default:
			stop.Brake()
		}
	}
	return p
}

// stopping shows why a gap is safe, or is not.
func (f frame) stopping(r rect, c *car) {
	f.Round(r, corner, panel)
	f.Text(r.X+18, r.Y+20, small.In(bright), "If both brake in full (m)")
	now := c.at(f.Time)
	if now.Collision() {
		return
	} else if !now.HasLead {
		f.Text(r.Centre().X, r.Centre().Y+8, small.Aligned(canvas.Centre), "no lead")
		return
	}
	p := c.stoppingPaths(&now)
	verdict, ink := axis.Number(p.leastGap(), 1)+" m to spare", safe
	if p.leastGap() <= 0 {
		verdict, ink = "they touch", danger
	} else if !c.row(f.Time).Guaranteed {
		ink = warning
	}
	f.Text(r.Right()-16, r.Y+20, small.In(ink).Aligned(canvas.Right), verdict)

	last := len(p.ego) - 1
	times, distances := axis.Range{Max: math.Ceil(p.ego[last].X + 0.5)}, axis.Range{Max: max(5, p.ego[last].Y, p.lead[last].Y)}
	g := f.grid(r, times, distances.Padded(0.05))
	defer f.Clip(g.area)()
	graph := func(path []point) canvas.Graph {
		path = append(slices.Clone(path), pt(times.Max, path[last].Y))
		for i, at := range path {
			path[i] = pt(g.x(at.X), g.y(at.Y))
		}
		return slices.Values(path)
	}
	behind := slices.Clone(p.ego) // the ego's path, as far as it stays behind the lead's
	for i := range behind {
		behind[i].Y = min(behind[i].Y, p.lead[i].Y)
	}
	f.Band(graph(behind), graph(p.lead), palette.Fade(safe, 0.16))
	f.Band(graph(behind), graph(p.ego), palette.Fade(danger, 0.5))
	f.Curve(graph(p.lead), 2.2, 0, traffic)
	f.Curve(graph(p.ego), 2.2, 0, c.ink)
	if survives := c.row(f.Time).Survives; c.shielded && survives > 0 && survives < c.Config.Shield.LeadBraking {
		f.tag(g.area.Right(), g.area.Bottom()-14, small.In(warning).Aligned(canvas.Right), panel, "survives "+axis.Number(math.Floor(10*survives)/10, 1)+" m/s² by the lead")
	}
}
