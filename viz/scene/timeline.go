package scene

import (
	"image"
	"image/color"

	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/internal/canvas"
	"github.com/headway/headway/viz/palette"
)

// A Control is a part of a frame that can be clicked.
type Control int

// The controls.
const (
	Nothing Control = iota
	Previous
	Play
	Next
	Timeline
)

// Hit returns the control under a pixel in a frame of some size, and the time on
// the timeline, in s, that is nearest to it.
func (s *Scene) Hit(size image.Point, v View, pixel image.Point) (Control, float64) {
	l := s.layOut(size, v)
	p := pt(float64(pixel.X)/l.scale, float64(pixel.Y)/l.scale)
	times := s.times(v)
	time := min(max(times.Min+(times.Max-times.Min)*(p.X-l.track.X)/l.track.W, s.start), s.end)
	for control, r := range l.buttons {
		if r.Contains(p) {
			return control, time
		}
	}
	if l.track.Inset(-8, -22).Contains(p) {
		return Timeline, time
	}
	return Nothing, time
}

// times returns the range of the timeline. A live one has room to grow.
func (s *Scene) times(v View) axis.Range {
	if v.Live {
		return axis.Range{Min: s.start, Max: max(s.end, s.start+liveWindow)}
	}
	return axis.Range{Min: s.start, Max: max(s.end, s.start+instant)}
}

func (f frame) timeline(l layout) {
	track, times := l.track, f.times(f.View)
	x := func(time float64) float64 { return track.X + track.W*times.Share(time) }
	f.Round(track, track.H/2, rule)
	f.Round(box(track.X, track.Y, x(f.Time)-track.X, track.H), track.H/2, paint)

	// Labels are left out where they would collide, and altogether in a crowd.
	const crowd = 40
	free, marked, lastInk := 0.0, 0.0, color.NRGBA{}
	for _, e := range f.events {
		at, style := x(e.time), small.In(e.ink)
		if at-marked >= 1 || e.ink != lastInk { // hours of driving put many marks on one pixel
			f.Fill(box(at-1, track.Y-5, 2, track.H+10), e.ink)
			marked, lastInk = at, e.ink
		}
		if len(f.events) > crowd {
			continue
		}
		width := f.Width(style, e.label)
		if left := min(max(at-width/2, track.X, free), track.Right()-width); left >= free && left <= at {
			free = f.Text(left, track.Y-16, style, e.label) + 10
		}
	}
	f.Dot(pt(x(f.Time), track.Centre().Y), 8, bright)

	for control, r := range l.buttons {
		f.button(control, r.Centre())
	}
}

func (f frame) button(control Control, at point) {
	arrow := func(x, size float64) []canvas.Point {
		return []point{pt(x-0.8*size, at.Y-size), pt(x+0.9*size, at.Y), pt(x-0.8*size, at.Y+size)}
	}
	quiet := palette.Mix(dim, bright, 0.2)
	switch {
	case control == Previous:
		f.Polygon(arrow(at.X+1, -7), 1, quiet)
		f.Fill(box(at.X-7, at.Y-7, 2, 14), quiet)
	case control == Next:
		f.Polygon(arrow(at.X-1, 7), 1, quiet)
		f.Fill(box(at.X+5, at.Y-7, 2, 14), quiet)
	case f.Paused:
		f.Polygon(arrow(at.X+1, 10), 2, bright)
	default:
		f.Round(box(at.X-7, at.Y-9, 5, 18), 1.5, bright)
		f.Round(box(at.X+2, at.Y-9, 5, 18), 1.5, bright)
	}
}
