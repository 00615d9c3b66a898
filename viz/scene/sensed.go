package scene

import (
	"image/color"
	"math"
	"slices"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/internal/canvas"
	"github.com/headway/headway/viz/internal/signal"
)

// sensed points out the car that limits the ego, and wherever the sensor and the
// shield see the road otherwise than it is.
func (f frame) sensed(w road, c *car, now *sim.Row, neighbours []neighbour) {
	row := c.row(f.Time)
	for _, n := range neighbours {
		switch {
		case n.Ghost:
			f.outline(w, n.sprite, 0, belief, "false target", 1)
		case n.Hidden && !slices.ContainsFunc(signal.Tracks(row), func(t safety.Track) bool { return t.ID == n.ID }):
			f.outline(w, n.sprite, 0, belief, "lost by the sensor", 1)
		}
		entering := slices.ContainsFunc(signal.Tracks(row), func(t safety.Track) bool { return t.ID == n.ID && t.Entering })
		switch limits := signal.Limits(row, n.ID); {
		case row.Collision():
		case limits && row.Cap == safety.ByEntering:
			f.outline(w, n.sprite, 6, warning, "moving in: limits the car", -1)
		case limits:
			f.outline(w, n.sprite, 6, warning, "limits the car", -1)
		case entering:
			f.outline(w, n.sprite, 6, bright, "moving in", -1)
		}
	}

	ahead := c.Config.Flaws.DeadTime // s; the shield's estimates are for the moment when a command acts
	if c.Config.RawSensors {
		ahead = 0
	}
	const gapError, lateralError = 1.5, 0.5 // m; a belief that is nearer the truth does not show
	for _, t := range signal.Tracks(row) {
		believed := sim.Car{Gap: t.Gap - (t.Speed-row.Ego.Speed)*ahead, Lateral: t.Lateral, Size: sim.Size{Length: t.Length, Width: t.Width}}
		truth, exists := row.Car(t.ID)
		if truth.Ghost || exists && !truth.Hidden && math.Abs(believed.Gap-truth.Gap) < gapError && math.Abs(believed.Lateral-truth.Lateral) < lateralError {
			continue
		}
		believed.Gap += (t.Speed - row.Ego.Speed) * (now.Time - row.Time)
		s := w.place(w.bumper, now.EgoSize, believed, belief)
		if i := slices.IndexFunc(neighbours, func(n neighbour) bool { return n.ID == t.ID }); i >= 0 {
			s.at.X += neighbours[i].shift
		}
		label := "believed here"
		if t.Lost || truth.Hidden {
			label = "lost, " + label
		}
		f.outline(w, s, 2, belief, label, 1)
	}
}

// outline draws the corners of a box at some distance around a sprite, with a label
// above it (side −1) or below it (1), or ahead of it if that is clearer.
func (f frame) outline(w road, s sprite, distance float64, ink color.NRGBA, label string, side float64) {
	const thickness = 2.5
	r := box(s.at.X-s.length/2, s.at.Y-s.width/2, s.length, s.width).Inset(-distance, -distance)
	if r.X > w.Right() || r.Right() < w.X {
		return
	}
	arm := 0.32 * min(r.W, r.H)
	for _, right := range [...]float64{0, 1} {
		for _, low := range [...]float64{0, 1} {
			f.Fill(box(r.X+right*(r.W-arm), r.Y+low*(r.H-thickness), arm, thickness), ink)
			f.Fill(box(r.X+right*(r.W-thickness), r.Y+low*(r.H-arm), thickness, arm), ink)
		}
	}
	const half = 12 // of a label's height
	style := small.In(ink).Aligned(canvas.Centre)
	reach, y := f.Width(style, label)/2+14, s.at.Y+side*(r.H/2+half+2)
	// On a road of one lane, the labels of the gaps lie just beside it.
	ahead := !w.flanked && r.Right()+2*reach < w.Right()
	if !ahead && w.Y+half <= y && y <= w.Bottom()-half {
		f.tag(min(max(s.at.X, w.X+reach), w.Right()-reach), y, style, night, label)
	} else if w.H > r.H {
		f.tag(s.at.X+s.length/2+12, s.at.Y+side*half, style.Aligned(canvas.Left), night, label)
	}
}
