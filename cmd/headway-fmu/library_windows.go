package main

import (
	"os"

	"golang.org/x/sys/windows"
)

func openLibrary(path, prefix string) (*library, error) {
	// The flag finds the libraries that lie beside it.
	handle, err := windows.LoadLibraryEx(path, 0, windows.LOAD_WITH_ALTERED_SEARCH_PATH)
	return &library{handle: uintptr(handle), prefix: prefix}, err
}

func openSystemLibrary() (*library, error) {
	handle, err := windows.LoadLibraryEx("ucrtbase.dll", 0, windows.LOAD_LIBRARY_SEARCH_SYSTEM32)
	return &library{handle: uintptr(handle)}, err
}

func symbol(handle uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(handle), name)
}

// takeStdout returns the standard output, and sends what others write there to the standard error.
func takeStdout() (*os.File, error) {
	self, own := windows.CurrentProcess(), windows.Handle(0)
	if err := windows.DuplicateHandle(self, windows.Stdout, self, &own, 0, false, windows.DUPLICATE_SAME_ACCESS); err != nil {
		return nil, err
	}
	// The system's C libraries may be loaded already, and have then noted the handle.
	for _, name := range []string{"msvcrt.dll", "ucrtbase.dll"} {
		if dup2 := windows.NewLazySystemDLL(name).NewProc("_dup2"); dup2.Find() == nil {
			_, _, _ = dup2.Call(2, 1)
		}
	}
	return os.NewFile(uintptr(own), "stdout"), windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Stderr)
}
