//go:build !(windows || (darwin && cgo) || (viewer && cgo))

package window

import (
	"context"
	"errors"
	"image"
	"runtime"

	"github.com/headway/headway/viz/viewer"
)

// Run returns an error with the commands that build a window.
func Run(context.Context, *viewer.Viewer, image.Point) (Stats, error) {
	tools := "sudo apt-get install gcc pkg-config libgl1-mesa-dev libx11-dev libxcursor-dev libxrandr-dev libxinerama-dev libxi-dev libxxf86vm-dev"
	if runtime.GOOS == "darwin" {
		tools = "xcode-select --install"
	}
	return Stats{}, errors.New("this build has no window. To build one, run in the source directory:\n\n  " + tools +
		"\n  CGO_ENABLED=1 go install -tags viewer ./cmd/headway-view\n\n" +
		"--screenshot works without it, and so does: headway run SCENARIO --video FILE.gif")
}
