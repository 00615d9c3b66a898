//go:build unix

package main

import (
	"os"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

func openLibrary(path, prefix string) (*library, error) {
	handle, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	return &library{handle: handle, prefix: prefix}, err
}

// openSystemLibrary also lets a crash end the process by its own signal, which
// says more of an FMU than a trace of Go's stacks would.
func openSystemLibrary() (*library, error) {
	lib := &library{handle: purego.RTLD_DEFAULT}
	var signal func(number int32, handler uintptr) uintptr
	if lib.bind(&signal, "signal"); lib.err == nil {
		const byDefault = 0 // SIG_DFL
		for _, crash := range []unix.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL, unix.SIGABRT, unix.SIGTRAP} {
			signal(int32(crash), byDefault)
		}
	}
	return lib, lib.err
}

func symbol(handle uintptr, name string) (uintptr, error) { return purego.Dlsym(handle, name) }

// takeStdout returns the standard output, and sends what others write there to the standard error.
func takeStdout() (*os.File, error) {
	fd, err := unix.FcntlInt(1, unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), "stdout"), unix.Dup2(2, 1)
}
