package plots

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/palette"
)

// gapError asks for a tenth of the error in the gap.
type gapError struct{}

func newGapError() (sim.Controller, error) { return gapError{}, nil }

func (gapError) Reset() {}
func (gapError) Accel(obs sim.Observation) (float64, error) {
	return (obs.Gap - obs.GapToKeep) / 10, nil
}

func drive(t testing.TB, shielded bool, seed uint64) sim.Trace {
	t.Helper()
	cfg := sim.DefaultConfig()
	cfg.Shielded = shielded
	trace, err := sim.Run(cfg, sim.Everyday.Traffic(seed), gapError{}, seed)
	require.NoError(t, err)
	return trace
}

// repeated returns a trace of some hours, made of one played over and over.
func repeated(trace sim.Trace, hours int) sim.Trace {
	long := make(sim.Trace, hours*36000)
	for i := range long {
		long[i] = trace[i%len(trace)]
		long[i].Time = float64(i) / 10
	}
	return long
}

func svgOf(t *testing.T, f Figure) string {
	t.Helper()
	var file strings.Builder
	require.NoError(t, f.Write(&file, SVG))
	return file.String()
}

// texts parses a figure's SVG, and returns every label in it.
func texts(t *testing.T, f Figure) (labels []string) {
	t.Helper()
	svg := svgOf(t, f)
	require.NotContains(t, svg, "NaN")
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return labels
		}
		require.NoError(t, err)
		if text, ok := token.(xml.CharData); ok && len(bytes.TrimSpace(text)) > 0 {
			labels = append(labels, string(text))
		}
	}
}

func TestEveryFigureNamesItsAxesAndKeepsNamesAsText(t *testing.T) {
	const name = "<script>&\x01"
	const shown = "<script>& "
	trace := drive(t, true, 1)
	policy, err := Policy(name, sim.DefaultConfig(), newGapError, Cruise{Speed: 25, TimeGap: 1.5})
	require.NoError(t, err)
	run := []Stage{{Reward: -9, Tracking: math.NaN()}, {Updates: 500, Reward: -1, Tracking: 1}}
	score := sim.Summarize([]sim.Result{trace.Result()})
	score.Collisions = 2

	assert.Subset(t, texts(t, Episode(name, trace, Moment{Time: 3, Label: "here"})),
		[]string{shown, "here", "Time (s)", "Speed (m/s)", "Gap (m)", "Acceleration (m/s²)", "safe interval", "gap to keep"})
	assert.Subset(t, texts(t, Wave(name, []sim.Trace{trace, trace[:1]})), []string{shown, "leader", "Place in the platoon"})
	assert.Subset(t, texts(t, policy), []string{shown + " at 25 m/s, with a time gap of 1.5 s", "Closing speed (m/s)", "Command (m/s²)"})
	assert.Subset(t, texts(t, Learning("", Updates, Variant{name, [][]Stage{run, run[:1]}}, Variant{Name: "not started"})),
		[]string{shown + " (2 seeds)", "Updates (thousands)"})
	assert.Contains(t, texts(t, Tradeoff("", Contender{Name: name, Scores: []sim.Score{score}}, Contender{Name: "no lead", Scores: []sim.Score{sim.Summarize(nil)}})),
		shown+" (collisions: 2)")
}

func TestCurvesShowWhatIsAsked(t *testing.T) {
	variant := Variant{Runs: [][]Stage{{{}, {Updates: 500, CriticLoss: 1}}}}
	all := slices.Sorted(maps.Keys(curves))
	for n := 1; n <= len(all); n++ {
		f, err := Curves("", Updates, all[:n], variant)
		require.NoError(t, err)
		labels := texts(t, f)
		for i, name := range all {
			assert.Equal(t, i < n, slices.Contains(labels, curves[name].label), "%s among %d", name, n)
		}
	}
	_, err := Curves("", Updates, []Curve{"rewards"}, variant)
	assert.ErrorContains(t, err, `"rewards"`)
}

