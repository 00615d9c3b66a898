package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// Version describes this build.
func Version() string {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	return fmt.Sprintf("headway %s, %s, %s/%s", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
