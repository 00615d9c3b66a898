package export

import (
	"archive/zip"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/headway/headway/internal/fmi"
)

// Compiler returns the command of a C compiler: that in $CC, or else a usual one.
// It returns nil if that is not installed.
func Compiler() []string {
	commands := [][]string{{"cc"}, {"gcc"}, {"clang"}}
	if given := strings.Fields(os.Getenv("CC")); len(given) > 0 {
		commands = [][]string{given}
	}
	for _, command := range commands {
		if _, err := exec.LookPath(command[0]); err == nil {
			return command
		}
	}
	return nil
}

// WriteFMU writes an FMI 2.0 unit for co-simulation, with its sources and, unless the
// compiler is nil, a binary for this system.
func (d *Driver) WriteFMU(w io.Writer, compiler []string) error {
	s, err := d.cSource()
	if err != nil {
		return err
	}
	sources, err := s.render(d.cFiles()...)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(slices.Concat(sources["headway_shield.c"], sources["headway_policy.c"], sources["headway_weights.h"], sources["headway_signals.h"]))
	s.GUID = fmt.Sprintf("{%x-%x-%x-%x-%x}", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
	s.Settings = fmi.Settings(d.cfg.Safety())
	const description, wrapper = "modelDescription.xml", "headway_fmu.c"
	files, err := s.render(description, wrapper)
	if err != nil {
		return err
	}
	sources[wrapper] = files[wrapper]
	delete(files, wrapper)
	for name, text := range sources {
		files["sources/"+name] = text
	}
	if compiler != nil {
		if files[binaryPath()], err = compile(compiler, sources); err != nil {
			return err
		}
	}

	archive := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		earliest := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC) // so that equal exports give equal bytes
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: earliest})
		if err != nil {
			return err
		}
		if _, err := entry.Write(files[name]); err != nil {
			return err
		}
	}
	return archive.Close()
}

// binaryPath is where FMI 2.0 looks for this system's library.
func binaryPath() string {
	system := strings.Replace(runtime.GOOS, "windows", "win", 1)
	extension := cmp.Or(map[string]string{"win": "dll", "darwin": "dylib"}[system], "so")
	return "binaries/" + system + strconv.Itoa(strconv.IntSize) + "/headway." + extension
}

// compile returns the shared library of the sources.
func compile(compiler []string, sources map[string][]byte) ([]byte, error) {
	dir, err := os.MkdirTemp("", "headway-fmu-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	library := filepath.Join(dir, filepath.Base(binaryPath()))
	args := slices.Concat(compiler[1:], strings.Fields("-std=c99 -O2 -shared -fPIC -fvisibility=hidden -o"), []string{library})
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if err := os.WriteFile(filepath.Join(dir, name), sources[name], 0o600); err != nil {
			return nil, err
		}
		if filepath.Ext(name) == ".c" {
			args = append(args, filepath.Join(dir, name))
		}
	}
	if out, err := exec.Command(compiler[0], append(args, "-lm")...).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s could not build the FMU's binary (%w); set CC to another compiler, or to none for the sources alone\n%.2000s", compiler[0], err, out)
	}
	return os.ReadFile(library)
}
