//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// duplicate returns a file that shares the descriptor's offset and flags. Opening
// its path anew would write over what the descriptor writes.
func duplicate(descriptor int, name string) (*os.File, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := syscall.Dup(descriptor)
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(fd)
	return os.NewFile(uintptr(fd), name), nil
}

// inherit gives f the old file's owner, group and mode, whatever the umask, as far
// as the user and the file system allow.
func inherit(f *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(-1, int(stat.Gid))
		_ = f.Chown(int(stat.Uid), -1)
	}
	_ = f.Chmod(old.Mode().Perm())
}
