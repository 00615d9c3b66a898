package viewer

import (
	"fmt"
	"image"
	"slices"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/scene"
)

var speeds = []float64{0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 64}

// Times on the wall clock, in s.
const (
	interval     = 2 // between the end of an episode and the start of the next
	noticeTime   = 6
	longestFrame = 0.25 // after a longer stall, play goes on from where it was
)

// A Viewer plays a playlist, and obeys the user.
type Viewer struct {
	playlist Playlist
	ego      Ego
	episode  int
	scene    *scene.Scene
	drive    *drive // nil unless the user is the traffic

	time       float64 // s, in the episode
	speed      int     // index into speeds
	paused     bool
	rested     float64 // s since the episode ended
	help       bool
	unshielded bool // drives have the shield off
	quit       bool

	notice     string
	noticeLeft float64 // s

	keyboard keyboard
	held     []Key
	button   bool // was down at the last update
	dragging bool

	painter scene.Painter
}

// New returns a viewer that is playing the playlist's first episode. The ego is
// the car that a drive tries to crash. The caller closes the viewer.
func New(playlist Playlist, ego Ego) (*Viewer, error) {
	v := &Viewer{playlist: playlist, ego: ego, keyboard: keyboard{}, speed: slices.Index(speeds, 1), unshielded: !ego.Config.Shielded}
	return v, v.open(0, 1)
}

// Close ends a drive, if there is one, and so its controller.
func (v *Viewer) Close() error {
	d := v.drive
	if v.drive = nil; d != nil {
		return sim.Release(d.controller)
	}
	return nil
}

// PauseAt stops the episode at a time, in s, or at the nearer of its ends.
func (v *Viewer) PauseAt(time float64) {
	v.paused = true
	v.seek(time)
}

// Update obeys the input, for a window of some size in pixels, and moves time on.
// It returns false once the user has quit.
func (v *Viewer) Update(in Input, size image.Point) bool {
	// A tap that begins and ends between two steps of a drive still counts.
	v.held = append(append(v.held[:0], in.Held...), in.Pressed...)
	for _, key := range v.keyboard.presses(in) {
		v.Press(key)
	}
	v.point(in, size)

	elapsed := min(in.Elapsed, longestFrame)
	v.noticeLeft -= elapsed
	if !v.paused && !v.dragging && !v.help {
		v.play(elapsed)
	}
	return !v.quit
}

// Press does what a key does when it goes down.
func (v *Viewer) Press(key Key) {
	bindings := append(slices.Clip(playKeys), driveKey)
	if v.drive != nil {
		bindings = append(bindings, driveKeys...)
	}
	for _, b := range bindings {
		if i := slices.Index(b.keys, key); i >= 0 && b.do != nil {
			b.do(v, i)
		}
	}
}

func (v *Viewer) point(in Input, size image.Point) {
	clicked := in.Button && !v.button
	v.button, v.dragging = in.Button, v.dragging && in.Button
	if !clicked && !v.dragging {
		return
	}
	control, time := v.scene.Hit(size, v.View(), in.Pointer)
	switch {
	case v.help:
		v.help = false
	case v.dragging || control == scene.Timeline:
		v.dragging = true
		v.seek(time)
	case control == scene.Play:
		v.togglePause()
	case control == scene.Previous:
		v.turn(-1)
	case control == scene.Next:
		v.turn(1)
	}
}

func (v *Viewer) play(elapsed float64) {
	_, end := v.scene.Span()
	if v.drive == nil && v.time >= end {
		if v.rested += elapsed; v.rested >= interval {
			v.turn(1)
		}
		return
	}
	v.advance(v.time + elapsed*speeds[v.speed])
}

// advance moves on to a time, and drives as far if that is yet to be done.
func (v *Viewer) advance(time float64) {
	if d := v.drive; d != nil {
		moved, notice := d.driveTo(time, v.held)
		if moved {
			v.scene = d.scene()
		}
		if notice != "" {
			v.tell(notice)
		}
	}
	v.seek(time)
}

func (v *Viewer) seek(time float64) {
	start, end := v.scene.Span()
	v.time, v.rested = min(max(time, start), end), 0
}

