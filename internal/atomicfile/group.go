package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
)

// A File is one of a group of files that only make sense together.
type File struct {
	Path string
	// Write is nil for a file that an earlier group may have had, and this one has not.
	Write func(io.Writer) error
}

// WriteGroup is [Write] for several files: after an error all are as they were,
// and at no moment does an old one stand beside a new one. Only a kill among the
// renames at the end can leave some of them missing.
func WriteGroup(files ...File) error {
	var backups, installs []move
	for _, f := range files {
		d := drafted{target: f.Path}
		if f.Write != nil {
			var err error
			if d, err = draft(f.Path, f.Write); err != nil {
				return writeError(f.Path, err)
			}
			if d.temp == "" {
				continue
			}
			defer d.discard() // gone already, unless a step below failed
			installs = append(installs, move{f.Path, d.temp, d.target})
		} else if _, err := Locate(f.Path); err != nil {
			return err
		}
		if _, err := os.Lstat(d.target); !errors.Is(err, fs.ErrNotExist) {
			backups = append(backups, move{f.Path, d.target, tempBeside(d.target)})
		}
	}
	return commit(func() error {
		if err := moveAll(slices.Concat(backups, installs)); err != nil {
			return err
		}
		for _, m := range backups {
			_ = os.Remove(m.to) // the group is written, whatever becomes of the old one
		}
		return nil
	})
}

// A move is one rename, on behalf of the file that the caller knows as name.
type move struct{ name, from, to string }

// moveAll makes every move, or else undoes those that it has made.
func moveAll(moves []move) error {
	for i, m := range moves {
		if err := writeError(m.name, os.Rename(m.from, m.to)); err != nil {
			for _, made := range slices.Backward(moves[:i]) {
				err = errors.Join(err, os.Rename(made.to, made.from))
			}
			return err
		}
	}
	return nil
}
