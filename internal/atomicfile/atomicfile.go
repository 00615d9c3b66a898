// Package atomicfile is the one way in which Headway writes a file. A reader, or
// a crash, finds either the old contents or the new, and a file that has been
// named to [Protect] is never replaced.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// TempPrefix starts the name of a file that is being written. A kill can leave one.
const TempPrefix = ".tmp-"

// Write replaces path with what write produces, creating its directory if need
// be, and keeping its mode. After an error, path is as it was. A link is followed.
// A device, a pipe or a descriptor, such as /dev/stdout, is written in place.
func Write(path string, write func(io.Writer) error) error {
	d, err := draft(path, write)
	if err == nil && d.temp != "" {
		defer d.discard() // gone already, unless the rename fails
		err = commit(func() error { return os.Rename(d.temp, d.target) })
	}
	return writeError(path, err)
}

// WriteBytes is [Write] for contents that are already in memory.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteJSON is [Write] for a value as indented JSON.
func WriteJSON[T any](path string, value T) error {
	return Write(path, func(w io.Writer) error {
		out := json.NewEncoder(w)
		out.SetIndent("", "  ")
		out.SetEscapeHTML(false)
		return out.Encode(value)
	})
}

// writeError names the path in an error, in place of a temporary name that would only confuse.
func writeError(path string, err error) error {
	switch e := err.(type) { //nolint:errorlint // an error from deeper down, such as the caller's, stays whole
	case nil:
		return nil
	case *fs.PathError:
		err = e.Err
	case *os.LinkError:
		err = e.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// A drafted file is complete under a temporary name, beside its target. It has
// none if it was written in place.
type drafted struct{ temp, target string }

func (d drafted) discard() {
	_ = os.Remove(d.temp) // there is nothing else to try
	drafts.Delete(d.temp)
}

var (
	drafts sync.Map // the set of temporary files
	// changing is read-locked for each change to a directory.
	changing sync.RWMutex
)

func commit(change func() error) error {
	changing.RLock()
	defer changing.RUnlock()
	return change()
}

// Abandon is for a process that is about to exit. It removes the files that are half
// written, and blocks their writers, and any later ones, for good.
func Abandon() {
	changing.Lock()
	for temp := range drafts.Range {
		_ = os.Remove(temp.(string))
	}
}

func draft(path string, write func(io.Writer) error) (drafted, error) {
	to, err := locate(path)
	if err != nil {
		return drafted{}, err
	}
	if to.Stream {
		f, err := to.openStream()
		if err != nil {
			return drafted{}, err
		}
		return drafted{}, cmp.Or(fill(f, write), f.Close())
	}

	if err := os.MkdirAll(filepath.Dir(to.Path), 0o777); err != nil {
		return drafted{}, err
	}
	d, mode := drafted{temp: tempBeside(to.Path), target: to.Path}, fs.FileMode(0o666)
	if to.Old != nil {
		mode = to.Old.Mode().Perm()
	}
	var f *os.File
	if err := commit(func() (err error) {
		if f, err = os.OpenFile(d.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err == nil {
			drafts.Store(d.temp, nil)
		}
		return err
	}); err != nil {
		return drafted{}, err
	}
	if to.Old != nil {
		inherit(f, to.Old)
	}
	if err := cmp.Or(fill(f, write), f.Sync(), f.Close()); err != nil {
		d.discard()
		return drafted{}, err
	}
	return d, nil
}

func tempBeside(path string) string { return filepath.Join(filepath.Dir(path), TempPrefix+rand.Text()) }

func fill(f *os.File, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 1<<16)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}
