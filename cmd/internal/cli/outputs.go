package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/kballard/go-shellquote"

	"github.com/headway/headway/cmd/internal/rundir"
	"github.com/headway/headway/internal/atomicfile"
)

// An output is a file that the command is going to write.
type output struct {
	flag, path string
	formats    []string // extensions, without the dot; nil where the command chooses the name
}

var outputs []output

// declareFiles sorts the command line into outputs and inputs, and checks them.
func declareFiles(command *kong.Context) error {
	outputs = nil
	var values []string // pairs of "{flag}" and its text
	for _, f := range command.Flags() {
		values = append(values, "{"+f.Name+"}", strings.Join(texts(f.Value), ","))
	}
	for _, f := range command.Flags() {
		for _, path := range texts(f.Value) {
			formats := strings.NewReplacer(values...).Replace(f.Tag.Get("writes"))
			if err := declare(f.Value, path, formats); err != nil {
				return err
			}
		}
	}
	var inputs []string
	for _, v := range given {
		if !v.Tag.Has("writes") && !v.Tag.Has("into") && v.Enum == "" {
			for _, text := range texts(v) {
				inputs = append(inputs, pathsIn(text)...)
			}
		}
	}
	return protect(inputs...)
}

// declare adds the outputs that a flag stands for, if any. One with both tags
// names a file or a directory.
func declare(flag *kong.Value, path, formats string) error {
	info, err := os.Stat(path)
	isDir := err == nil && info.IsDir()
	switch {
	case path == "":
	case flag.Tag.Has("into") && isDir:
		names, _ := fs.Glob(os.DirFS(path), flag.Tag.Get("into")) // the pattern is our own
		for _, name := range names {
			outputs = append(outputs, output{flag: flag.Name, path: filepath.Join(path, name)})
		}
	case flag.Tag.Has("into") && os.IsPathSeparator(path[len(path)-1]) && errors.Is(err, fs.ErrNotExist):
	case formats != "":
		outputs = append(outputs, output{flag.Name, path, strings.Split(formats, ",")})
	case flag.Tag.Has("into") && err == nil:
		return fmt.Errorf("--%s: %s is not a directory", flag.Name, path)
	case flag.Tag.Has("into") && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("--%s: %w", flag.Name, err)
	}
	return nil
}

// pathsIn returns whatever in an argument may name a file: the whole, what follows
// a label, the words of a command, as in "mine=exec:python3 mine.py", and the
// records of a run.
func pathsIn(text string) []string {
	_, command, _ := strings.Cut(text, ":")
	paths, _ := shellquote.Split(command) // a faulty command is reported when it is run
	for more := true; more; _, text, more = strings.Cut(text, "=") {
		if paths = append(paths, text); text != "" && IsRun(text) {
			paths = append(paths, rundir.Records(text)...)
		}
	}
	return paths
}

// protect declares files that the command reads, beyond those that its command
// line names. It returns an error if an output would replace one, or is otherwise
// not fit to be written.
func protect(inputs ...string) error {
	for _, path := range inputs {
		atomicfile.Protect(path)
	}
	writer := map[string]string{} // of each path, the flag
	for _, out := range outputs {
		to, err := atomicfile.Locate(out.path)
		switch other, taken := writer[to.Path]; {
		case errors.Is(err, atomicfile.ErrInput):
			return fmt.Errorf("--%s would overwrite %s, which this command reads", out.flag, out.path)
		case err != nil:
			return fmt.Errorf("--%s: %w", out.flag, err)
		case taken && !to.Stream:
			return fmt.Errorf("--%s and --%s would both write %s", other, out.flag, out.path)
		case to.Old != nil && to.Old.Size() > 0 && out.isForeign(to.Path):
			return fmt.Errorf("--%s would overwrite %s, which is not named as %s; give the file to write right after the flag",
				out.flag, out.path, strings.ToUpper(out.formats[0]))
		}
		writer[to.Path] = out.flag
	}
	return nil
}

// formatName matches an extension, as opposed to a number or a date after a dot.
var formatName = regexp.MustCompile(`^[a-z][a-z0-9]{0,7}$`)

// isForeign says that a file has the extension of another format than the output's.
// That is the mark of a slip such as "--junit *.yaml".
func (o output) isForeign(path string) bool {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	noFormat := []string{"txt", "out", "log", "dat", "tmp"}
	return o.formats != nil && formatName.MatchString(extension) && !slices.Contains(slices.Concat(o.formats, noFormat), extension)
}
