package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
)

// ErrInput is the cause of a refusal to replace a protected file.
var ErrInput = errors.New("it is an input of this command")

// A Target is where a write to some path would go.
type Target struct {
	// Path is absolute, with links followed.
	Path string
	// Stream says that it is a device, a pipe or a descriptor, which is never replaced.
	Stream bool
	// Old is the regular file that would be replaced, if there is one.
	Old fs.FileInfo

	descriptor int // −1 unless it is one of this process's
}

// Locate returns where [Write] would write, or as much as can be told beforehand
// of why it would fail.
func Locate(path string) (Target, error) {
	to, err := locate(path)
	return to, writeError(path, err)
}

func locate(path string) (Target, error) {
	to, err := followLinks(path)
	if err != nil || to.Stream {
		return to, err
	}
	switch info, err := os.Stat(to.Path); {
	case errors.Is(err, fs.ErrNotExist):
		return to, nil
	case err != nil:
		return to, err
	case info.IsDir():
		return to, syscall.EISDIR
	case !info.Mode().IsRegular():
		return Target{Path: path, Stream: true, descriptor: -1}, nil
	case isProtected(info):
		return to, ErrInput
	case info.Mode().Perm()&0o222 == 0: // a rename would not heed that
		return to, errors.New("it is read-only")
	default:
		to.Old = info
		return to, nil
	}
}

// descriptorDir is the directory whose entries are this process's descriptors, or "".
var descriptorDir = sync.OnceValue(func() string {
	dir, _ := filepath.EvalSymlinks("/dev/fd") // Windows has none
	return dir
})

// followLinks differs from [filepath.EvalSymlinks] in two ways. The file need not
// exist. And it stops at a descriptor, which is a link to the very file that the
// shell has opened, perhaps to append to it.
func followLinks(path string) (Target, error) {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		dir, name := filepath.Split(path)
		if name == "" {
			return Target{}, syscall.EISDIR
		}
		if resolved, err := filepath.EvalSymlinks(dir + "."); err == nil {
			dir = resolved
		}
		dir, err := filepath.Abs(dir)
		if err != nil {
			return Target{}, err
		}
		path = filepath.Join(dir, name)
		if n, err := strconv.Atoi(name); err == nil && n >= 0 && dir == descriptorDir() {
			return Target{Path: path, Stream: true, descriptor: n}, nil
		}
		next, err := os.Readlink(path)
		if err != nil {
			return Target{Path: path, descriptor: -1}, nil //nolint:nilerr // it is no link
		}
		if path = next; !filepath.IsAbs(next) {
			path = dir + string(filepath.Separator) + next // Join would cancel a link against ".."
		}
	}
	return Target{}, syscall.ELOOP
}

func (to Target) openStream() (*os.File, error) {
	if to.descriptor >= 0 {
		return duplicate(to.descriptor, to.Path)
	}
	return os.OpenFile(to.Path, os.O_WRONLY, 0)
}

// A stamp narrows down which files may be the same one.
type stamp struct{ size, modified int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

var protected = struct {
	sync.Mutex
	files map[stamp][]fs.FileInfo
}{files: map[stamp][]fs.FileInfo{}}

// Protect has every later write by this process refuse to replace the file, by
// whatever name. It does nothing unless path leads to a regular file.
func Protect(path string) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		protected.Lock()
		defer protected.Unlock()
		protected.files[stampOf(info)] = append(protected.files[stampOf(info)], info)
	}
}

func isProtected(info fs.FileInfo) bool {
	protected.Lock()
	defer protected.Unlock()
	return slices.ContainsFunc(protected.files[stampOf(info)], func(input fs.FileInfo) bool { return os.SameFile(input, info) })
}
