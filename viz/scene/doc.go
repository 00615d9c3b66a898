// Package scene draws traces as cars on a road, with the shield's gauge, charts
// and a timeline.
//
// A frame is a pure function of a [Scene] and a [View], painted in software, so
// the window, a screenshot and a video show the same pixels, and the last two
// need no display. Its cost does not depend on the length of the traces. Gaps
// are to scale and cars are not: they stay large however far the camera pulls back.
package scene
