package td3

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for memory that is read at random to be mapped in large
// pages. With small ones, finding a row costs more than reading it.
func preferHugePages(values []float32) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 4*len(values))
	if skip := int(-uintptr(unsafe.Pointer(&bytes[0])) % uintptr(os.Getpagesize())); skip < len(bytes) {
		_ = unix.Madvise(bytes[skip:], unix.MADV_HUGEPAGE) // only a hint
	}
}
