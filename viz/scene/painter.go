package scene

import (
	"image"
	"image/color"

	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/internal/canvas"
	"github.com/headway/headway/viz/palette"
)

// Width and Height are the size of a frame, in pixels, at which a unit is a pixel.
// A frame of any other size is scaled to fit, and its longer side stretched.
const (
	Width  = 1280
	Height = 720
)

// A View is the moment to draw, and what to show around it. Only the time is needed.
type View struct {
	Time    float64 // s
	Status  string  // beside the clock, such as the speed of play
	Buttons bool    // show the buttons beside the timeline
	Paused  bool
	Live    bool       // the episode is still being driven, and has no end yet
	Hints   []Shortcut // along the bottom
	Notice  string     // in a box over the charts
	Help    []Section  // in an overlay
}

// A Shortcut is a key and what it does.
type Shortcut struct {
	Key, Does string
	Held      bool
}

// A Section is one column of the help overlay.
type Section struct {
	Title     string
	Shortcuts []Shortcut
}

// A Painter draws frames, one at a time. Its zero value is ready, and it is faster
// from its second frame of a size on.
type Painter struct{ canvas canvas.Canvas }

// A frame is a scene being drawn.
type frame struct {
	*canvas.Canvas
	*Scene
	View
}

// Draw paints the whole of dst, whose bounds start at the origin.
func (p *Painter) Draw(dst *image.RGBA, s *Scene, v View) {
	if dst.Rect.Empty() {
		return
	}
	v.Time = min(max(v.Time, s.start), s.end)
	l := s.layOut(dst.Rect.Size(), v)
	p.canvas.Begin(dst, l.scale)
	f := frame{&p.canvas, s, v}

	f.Fill(l.all.Inset(-1, -1), night)
	f.header(l.header)
	f.Text(l.caption.X+4, l.caption.Y+4, body.In(dim), f.Fit(body, s.Caption, l.caption.W-8))
	switch {
	case s.platoon:
		f.platoonStage(l.stage)
	case len(s.cars) == 1:
		f.soloStage(l.stage)
	default:
		f.sideBySideStage(l.stage)
	}
	panels := columns(l.charts, len(s.charts))
	if len(s.cars) == 1 && !s.platoon {
		panels = columns(l.charts, len(s.charts)+1)
		f.stopping(panels[len(s.charts)], s.cars[0])
	}
	for i := range s.charts {
		f.chart(panels[i], &s.charts[i])
	}
	f.timeline(l)
	f.hints(l.hints)
	f.notice(l.charts)
	f.help(l.all)
}

type layout struct {
	scale                                      float64 // pixels per unit
	all, header, caption, stage, charts, hints rect
	buttons                                    map[Control]rect
	track                                      rect // the timeline's bar
}

func (s *Scene) layOut(size image.Point, v View) layout {
	l := layout{scale: min(float64(size.X)/Width, float64(size.Y)/Height)}
	l.all = box(0, 0, float64(size.X)/l.scale, float64(size.Y)/l.scale)
	rest := l.all.Inset(margin, 0)
	l.header, rest = cutTop(rest, 58, 0)
	if s.Caption != "" {
		l.caption, rest = cutTop(rest, 26, 0)
	}
	if len(v.Hints) > 0 {
		rest, l.hints = cutTop(rest, rest.H-34, 0)
	}
	rest, bar := cutTop(rest, rest.H-54, 0)
	l.track = box(bar.X+8, bar.Y+32, bar.W-16, 6)
	if v.Buttons {
		const side = 36
		l.buttons = map[Control]rect{}
		for _, c := range []Control{Previous, Play, Next} {
			l.buttons[c] = box(l.track.X-8, l.track.Centre().Y-side/2, side, side)
			l.track.X, l.track.W = l.track.X+side, l.track.W-side
		}
		l.track.X, l.track.W = l.track.X+8, l.track.W-8
	}
	share := 0.63
	if !s.platoon && len(s.cars) > 3 {
		share = 0.73
	}
	l.stage, l.charts = cutTop(rest, float64(int(share*rest.H)), gutter)
	return l
}

