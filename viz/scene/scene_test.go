package scene_test

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/palette"
	"github.com/headway/headway/viz/scene"
)

// following returns a car that follows at 20 m/s for some seconds, with each row
// changed as the test likes.
func following(seconds int, change func(r *sim.Row)) scene.Car {
	trace := make(sim.Trace, 10*seconds+1)
	for i := range trace {
		r := &trace[i]
		r.Time, r.Ego.Position, r.Ego.Speed = float64(i)/10, 2*float64(i), 20
		r.Scene = sim.Scene{HasLead: true, Lead: sim.Lead{Gap: 34 + 3*math.Sin(r.Time), Speed: 20}, SetSpeed: 30, TimeGap: 1.5}
		r.GapToKeep, r.Decision = 34, safety.Decision{Interval: safety.Interval{Low: -1, High: 1}, Guaranteed: true}
		if change != nil {
			change(r)
		}
	}
	return scene.Car{Name: "ego", Trace: trace, Config: sim.DefaultConfig()}
}

func frame(s *scene.Scene, width, height int, time float64) *image.RGBA {
	dst := image.NewRGBA(image.Rect(0, 0, width, height))
	new(scene.Painter).Draw(dst, s, scene.View{Time: time})
	return dst
}

// find returns the box around the pixels of one colour on the road of a frame of full size.
func find(s *scene.Scene, time float64, ink color.NRGBA) (found image.Rectangle) {
	dst := frame(s, scene.Width, scene.Height, time)
	for y := 100; y < 300; y++ {
		for x := range scene.Width {
			// Small patches are the smoothed edges of other things.
			if want := color.RGBA(ink); dst.RGBAAt(x, y) == want && dst.RGBAAt(x+1, y+1) == want {
				found = found.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return found
}

var leadInk, lampInk = palette.RGB(0xd5dae3), palette.RGB(0xff5a48)

func TestFrameDependsOnlyOnSceneAndTime(t *testing.T) {
	s := scene.New("title", following(20, nil))
	var painter scene.Painter
	dst := image.NewRGBA(image.Rect(0, 0, 640, 360))
	painter.Draw(image.NewRGBA(image.Rect(0, 0, 300, 500)), scene.New("other", following(5, nil)), scene.View{})
	painter.Draw(dst, s, scene.View{Time: 15, Notice: "notice"})
	painter.Draw(dst, s, scene.View{Time: 3.25})
	assert.True(t, bytes.Equal(frame(s, 640, 360, 3.25).Pix, dst.Pix))
	assert.False(t, bytes.Equal(frame(s, 640, 360, 3.3).Pix, dst.Pix))
}

func TestCameraKeepsBothCarsInView(t *testing.T) {
	s := scene.New("", following(20, func(r *sim.Row) {
		if r.Time >= 10 {
			r.Lead = sim.Lead{ID: 1, Gap: 190, Speed: 20}
		}
	}))
	for _, time := range []float64{0, 5, 15} {
		ego, lead := find(s, time, palette.Sky), find(s, time, leadInk)
		assert.InDelta(t, ego.Dx(), lead.Dx(), 3, "the lead is whole at %v s", time)
		assert.Greater(t, ego.Dx(), 80)
		assert.Greater(t, lead.Min.X, ego.Max.X)
	}
}

func TestGapIsToScale(t *testing.T) {
	s := scene.New("", following(2, func(r *sim.Row) { r.Lead.Gap = 10 + 10*r.Time }))
	pixels := func(time float64) float64 {
		return float64(find(s, time, leadInk).Min.X - find(s, time, palette.Sky).Max.X)
	}
	assert.InEpsilon(t, 3, pixels(2)/pixels(0), 0.03)
	assert.InEpsilon(t, 1.55, pixels(0.55)/pixels(0), 0.03)
}

func TestBrakeLightsFollowBraking(t *testing.T) {
	s := scene.New("", following(4, func(r *sim.Row) { r.Lead.Accel = -6 * math.Floor(r.Time/2) }))
	assert.True(t, find(s, 1, lampInk).Empty())
	assert.InDelta(t, find(s, 3, leadInk).Min.X, find(s, 3, lampInk).Min.X, 8)
	assert.Equal(t, 2.0, s.NextEvent(0))
}

func TestCarSlidesIntoTheLane(t *testing.T) {
	s := scene.New("", following(10, func(r *sim.Row) { r.HasLead, r.Lead.Gap = r.Time >= 5, 20 }))
	lane := find(s, 9, leadInk).Max.Y
	assert.True(t, find(s, 1, leadInk).Empty())
	assert.Less(t, find(s, 4.5, leadInk).Max.Y, find(s, 5.5, leadInk).Max.Y)
	assert.Less(t, find(s, 5.5, leadInk).Max.Y, lane)
	assert.Equal(t, find(s, 9, palette.Sky).Max.Y, lane)
}

func TestAnyTraceDrawsAtAnySize(t *testing.T) {
	if testing.Short() {
		t.Skip("it draws sixty frames")
	}
	huge := following(3, func(r *sim.Row) {
		r.Time, r.Ego.Position, r.Lead.Gap, r.Lead.ID = 1e11*r.Time, -1e12, 1e12*math.Cos(r.Time*9), int(r.Time*10)
		r.Ego.Speed, r.Low, r.Request, r.GapToKeep, r.SetSpeed = 1e12, -1e12, math.NaN(), math.Inf(1), math.Inf(1)
	})
	crash := following(1, func(r *sim.Row) { r.Lead.Gap = 1 - r.Time })
	plain, instant := following(3, nil), following(0, nil)
	for _, s := range []*scene.Scene{
		scene.New("", huge), scene.New("", instant), scene.New("", crash, plain, huge, instant, plain, plain),
		scene.Platoon("", plain, crash, huge), scene.Platoon("", slices.Repeat([]scene.Car{plain}, 200)...),
	} {
		for _, size := range []image.Point{{1, 1}, {640, 360}, {900, 40}, {50, 700}} {
			for _, time := range []float64{-1, 2, 1e11} {
				assert.True(t, frame(s, size.X, size.Y, time).Opaque())
			}
		}
	}
}

func TestVideoShowsTheFrames(t *testing.T) {
	s := scene.New("video", following(1, nil))
	var file bytes.Buffer
	require.NoError(t, s.WriteGIF(t.Context(), &file, 5))
	video, err := gif.DecodeAll(&file)
	require.NoError(t, err)
	require.Len(t, video.Image, 6)
	assert.Equal(t, 20, video.Delay[0])
	assert.Zero(t, video.LoopCount)

	shown := image.NewRGBA(image.Rect(0, 0, video.Config.Width, video.Config.Height))
	for i, part := range video.Image {
		draw.Draw(shown, part.Rect, part, part.Rect.Min, draw.Over)
		worst := 0
		for j, want := range frame(s, 960, 540, float64(i)/5).Pix {
			worst = max(worst, int(want)-int(shown.Pix[j]), int(shown.Pix[j])-int(want))
		}
		assert.Less(t, worst, 32, "frame %d", i)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, s.WriteGIF(ctx, io.Discard, 1), context.Canceled)
}

func BenchmarkFrame(b *testing.B) {
	brakeEvery4s := func(r *sim.Row) { r.Lead.Accel = -3 * float64(1-min(1, int(2*r.Time)%8)) }
	for _, c := range []struct {
		name           string
		seconds, width int
	}{{"30s", 30, 1280}, {"1h", 3600, 1280}, {"10h", 36000, 1280}, {"1h-4K", 3600, 3840}} {
		b.Run(c.name, func(b *testing.B) {
			s, dst := scene.New("title", following(c.seconds, brakeEvery4s)), image.NewRGBA(image.Rect(0, 0, c.width, c.width*9/16))
			var painter scene.Painter
			for b.Loop() {
				painter.Draw(dst, s, scene.View{Time: float64(c.seconds) / 2})
			}
		})
	}
}

func BenchmarkVideo(b *testing.B) {
	s := scene.New("title", following(30, nil))
	for b.Loop() {
		require.NoError(b, s.WriteGIF(b.Context(), io.Discard, scene.FrameRate))
	}
}

var limitInk, beliefInk = palette.Orange, palette.RGB(0xc9a7ff)

// among returns a scene of an ego with no lead, and these cars around it.
func among(change func(*sim.Row), cars ...sim.Car) *scene.Scene {
	return scene.New("", following(2, func(r *sim.Row) {
		if r.HasLead, r.Cars = false, cars; change != nil {
			change(r)
		}
	}))
}

func TestCarsTouchOnTheScreenWhenTheyDo(t *testing.T) {
	// Flush with the ego's left side, and with its rear bumper level with the ego's.
	s := among(nil, sim.Car{ID: 1, Gap: -sim.DefaultLength, Lateral: 2, Speed: 20, Size: sim.Size{Length: 13.5, Width: 2.2}})
	ego, lorry := find(s, 1, palette.Sky), find(s, 1, leadInk)
	assert.InDelta(t, ego.Min.X, lorry.Min.X, 5)
	assert.InDelta(t, ego.Min.Y, lorry.Max.Y, 4)
	assert.InEpsilon(t, 3*ego.Dx(), lorry.Dx(), 0.06)
}

func TestTheCarThatLimitsIsMarked(t *testing.T) {
	cars := []sim.Car{{ID: 1, Gap: 10, Lateral: -3, Speed: 20}, {ID: 2, Gap: 30, Lateral: -3, Speed: 20}}
	assert.True(t, find(among(nil, cars...), 1, limitInk).Empty())
	s := among(func(r *sim.Row) { r.Cap, r.CappedBy = safety.ByEntering, 2 }, cars...)
	both, mark := find(s, 1, leadInk), find(s, 1, limitInk)
	assert.InDelta(t, both.Max.X, mark.Max.X, 40)
	assert.Greater(t, mark.Min.X, (both.Min.X+both.Max.X)/2)
}

func TestABeliefShowsOnlyWhereItIsWrong(t *testing.T) {
	believing := func(gap float64) *scene.Scene {
		return among(func(r *sim.Row) {
			r.Seen = &sim.Observation{Objects: []safety.Track{{ID: 1, Gap: gap, Speed: 20}}}
		}, sim.Car{ID: 1, Gap: 30, Speed: 20})
	}
	assert.True(t, find(believing(29.5), 1, beliefInk).Empty())
	wrong := believing(20)
	assert.Less(t, find(wrong, 1, beliefInk).Max.X, find(wrong, 1, leadInk).Min.X)
	assert.False(t, find(wrong, 1, beliefInk).Empty())

	ghost := among(nil, sim.Car{ID: 1, Gap: 30, Ghost: true})
	assert.True(t, find(ghost, 1, leadInk).Empty())
	assert.False(t, find(ghost, 1, beliefInk).Empty())
}
