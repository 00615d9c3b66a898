//go:build linux

package eager

import (
	"os"

	"golang.org/x/sys/unix"
)

// poller returns a function that says whether a read would return at once. If not, it
// first offers the core to others, since the writer may be waiting for it.
func poller(file *os.File) func() bool {
	conn, err := file.SyscallConn()
	if err != nil {
		return nil
	}
	var ready bool
	events := []unix.PollFd{{Events: unix.POLLIN}}
	poll := func(fd uintptr) {
		events[0].Fd = int32(fd)
		n, _ := unix.Poll(events, 0) // the read meets any fault again
		if ready = n != 0; !ready {
			unix.RawSyscallNoError(unix.SYS_SCHED_YIELD, 0, 0, 0)
		}
	}
	return func() bool { return conn.Control(poll) != nil || ready }
}