// cutTop splits r into a top of some height and what is left below a space.
func cutTop(r rect, height, space float64) (top, rest rect) {
	return box(r.X, r.Y, r.W, height), box(r.X, r.Y+height+space, r.W, r.H-height-space)
}

// cutLeft splits r into a left of some width and what is left after a gutter.
func cutLeft(r rect, width float64) (left, rest rect) {
	return box(r.X, r.Y, width, r.H), box(r.X+width+gutter, r.Y, r.W-width-gutter, r.H)
}

func columns(r rect, n int) []rect {
	parts, width := make([]rect, n), (r.W+gutter)/float64(n)-gutter
	for i := range parts {
		parts[i], r = cutLeft(r, width)
	}
	return parts
}

func rows(r rect, n int) []rect {
	const space = 6
	parts, height := make([]rect, n), (r.H+space)/float64(n)-space
	for i := range parts {
		parts[i], r = cutTop(r, height, space)
	}
	return parts
}

func (f frame) header(r rect) {
	y := r.Centre().Y + 1
	clock := axis.Number(f.longest().row(f.Time).Time, 1) + " s"
	right := r.Right() - max(f.Width(heading, clock), f.Width(heading, axis.Number(f.end, 1)+" s")) - 24
	f.Text(r.Right()-4, y, heading.Aligned(canvas.Right), clock)
	f.Text(right, y, body.In(dim).Aligned(canvas.Right), f.Status)
	f.Text(r.X+4, y, heading, f.Fit(heading, f.Title, right-f.Width(body, f.Status)-r.X-28))
}

// tag writes a label in a rounded box of its own, and returns the x at which that ends.
func (f frame) tag(x, y float64, s canvas.Style, fill color.NRGBA, label string) float64 {
	pad := 0.6 * s.Size
	r := box(x, y-0.8*s.Size, f.Width(s, label)+2*pad, 1.6*s.Size)
	r.X = f.Snap(r.X - float64(s.Align)*r.W)
	f.Round(r, 0.4*s.Size, fill)
	f.Text(r.X+pad, y, s.Aligned(canvas.Left), label)
	return r.Right()
}

func (f frame) hints(r rect) {
	x, y := r.X+4, r.Y+13
	for _, h := range f.Hints {
		key, fill := small.In(bright), rule
		if h.Held {
			key, fill = small.In(night), bright
		}
		x = f.Text(f.tag(x, y, key, fill, h.Key)+7, y, small, h.Does) + 20
	}
}

func (f frame) notice(over rect) {
	if f.Notice != "" {
		style := strong.In(night).Aligned(canvas.Centre)
		f.tag(over.Centre().X, over.Y-gutter/2, style, bright, f.Fit(style, f.Notice, over.W-40))
	}
}

func (f frame) help(all rect) {
	const columnWidth, keyWidth, line, pad = 440.0, 130.0, 33.0, 36.0
	if len(f.Help) == 0 {
		return
	}
	longest := 0
	for _, section := range f.Help {
		longest = max(longest, len(section.Shortcuts))
	}
	w, h := float64(len(f.Help))*columnWidth+2*pad, float64(longest+1)*line+2*pad
	card := box((all.W-w)/2, (all.H-h)/2, w, h)
	f.Fill(all, palette.Fade(night, 0.75))
	f.Round(card.Inset(-1, -1), 2*corner+1, rule)
	f.Round(card, 2*corner, panel)
	for i, section := range f.Help {
		x, y := card.X+pad+float64(i)*columnWidth, card.Y+pad+6
		f.Text(x, y, heading, section.Title)
		for j, s := range section.Shortcuts {
			y := y + 12 + float64(j+1)*line
			f.tag(x, y, body, rule, s.Key)
			f.Text(x+keyWidth, y, body.In(dim), s.Does)
		}
	}
}
