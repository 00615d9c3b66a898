//go:build viewer && cgo && !windows && !darwin

package display

// #cgo LDFLAGS: -lX11
// #include <X11/Xlib.h>
import "C"

import "os"

func init() {
	C.XInitThreads() // Ebiten needs it, and it must come before any other call
	// The connection stays open: a server that loses its last client resets.
	if C.XOpenDisplay(nil) == nil {
		_, _ = os.Stderr.WriteString("headway-view: there is no display to open; make a video instead: headway run SCENARIO --video FILE.gif\n")
		os.Exit(2)
	}
}
