package scene

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"io"
	"math"
	"runtime"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/headway/headway/viz/internal/gifstream"
)

// The form of a video.
const (
	videoWidth, videoHeight = 960, 540
	lastFrameTime           = 150 // hundredths of a second
	longestVideo            = 120 // s; a longer episode plays faster, by a whole factor
)

// FrameRate is the usual number of frames a second in a video.
const FrameRate = 20

// WritePNG writes one frame, of a size in pixels.
func (s *Scene) WritePNG(w io.Writer, size image.Point, v View) error {
	frame := image.NewRGBA(image.Rectangle{Max: size})
	new(Painter).Draw(frame, s, v)
	return png.Encode(w, frame)
}

// WriteGIF writes the whole scene as a video that loops, of 960×540 pixels. Its
// rate is the nearest that GIF has, from 1 to 50 frames a second. An episode of more
// than two minutes is sped up to fit in two.
func (s *Scene) WriteGIF(ctx context.Context, w io.Writer, rate int) error {
	frameTime := int(math.Round(100 / float64(min(max(rate, 1), 50)))) // hundredths of a second
	var view View
	speed := max(1, math.Ceil((s.end-s.start)/longestVideo))
	if speed > 1 {
		view.Status = strconv.FormatFloat(speed, 'f', 0, 64) + "× speed"
	}
	step := speed * float64(frameTime) / 100
	frames := int(math.Ceil((s.end-s.start)/step-instant)) + 1
	draw := func(p *Painter, i int, dst *image.RGBA) *image.RGBA {
		if dst == nil {
			dst = image.NewRGBA(image.Rect(0, 0, videoWidth, videoHeight))
		}
		view := view
		view.Time = s.start + float64(i)*step
		p.Draw(dst, s, view)
		return dst
	}

	const samples = 12
	var painter Painter
	var colours gifstream.Histogram
	var sample *image.RGBA
	for i := range samples {
		sample = draw(&painter, i*(frames-1)/(samples-1), sample)
		colours.Add(sample)
	}
	format := gifstream.NewFormat(sample.Rect.Size(), &colours)

	// Each thread encodes one stretch, against the frame before it.
	parts := make([]bytes.Buffer, min(runtime.GOMAXPROCS(0), frames))
	group, ctx := errgroup.WithContext(ctx)
	for part := range parts {
		group.Go(func() error {
			var painter Painter
			var before, now *image.RGBA
			encoder := format.NewEncoder()
			first, end := part*frames/len(parts), (part+1)*frames/len(parts)
			if first > 0 {
				before = draw(&painter, first-1, nil)
			}
			for i := first; i < end && ctx.Err() == nil; i++ {
				delay := frameTime
				if i == frames-1 {
					delay = lastFrameTime
				}
				now = draw(&painter, i, now)
				encoder.Frame(&parts[part], before, now, delay)
				before, now = now, before
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return format.Write(w, parts)
}
