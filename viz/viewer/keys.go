package viewer

import (
	"image"
	"maps"
	"slices"

	"github.com/headway/headway/viz/scene"
)

// A Key is a character that was typed, in lower case, or one of the keys below.
type Key rune

// The keys that type no character.
const (
	Left Key = -1 - iota
	Right
	Up
	Down
	Home
	End
	PageUp
	PageDown
	Escape
)

// Input is what the user did since the last update.
type Input struct {
	Elapsed float64 // s
	// Pressed holds the keys that went down or were typed, and Held those that are down.
	Pressed, Held []Key
	Pointer       image.Point // pixels
	Button        bool        // is down
}

// A keyboard remembers for how long each key has been down, in s.
type keyboard map[Key]float64

// presses returns the keys that act in this update. One that is held acts once,
// however the system repeats it, but for the arrows that step.
func (k keyboard) presses(in Input) (keys []Key) {
	const tap, repeatAfter, repeatEvery = 0.15, 0.5, 0.04 // s
	maps.DeleteFunc(k, func(key Key, _ float64) bool { return !slices.Contains(in.Held, key) })
	for _, key := range in.Pressed {
		if k[key] < tap {
			keys = append(keys, key)
		}
	}
	for _, key := range in.Held {
		if held, was := k[key]; !was {
			k[key] = 0
		} else if k[key] = held + in.Elapsed; (key == Left || key == Right) && k[key] >= repeatAfter {
			keys, k[key] = append(keys, key), repeatAfter-repeatEvery
		}
	}
	return keys
}

// A binding is one line of the help. What it does gets the index of the key.
type binding struct {
	keys        []Key
	label, does string
	do          func(v *Viewer, key int)
}

// direction is −1 for the first of a pair of keys, and 1 for the second.
func direction(key int) int { return 2*(key%2) - 1 }

var playKeys = []binding{
	{[]Key{' '}, "Space", "play or pause", func(v *Viewer, _ int) { v.togglePause() }},
	{[]Key{Left, Right}, "←  →", "one step back or on", func(v *Viewer, k int) { v.step(direction(k)) }},
	{[]Key{'-', '+', '_', '='}, "−  +", "slower or faster", func(v *Viewer, k int) { v.changeSpeed(direction(k)) }},
	{[]Key{Home, End}, "Home  End", "to the start or the end", func(v *Viewer, k int) { v.seekEnd(k == 1) }},
	{[]Key{'e'}, "E", "to the next event", func(v *Viewer, _ int) { v.seek(v.scene.NextEvent(v.time)) }},
	{[]Key{'p', 'n', PageUp, PageDown}, "P  N", "previous or next episode", func(v *Viewer, k int) { v.turn(direction(k)) }},
	{[]Key{'r'}, "R", "start again", func(v *Viewer, _ int) { v.restart() }},
	{[]Key{'h', '?'}, "H", "show or hide this help", func(v *Viewer, _ int) { v.help = !v.help }},
	{[]Key{Escape}, "Esc", "close the help, or end a drive", func(v *Viewer, _ int) { v.back() }},
	{nil, "F11", "fill the screen", nil}, // the window does that itself
	{[]Key{'q'}, "Q", "quit", func(v *Viewer, _ int) { v.quit = true }},
}

var driveKey = binding{[]Key{'d'}, "D", "start or end a drive", func(v *Viewer, _ int) { v.toggleDrive() }}

// driveKeys work during a drive. Those that do nothing here act while they are held.
var driveKeys = []binding{
	{[]Key{Up}, "↑", "lead speeds up", nil},
	{[]Key{'b'}, "B", "lead brakes", nil},
	{[]Key{Down}, "↓", "lead brakes in full", nil},
	{[]Key{'c'}, "C", "cut in", func(v *Viewer, _ int) { v.drive.change = cutIn }},
	{[]Key{'o'}, "O", "cut out", func(v *Viewer, _ int) { v.drive.change = cutOut }},
	{[]Key{'f'}, "F", "floor the throttle", func(v *Viewer, _ int) { v.drive.floored = !v.drive.floored }},
	{[]Key{'x'}, "X", "shield off", func(v *Viewer, _ int) { v.unshielded = !v.unshielded; v.startDrive() }},
	{[]Key{'s'}, "S", "save", func(v *Viewer, _ int) { v.save() }},
}

func shortcuts(bindings ...binding) []scene.Shortcut {
	list := make([]scene.Shortcut, len(bindings))
	for i, b := range bindings {
		list[i] = scene.Shortcut{Key: b.label, Does: b.does}
	}
	return list
}

var playHints = []scene.Shortcut{
	{Key: "Space", Does: "pause"},
	{Key: "←  →", Does: "step"},
	{Key: "−  +", Does: "speed"},
	{Key: "P  N", Does: "episode"},
	{Key: "D", Does: "try to crash it"},
}

var helpHint = scene.Shortcut{Key: "H", Does: "help"}

func helpSections() []scene.Section {
	return []scene.Section{
		{Title: "Watch", Shortcuts: shortcuts(playKeys...)},
		{Title: "Try to crash it", Shortcuts: append(shortcuts(driveKey), shortcuts(driveKeys...)...)},
	}
}
