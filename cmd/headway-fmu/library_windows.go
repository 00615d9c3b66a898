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

// takeStdout returns the standard output, and gives the standard error in its place
// to any C library that is loaded later.
func takeStdout() (*os.File, error) {
	return os.Stdout, windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Stderr)
}
