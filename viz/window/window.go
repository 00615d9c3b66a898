//go:build windows || (darwin && cgo) || (viewer && cgo)

package window

import (
	"context"
	"image"
	"math"
	"reflect"
	"time"
	"unicode"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/headway/headway/viz/scene"
	"github.com/headway/headway/viz/viewer"
	_ "github.com/headway/headway/viz/window/internal/display" // stops the program where Ebiten would panic
)

// Run opens a window of some size, and returns when the user closes it or the
// context ends. It must be called from the main goroutine, and only once.
func Run(ctx context.Context, v *viewer.Viewer, size image.Point) (Stats, error) {
	ebiten.SetWindowSize(size.X, size.Y)
	ebiten.SetWindowSizeLimits(scene.Width/4, scene.Height/4, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetScreenClearedEveryFrame(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)

	g := &game{ctx: ctx, viewer: v, frame: &image.RGBA{}}
	g.retitle()
	err := ebiten.RunGameWithOptions(g, &ebiten.RunGameOptions{X11ClassName: "Headway", X11InstanceName: "headway-view"})
	return g.stats, err
}

type game struct {
	ctx     context.Context
	viewer  *viewer.Viewer
	size    image.Point // pixels
	title   string
	updated time.Time
	elapsed time.Duration // before that update

	frame *image.RGBA
	shown picture
	stats Stats
}

// A picture is all that a frame depends on.
type picture struct {
	scene  *scene.Scene
	screen *ebiten.Image
	view   scene.View
}

// LayoutF asks for one pixel of the picture to each of the screen, however dense that is.
func (g *game) LayoutF(width, height float64) (float64, float64) {
	density := ebiten.Monitor().DeviceScaleFactor()
	g.size = image.Pt(max(1, int(math.Ceil(width*density))), max(1, int(math.Ceil(height*density))))
	return float64(g.size.X), float64(g.size.Y)
}

// Layout is required of a game, but Ebiten calls LayoutF in its place.
func (g *game) Layout(width, height int) (int, int) { return width, height }

func (g *game) Update() error {
	// Where nothing waits for the screen, as under software GL, this keeps a core free.
	const shortestFrame = time.Second / 125
	time.Sleep(shortestFrame - time.Since(g.updated))
	now := time.Now()
	if !g.updated.IsZero() {
		g.elapsed = now.Sub(g.updated)
	}
	g.updated = now

	if inpututil.IsKeyJustPressed(ebiten.KeyF11) {
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	}
	if !g.viewer.Update(g.input(), g.size) || g.ctx.Err() != nil {
		return ebiten.Termination
	}
	g.retitle()
	return nil
}

var keys = map[ebiten.Key]viewer.Key{
	ebiten.KeyArrowLeft: viewer.Left, ebiten.KeyArrowRight: viewer.Right, ebiten.KeyArrowUp: viewer.Up, ebiten.KeyArrowDown: viewer.Down,
	ebiten.KeyHome: viewer.Home, ebiten.KeyEnd: viewer.End, ebiten.KeyPageUp: viewer.PageUp, ebiten.KeyPageDown: viewer.PageDown,
	ebiten.KeyEscape: viewer.Escape, ebiten.KeyF1: 'h',
}

// input reads letters as they are typed, so that they follow the keyboard's layout.
func (g *game) input() viewer.Input {
	in := viewer.Input{
		Elapsed: g.elapsed.Seconds(),
		Pointer: image.Pt(ebiten.CursorPosition()),
		Button:  ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft),
	}
	for _, typed := range ebiten.AppendInputChars(nil) {
		in.Pressed = append(in.Pressed, viewer.Key(unicode.ToLower(typed)))
	}
	for _, down := range inpututil.AppendPressedKeys(nil) {
		key, special := keys[down]
		if name := []rune(ebiten.KeyName(down)); !special && len(name) == 1 {
			key = viewer.Key(unicode.ToLower(name[0]))
		}
		in.Held = append(in.Held, key)
		if special && inpututil.IsKeyJustPressed(down) {
			in.Pressed = append(in.Pressed, key)
		}
	}
	return in
}

func (g *game) retitle() {
	if title := g.viewer.Title(); title != g.title {
		g.title = title
		ebiten.SetWindowTitle(title)
	}
}

func (g *game) Draw(screen *ebiten.Image) {
	next := picture{g.viewer.Scene(), screen, g.viewer.View()}
	if next.scene == g.shown.scene && screen == g.shown.screen && reflect.DeepEqual(next.view, g.shown.view) {
		return
	}
	if g.shown = next; g.frame.Rect != screen.Bounds() {
		g.frame = image.NewRGBA(screen.Bounds())
	}
	g.viewer.Draw(g.frame)
	screen.WritePixels(g.frame.Pix)

	if g.stats.FirstFrame.IsZero() {
		g.stats.FirstFrame = time.Now()
	} else {
		g.stats.Frames++
		g.stats.Playing += g.elapsed
	}
}
