//go:build !linux

package eager

import "os"

// poller returns nil, since polling has been timed on Linux alone.
func poller(*os.File) func() bool { return nil }
