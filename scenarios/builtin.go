package scenarios

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/headway/headway/internal/spelling"
	"github.com/headway/headway/internal/yamlfile"
)

//go:embed iso15622 ncap r157 everyday targets ride
var builtIn embed.FS

// Suites returns the names of the built-in suites.
func Suites() []string { return []string{"iso15622", "ncap", "r157", "everyday", "targets", "ride"} }

// BuiltInNames returns the names of the built-in scenarios, such as "ncap/cut-in",
// suite by suite.
func BuiltInNames() []string {
	var names []string
	for _, suite := range Suites() {
		files, _ := fs.Glob(builtIn, suite+"/*.yaml") // the pattern is well formed
		for _, file := range files {
			names = append(names, strings.TrimSuffix(file, ".yaml"))
		}
	}
	return names
}

// BuiltInText returns the file of a built-in scenario.
func BuiltInText(name string) ([]byte, error) {
	names, err := findBuiltIns(name)
	if err != nil {
		return nil, err
	}
	if len(names) > 1 {
		return nil, fmt.Errorf("%s is a suite; choose one of %s", name, strings.Join(names, ", "))
	}
	return builtIn.ReadFile(names[0] + ".yaml")
}

// findBuiltIns returns the scenarios that a name stands for. The suite may be
// left out of a scenario's name.
func findBuiltIns(name string) ([]string, error) {
	want := strings.TrimSuffix(strings.ToLower(name), "/")
	names := slices.DeleteFunc(BuiltInNames(), func(full string) bool {
		return full != want && path.Dir(full) != want && path.Base(full) != want
	})
	if len(names) > 0 {
		return names, nil
	}
	known := Suites()
	for _, full := range BuiltInNames() {
		known = append(known, full, path.Base(full))
	}
	hint := `; "headway scenarios" lists the built-in ones`
	if path.Ext(name) == "" {
		hint = cmp.Or(spelling.Hint(want, known), hint)
	}
	return nil, fmt.Errorf("%s: no such file or built-in scenario%s", name, hint)
}

// BuiltIn is [Options.BuiltIn] with no options.
func BuiltIn(names ...string) (Set, error) { return Options{}.BuiltIn(names...) }

// BuiltIn returns the cases of built-in suites or scenarios, whatever files have
// the same names.
func (o Options) BuiltIn(names ...string) (Set, error) { return openEach(names, o.openBuiltIn) }

func (o Options) openBuiltIn(name string) (Set, error) {
	names, err := findBuiltIns(name)
	if err != nil {
		return Set{}, err
	}
	return openEach(names, func(name string) (Set, error) {
		text, err := builtIn.ReadFile(name + ".yaml")
		if err != nil {
			return Set{}, err
		}
		root, err := yamlfile.Parse(name, text)
		if err != nil {
			return Set{}, err
		}
		return o.expandFile(name, root, false) // the tests drive every case
	})
}
