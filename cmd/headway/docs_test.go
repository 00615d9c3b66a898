package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/kballard/go-shellquote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	// listed is a whole command on a line of its own, with any redirection and comment.
	listed = regexp.MustCompile(`(?m)^(?:go run \./cmd/)?headway ([^#>\n]+)(?:> (\S+))?`)
	// mentioned is a command in running text, which may lack its arguments.
	mentioned = regexp.MustCompile("`(?:time )?headway ([a-z][^`]*)`")
	longFlag  = regexp.MustCompile(`--([a-z-]+)`)
)

func readPage(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r", "")
}

func words(t *testing.T, command string) []string {
	args, err := shellquote.Split(command)
	require.NoError(t, err, command)
	return args
}

func TestCommandsInTheDocsParse(t *testing.T) {
	top, _ := filepath.Glob("../../*.md")
	manual, _ := filepath.Glob("../../docs/*.md")
	count := 0
	for _, page := range append(top, manual...) {
		text := readPage(t, page)
		for _, match := range listed.FindAllStringSubmatch(text, -1) {
			_, err := newParser(t.Context()).Parse(words(t, match[1]))
			assert.NoError(t, err, "%s: %s", page, match[0])
			count++
		}
		root := newParser(t.Context()).Model.Node
		for _, match := range mentioned.FindAllStringSubmatch(text, -1) {
			command := descend(root, strings.Fields(match[1]))
			assert.NotSame(t, root, command, "%s: %s", page, match[0])
			flags := slices.Concat(command.AllFlags(false)...)
			for _, name := range longFlag.FindAllStringSubmatch(match[1], -1) {
				known := slices.ContainsFunc(flags, func(f *kong.Flag) bool { return f.Name == name[1] })
				assert.True(t, known, "%s: %s has no %s", page, match[0], name[0])
			}
		}
	}
	assert.Greater(t, count, 30)
}

// descend returns the command that the first of the words name.
func descend(node *kong.Node, words []string) *kong.Node {
	for _, child := range node.Children {
		if len(words) > 0 && child.Name == words[0] {
			return descend(child, words[1:])
		}
	}
	return node
}

// TestCommandsInTheDocsRun follows the first pages in order, in one directory, with
// less training and fewer episodes. It leaves out what needs Python, an FMU or a recording.
func TestCommandsInTheDocsRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains")
	}
	t.Parallel()
	brief := map[string][]string{"train": {"--steps=100"}, "eval": {"--episodes=2"}, "compare": {"--episodes=2"}}
	dir := t.TempDir()
	for _, page := range []string{"README.md", "docs/simulation.md", "docs/scenarios.md", "docs/testing.md", "docs/controllers.md"} {
		for _, match := range listed.FindAllStringSubmatch(readPage(t, filepath.Join("../..", page)), -1) {
			if strings.Contains(match[1], "exec:") || strings.Contains(match[1], ".fmu") || strings.Contains(match[1], "--recording") {
				continue
			}
			args := words(t, match[1])
			var stderr strings.Builder
			cmd := exec.Command("headway", append(args, brief[args[0]]...)...)
			cmd.Dir, cmd.Stderr = dir, &stderr
			stdout, err := cmd.Output()
			if args[0] != "test" || cmd.ProcessState.ExitCode() != exitFailed { // a controller may fail a case
				require.NoError(t, err, "%s: %s\n%s", page, match[0], &stderr)
			}
			if file := match[2]; file != "" {
				require.NoError(t, os.WriteFile(filepath.Join(dir, file), stdout, 0o666))
			}
		}
	}
}
