// Package display ends the program, with one line of advice, if there is no X
// display to open. Ebiten would panic instead, and before main.
//
// That works because Go initialises, of the packages whose imports are ready, the
// one whose path sorts first. This one needs only os and cgo, so it is ready while
// Ebiten still waits for the rest of the standard library. It must import no more.
package display
