package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

var everyCommand = flag.Bool("every-command", false, "try the flags of every command, which takes half a minute")

// TestNoFlagIsIgnored tries every flag of every command, on each kind of input that
// the command takes. The flag must change what is printed or written, or else be
// refused by name. A new command or flag needs a line in testdata/flags.txtar.
// Without -every-command it checks that all have theirs, and tries only those of test.
func TestNoFlagIsIgnored(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil || testing.Short() {
		t.Skip("it needs a shell, and starts hundreds of processes")
	}
	t.Parallel()
	trials := readTrials(t)
	for _, command := range newParser(t.Context()).Model.Leaves(true) {
		t.Run(command.Path(), func(t *testing.T) {
			t.Parallel()
			uses := trials.uses(command)
			require.NotEmpty(t, uses, "flags.txtar has no use of this command")
			for _, flag := range command.Flags {
				if trials.lists("exceptions", command, flag) {
					continue
				}
				sample, ok := trials.sample(command, flag)
				if !assert.True(t, ok, "flags.txtar has no sample of --%s", flag.Name) || !*everyCommand && command.Name != "test" {
					continue
				}
				taken := trials.lists("refused", command, flag)
				for _, use := range uses {
					if slices.Contains(strings.Fields(use), sample) {
						taken = true
						continue
					}
					rest := regexp.MustCompile(" --"+flag.Name+`=('[^']*'|\S+)`).ReplaceAllString(use, "")
					without, with := trials.run(t, use), trials.run(t, rest+" "+sample)
					require.NotEqual(t, exitBadInput, without.status, "%s: %s", use, without.printed)
					if with.status == exitBadInput {
						assert.Contains(t, with.printed, flag.Name, "%s %s is refused, but not by name", use, sample)
					} else {
						taken = true
						assert.True(t, with != without, "%s ignores %s", use, sample)
					}
				}
				assert.True(t, taken, "no use takes %s", sample)
			}
		})
	}
}

// TestEveryCommandFailsIfItCannotPrint has each print to a full disk.
func TestEveryCommandFailsIfItCannotPrint(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("there is no /dev/full")
	}
	t.Parallel()
	trials := readTrials(t)
	for _, command := range newParser(t.Context()).Model.Leaves(true) {
		for _, use := range trials.uses(command)[:1] {
			if trials.run(t, use+" 2>/dev/null").printed != "" {
				assert.Equal(t, exitBadInput, trials.run(t, use+" >/dev/full").status, use)
			}
		}
	}
}

// TestEveryOutputFlagSaysSo finds a flag that writes, by its help, and lacks the tag
// that has its file checked.
func TestEveryOutputFlagSaysSo(t *testing.T) {
	writes := regexp.MustCompile(`^(Also write|Write|Save|Plot|Film) `)
	for _, command := range newParser(t.Context()).Model.Leaves(true) {
		for _, flag := range command.Flags {
			if !flag.IsBool() && (flag.Name == "out" || writes.MatchString(flag.Help)) {
				assert.True(t, flag.Tag.Has("writes") || flag.Tag.Has("into"), "%s --%s", command.Path(), flag.Name)
			}
		}
	}
}

// trials are command lines to try, and the files that they need.
type trials struct {
	files    fs.FS
	lines    map[string][]string // of each file
	outcomes sync.Map            // by command line
}

func readTrials(t *testing.T) *trials {
	archive, err := txtar.ParseFile("testdata/flags.txtar")
	require.NoError(t, err)
	tr := &trials{lines: map[string][]string{}}
	for _, f := range archive.Files {
		tr.lines[f.Name] = strings.Split(string(f.Data), "\n")
	}
	tr.files, err = txtar.FS(archive)
	require.NoError(t, err)
	return tr
}

func (tr *trials) uses(command *kong.Node) []string {
	return slices.DeleteFunc(slices.Clone(tr.lines["uses"]), func(use string) bool { return !strings.HasPrefix(use+" ", command.Path()+" ") })
}

// lists says whether a file has a line for the flag, of this command or of any.
func (tr *trials) lists(file string, command *kong.Node, flag *kong.Flag) bool {
	return slices.ContainsFunc(tr.lines[file], func(line string) bool {
		return strings.HasPrefix(strings.TrimPrefix(line, command.Path()+" "), "--"+flag.Name+":")
	})
}

// sample returns the command's own sample of a flag, or else the general one.
func (tr *trials) sample(command *kong.Node, flag *kong.Flag) (string, bool) {
	for _, prefix := range []string{command.Path() + " ", ""} {
		for _, line := range tr.lines["samples"] {
			if sample, ok := strings.CutPrefix(line, prefix); ok && strings.HasPrefix(sample+"=", "--"+flag.Name+"=") {
				return sample, true
			}
		}
	}
	return "--" + flag.Name, flag.IsBool()
}

// An outcome is all that a command does, but for how long it takes.
type outcome struct {
	status         int
	printed, files string
}

var (
	timing    = regexp.MustCompile(`in [0-9.]+ s|\w+s left|"\w*second\w*": [^,\n]+`)
	timedFile = regexp.MustCompile(`^(summary.json|report.html|curve.csv|events\..*)$`)
)

// run runs a command line in a directory of its own.
func (tr *trials) run(t *testing.T, line string) outcome {
	if known, ok := tr.outcomes.Load(line); ok {
		return known.(outcome)
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, tr.files))
	released, err := filepath.Abs(releasedDir)
	require.NoError(t, err)
	cmd := exec.Command("sh", "-c", ". ./setup; headway "+line)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "RELEASED="+released, "line="+line)
	printed, _ := cmd.CombinedOutput() // the status tells
	o := outcome{status: cmd.ProcessState.ExitCode(), printed: strings.ReplaceAll(timing.ReplaceAllString(string(printed), ""), dir, "")}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || timedFile.MatchString(entry.Name()) {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		o.files += fmt.Sprintf("%s %x\n", path, sha256.Sum256([]byte(strings.ReplaceAll(string(data), dir, ""))))
		return err
	}))
	tr.outcomes.Store(line, o)
	return o
}
