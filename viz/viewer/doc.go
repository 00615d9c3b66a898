// Package viewer is all that the window does but to open: what plays, what each
// key and the mouse do, and the drive in which the keyboard is the traffic.
//
// It needs no display. [Viewer.Update] changes the state and [Viewer.Draw] only
// reads it, so a test can press keys and look at the result.
package viewer