func TestErrorBarsSpanTheirIntervals(t *testing.T) {
	p := New("", "")
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 1, 0, 1
	var page recorder.Canvas
	errorBars{Interval{0.25, 0.75}, Interval{0.125, 0.375}, pen(palette.Ink, 1)}.Plot(draw.NewCanvas(&page, 80, 80), p)
	var ends [][2]vg.Point
	for _, action := range page.Actions {
		if s, ok := action.(*recorder.Stroke); ok {
			ends = append(ends, [2]vg.Point{s.Path[0].Pos, s.Path[1].Pos})
		}
	}
	assert.Subset(t, ends, [][2]vg.Point{{{X: 20, Y: 20}, {X: 60, Y: 20}}, {{X: 40, Y: 10}, {X: 40, Y: 30}}})
}

func TestEpisodeWithoutShieldHasNoBandAndMarksItsCollision(t *testing.T) {
	trace := drive(t, false, 3)
	require.True(t, trace.Result().Collision)
	labels := texts(t, Episode("", trace))
	assert.Contains(t, labels, "collision")
	assert.NotContains(t, labels, "safe interval")
	assert.Contains(t, texts(t, Episode("", trace[:1])), "Time (s)")
}

func TestSaveWritesTheFormatOfTheName(t *testing.T) {
	dir, f := t.TempDir(), Episode("title", drive(t, true, 2)[:50])
	for name, start := range map[string]string{"a.PNG": "\x89PNG", "a.svg": "<?xml", "a.pdf": "%PDF"} {
		require.NoError(t, f.Save(filepath.Join(dir, name)))
		data, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.True(t, bytes.HasPrefix(data, []byte(start)), name)
		if config, err := png.DecodeConfig(bytes.NewReader(data)); err == nil {
			assert.Equal(t, 1400, config.Width)
		}
	}
	assert.ErrorContains(t, f.Save(filepath.Join(dir, "a.jpg")), "must end in .png, .svg or .pdf")
}

func TestLongLineIsShortButKeepsItsSpike(t *testing.T) {
	points := make(plotter.XYs, 360_000)
	for i := range points {
		points[i] = plotter.XY{X: float64(i), Y: 0.01 * math.Sin(float64(i)/9000)}
	}
	points[123_456].Y, points[300_000].Y = 1, math.NaN()
	p := New("", "")
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 360_000, 0, 1
	stretches := project(draw.NewCanvas(&recorder.Canvas{}, 360, 100), p, points)
	require.Len(t, stretches, 2)
	assert.Less(t, len(stretches[0]), 200)
	assert.Contains(t, stretches[0], vg.Point{X: 360 * vg.Length(p.X.Norm(123_456)), Y: 100})

	assert.Less(t, len(svgOf(t, Episode("", repeated(drive(t, true, 1), 3)))), 500_000)
}

// One path round a thousand periods takes the rasteriser many seconds.
func TestPeriodsAreFilledSinglyAndJoinedWhereTheyTouch(t *testing.T) {
	p := New("", "")
	p.X.Min, p.X.Max = 0, 100
	spans := []axis.Range{{Min: 10, Max: 20}, {Min: 30, Max: 30.1}, {Min: 30.2, Max: 30.3}, {Min: 30.4, Max: 40}, {Min: 50, Max: 50.01}}
	var page recorder.Canvas
	periods{band{ink: palette.Grey}, spans}.Plot(draw.NewCanvas(&page, 100, 10), p)
	var edges []float64
	for _, action := range page.Actions {
		if fill, ok := action.(*recorder.Fill); ok {
			require.Len(t, fill.Path, 5, "one rectangle")
			edges = append(edges, float64(fill.Path[0].Pos.X), float64(fill.Path[2].Pos.X))
		}
	}
	assert.InDeltaSlice(t, []float64{10, 20, 30, 40, 50, 50.5}, edges, 1e-9)
}