func (v *Viewer) seekEnd(last bool) {
	if start, end := v.scene.Span(); last {
		v.PauseAt(end)
	} else {
		v.seek(start)
	}
}

func (v *Viewer) step(rows int) {
	v.paused = true
	if _, end := v.scene.Span(); v.drive != nil && rows > 0 && v.time >= end {
		v.advance(end + v.ego.Config.Vehicle.Step/2)
	}
	v.seek(v.scene.Step(v.time, rows))
}

func (v *Viewer) togglePause() {
	v.paused = !v.paused
	if start, end := v.scene.Span(); !v.paused && v.drive == nil && v.time >= end {
		v.seek(start)
	}
}

func (v *Viewer) changeSpeed(by int) { v.speed = min(max(v.speed+by, 0), len(speeds)-1) }

// open shows an episode, from its start. One that fails leaves the last on show,
// but takes its number, so that the user can get past it.
func (v *Viewer) open(episode, step int) error {
	s, episode, err := v.playlist.Seek(episode, step)
	if v.episode = episode; err != nil {
		return err
	}
	err = v.Close()
	v.scene, v.dragging = s, false
	v.seekEnd(false)
	return err
}

func (v *Viewer) turn(step int) {
	if v.playlist.Len == 1 && v.drive == nil {
		v.seekEnd(false)
	} else {
		v.check(v.open(v.episode+step, step))
	}
}

func (v *Viewer) restart() {
	if v.drive != nil {
		v.startDrive()
	} else {
		v.seekEnd(false)
	}
}

func (v *Viewer) back() {
	if v.help {
		v.help = false
	} else if v.drive != nil {
		v.toggleDrive()
	}
}

func (v *Viewer) toggleDrive() {
	if v.drive == nil {
		v.startDrive()
	} else {
		v.check(v.open(v.episode, 1))
	}
}

func (v *Viewer) startDrive() {
	ego := v.ego
	ego.Config.Shielded = !v.unshielded
	d, err := newDrive(ego, v.drive != nil && v.drive.floored)
	if err == nil {
		err = v.Close()
		v.drive, v.scene, v.time = d, d.scene(), 0
		v.paused, v.help, v.noticeLeft, v.speed = false, false, 0, slices.Index(speeds, 1)
	}
	v.check(err)
}

func (v *Viewer) save() {
	path, err := v.drive.save()
	v.tell("Saved the traffic as " + path + ", and the trace beside it")
	v.check(err)
}

func (v *Viewer) tell(notice string) { v.notice, v.noticeLeft = notice, noticeTime }

// check shows an error, and pauses so that it is not missed.
func (v *Viewer) check(err error) {
	if err != nil {
		v.tell(err.Error())
		v.paused = true
	}
}

// Scene returns the episode on show.
func (v *Viewer) Scene() *scene.Scene { return v.scene }

// View returns the moment on show, and all that is around it.
func (v *Viewer) View() scene.View {
	view := scene.View{Time: v.time, Buttons: true, Paused: v.paused, Hints: slices.Clip(playHints)}
	if speed := speeds[v.speed]; speed != 1 {
		view.Status = fmt.Sprintf("%g× speed", speed)
	}
	if v.drive != nil {
		view.Live, view.Hints = true, shortcuts(driveKeys...)
		for i, b := range driveKeys {
			key := b.keys[0]
			view.Hints[i].Held = b.do == nil && slices.Contains(v.held, key) || key == 'f' && v.drive.floored || key == 'x' && v.unshielded
		}
	} else if v.playlist.Len > 1 {
		view.Status += fmt.Sprintf("     %d of %d", v.episode+1, v.playlist.Len)
	}
	view.Hints = append(view.Hints, helpHint)
	if v.noticeLeft > 0 {
		view.Notice = v.notice
	}
	if v.help {
		view.Help = helpSections()
	}
	return view
}

// Title returns the title for the window. It changes only when the user acts, or
// the episode does.
func (v *Viewer) Title() string {
	title := v.scene.Title
	if v.paused {
		title += fmt.Sprintf(" (paused at %.1f s)", v.time)
	}
	return title + " - Headway"
}

// Draw paints the whole of dst.
func (v *Viewer) Draw(dst *image.RGBA) { v.painter.Draw(dst, v.scene, v.View()) }
