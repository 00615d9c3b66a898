// Package fmi reads FMUs: models packed by the Functional Mock-up Interface, versions
// 2 and 3. It runs none of their code, which is the job of the program headway-fmu.
package fmi

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// The limits of an FMU, once unpacked.
const (
	maxFiles       = 100_000
	maxBytes       = 2 << 30
	maxDescription = 128 << 20
)

const descriptionName = "modelDescription.xml"

// An Archive is an FMU for co-simulation that has a binary for this system.
type Archive struct {
	Model
	// Library is the path of that binary within the archive, with slashes.
	Library string
	file    string
}

// Open checks an FMU, and reads its description.
func Open(file string) (*Archive, error) {
	a := &Archive{file: file}
	return a, a.read(func(files map[string]*zip.File) (err error) {
		if a.Model, err = describe(files[descriptionName]); err != nil {
			return err
		}
		a.Library, err = findLibrary(files, a.identifier, runtime.GOOS, runtime.GOARCH)
		return err
	})
}

// Unpack writes what the FMU needs on this system into an empty directory.
func (a *Archive) Unpack(dir string) error {
	return a.read(func(files map[string]*zip.File) error {
		for name, f := range files {
			if name == descriptionName || strings.HasPrefix(name, "resources/") || strings.HasPrefix(name, path.Dir(a.Library)+"/") {
				if err := extract(f, filepath.Join(dir, name)); err != nil {
					return fmt.Errorf("cannot unpack %q: %w", name, err)
				}
			}
		}
		return nil
	})
}

// read shows visit the archive's files by name, if they are within the limits and
// all lie inside it. Package zip refuses a file that is longer than it claims.
func (a *Archive) read(visit func(files map[string]*zip.File) error) error {
	r, err := zip.OpenReader(a.file)
	if errors.Is(err, zip.ErrFormat) {
		return errors.New("is no FMU: it is not a ZIP archive, or not a whole one")
	} else if err != nil {
		return err
	}
	defer r.Close()
	if len(r.File) > maxFiles {
		return fmt.Errorf("holds %d files; the limit is %d", len(r.File), maxFiles)
	}
	files, room := map[string]*zip.File{}, uint64(maxBytes)
	for _, f := range r.File {
		name := path.Clean(strings.ReplaceAll(f.Name, `\`, "/")) // as some Windows tools write them
		switch {
		case !filepath.IsLocal(name):
			return fmt.Errorf("holds %q, which would be unpacked outside its directory", f.Name)
		case f.Mode().IsDir() || strings.HasSuffix(f.Name, `\`):
			continue
		case !f.Mode().IsRegular():
			return fmt.Errorf("holds %q, which is a link or a device; FMI allows plain files only", f.Name)
		case f.UncompressedSize64 > room:
			return fmt.Errorf("would unpack to over %d GiB, which is the limit", maxBytes>>30)
		}
		files[name], room = f, room-f.UncompressedSize64
	}
	return visit(files)
}

func describe(f *zip.File) (Model, error) {
	switch {
	case f == nil:
		return Model{}, fmt.Errorf("is no FMU: it has no %s at its top level", descriptionName)
	case f.UncompressedSize64 > maxDescription:
		return Model{}, fmt.Errorf("has a %s of over %d MiB, which is the limit", descriptionName, maxDescription>>20)
	}
	r, err := f.Open()
	if err != nil {
		return Model{}, err
	}
	defer r.Close()
	return parseModel(r)
}

func extract(f *zip.File, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	r, err := f.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	w, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700) // an FMU may run its own programs
	if err != nil {
		return err
	}
	_, err = io.Copy(w, r)
	return errors.Join(err, w.Close())
}

// findLibrary returns the path of the model's binary for one of Go's systems.
func findLibrary(files map[string]*zip.File, identifier, goos, goarch string) (string, error) {
	tuple := cmp.Or(map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[goarch], goarch) + "-" + goos
	fmi2Name := map[string]string{"x86_64-linux": "linux64", "x86_64-darwin": "darwin64", "x86_64-windows": "win64"}[tuple]
	library := identifier + cmp.Or(map[string]string{"darwin": ".dylib", "windows": ".dll"}[goos], ".so")

	platforms := map[string]bool{}
	for name := range files {
		if parts := strings.Split(name, "/"); len(parts) > 2 && parts[0] == "binaries" {
			platforms[parts[1]] = true
		}
	}
	for _, platform := range []string{fmi2Name, tuple} {
		if name := path.Join("binaries", platform, library); files[name] != nil {
			return name, nil
		} else if platforms[platform] {
			return "", fmt.Errorf("has no binary for this system: %q is missing", name)
		}
	}
	has := "it has no binaries at all"
	if len(platforms) > 0 {
		has = fmt.Sprintf("it has them for %q", slices.Sorted(maps.Keys(platforms)))
	}
	return "", fmt.Errorf("has no binary for this system (%s): %s; export it again for this one, or compile its sources here", tuple, has)
}