func TestSpreadIsOverTheSeedsThatGotThere(t *testing.T) {
	least, mean, greatest := spread([][]Stage{
		{{Reward: 1}, {Updates: 9, Reward: 4}}, {{Reward: 2}}, {{Reward: 6}, {Updates: 9, Reward: math.NaN()}},
	}, func(s Stage) float64 { return float64(s.Updates) }, func(s Stage) float64 { return s.Reward })
	assert.Equal(t, plotter.XYs{{Y: 1}, {X: 9, Y: 4}}, least)
	assert.Equal(t, plotter.XYs{{Y: 3}, {X: 9, Y: 4}}, mean)
	assert.Equal(t, plotter.XYs{{Y: 6}, {X: 9, Y: 4}}, greatest)
}

func TestPolicyColoursEachStateByItsCommand(t *testing.T) {
	cfg := sim.DefaultConfig()
	cfg.Shielded = false
	f, err := Policy("", cfg, newGapError, Cruise{Speed: 24, TimeGap: 1.5})
	require.NoError(t, err)
	var page recorder.Canvas
	f.Draw(draw.NewCanvas(&page, f.Width, f.Height))
	found := false
	for _, action := range page.Actions {
		if field, ok := action.(*recorder.DrawImage); ok {
			// The gap to keep is 40 m, and the plot ends at 100 m, where the request is 6 m/s².
			width := field.Image.Bounds().Dx()
			gap := (float64(width/4) + 0.5) * 100 / float64(width)
			assert.Equal(t, palette.Diverging((gap-40)/10/3), field.Image.At(width/4, 5))
			assert.Equal(t, palette.Diverging(1), field.Image.At(width-1, 5))
			found = true
		}
	}
	assert.True(t, found)
	assert.Contains(t, svgOf(t, f), `preserveAspectRatio="none"`, "or a browser would shrink the colours away from their axes")
}

func BenchmarkEpisode(b *testing.B) {
	short := drive(b, true, 1)
	for name, trace := range map[string]sim.Trace{"short": short, "1h": repeated(short, 1)} {
		for _, format := range []Format{PNG, SVG, PDF} {
			b.Run(name+string(format), func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, Episode("title", trace).Write(io.Discard, format))
				}
			})
		}
	}
}

func TestEpisodeShowsTrafficOnlyWhereThereIsSome(t *testing.T) {
	extras := []string{
		"Left of the ego (m)", "other cars", "car that limits the ego", "false target", "lost lead, as believed",
		"shortest gap that the shield allows", "speed held to the sensor's range", "driver's pedal",
	}
	trace := make(sim.Trace, 40)
	for i := range trace {
		trace[i] = sim.Row{Time: float64(i), GapToKeep: 30, ShortestGap: 20, Scene: sim.Scene{HasLead: true, Lead: sim.Lead{ID: 1, Gap: 30}}}
	}
	plain := texts(t, Episode("", trace))
	for _, label := range extras {
		assert.NotContains(t, plain, label)
	}
	for i := range trace {
		r := &trace[i]
		r.Cars = []sim.Car{{ID: 1, Gap: 30, Hidden: i > 30}, {ID: 2, Gap: 10, Lateral: 3}, {ID: 3, Gap: 20, Ghost: true}}
		r.Seen = &sim.Observation{Objects: []safety.Track{{ID: 1, Gap: 28}}}
		r.ShortestGap, r.Cap, r.CappedBy, r.HasPedal = 40, []safety.Cap{safety.ByEntering, safety.BySight}[i/20], 2, i == 5
	}
	assert.Subset(t, texts(t, Episode("", trace)), extras)

	lateral := carLines(trace[:2], func(_ *sim.Row, c *sim.Car) float64 { return when(!c.Ghost, c.Lateral) })
	assert.Equal(t, "[{0 0} {1 0} {0 NaN} {0 3} {1 3} {0 NaN}]", fmt.Sprint(lateral), "no line joins two cars")
}
