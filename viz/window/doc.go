// Package window shows a [viewer.Viewer] in a desktop window, through Ebiten.
//
// On Linux Ebiten needs cgo and the X11 headers, and on macOS cgo. A build that
// lacks them, or on Linux the tag "viewer", has no window: [Run] then says how to
// build one. No other package imports Ebiten.
package window
