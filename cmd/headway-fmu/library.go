package main

import (
	"cmp"
	"fmt"

	"github.com/ebitengine/purego"
)

// A library is a shared library, whose functions have names with one prefix.
type library struct {
	handle uintptr
	prefix string
	err    error // names the first function that it lacks
}

func (l *library) address(name string) uintptr {
	address, err := symbol(l.handle, l.prefix+name)
	if err != nil {
		l.err = cmp.Or(l.err, fmt.Errorf("its binary has no function %s", l.prefix+name))
	}
	return address
}

// bind makes the function variable that f points to call the library's function.
func (l *library) bind(f any, name string) {
	if address := l.address(name); address != 0 {
		purego.RegisterFunc(f, address)
	}
}

// transition returns a function of FMI that takes only an instance.
func (l *library) transition(name string) func(instance) error {
	var call func(instance) status
	l.bind(&call, name)
	return func(fmu instance) error { return call(fmu).check(l, name) }
}

// A status is what FMI's functions return.
type status int32

const (
	statusOK status = iota
	statusWarning
)

func (s status) String() string {
	if names := [...]string{"OK", "Warning", "Discard", "Error", "Fatal", "Pending"}; s >= 0 && int(s) < len(names) {
		return names[s]
	}
	return fmt.Sprint("Status", int32(s))
}

// check returns an error unless the library's function did its work.
func (s status) check(l *library, function string) error {
	if s == statusOK || s == statusWarning {
		return nil
	}
	return fmt.Errorf("%s%s returned %[1]s%[3]v", l.prefix, function, s)
}

// libc is the system's C library.
type libc struct {
	calloc, free uintptr
	fflush       func(stream uintptr) int32
}

func openLibc() (*libc, error) {
	lib, err := openSystemLibrary()
	if err != nil {
		return nil, err
	}
	c := &libc{calloc: lib.address("calloc"), free: lib.address("free")}
	lib.bind(&c.fflush, "fflush")
	return c, lib.err
}

// flush writes what the FMU has printed, as exit would in a C program.
func (c *libc) flush() { c.fflush(0) }
