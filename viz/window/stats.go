package window

import "time"

// Stats say how fast a window was.
type Stats struct {
	FirstFrame time.Time
	// Frames counts those painted after the first. A still picture is not painted again.
	Frames int
	// Playing is the time that they took.
	Playing time.Duration
}
