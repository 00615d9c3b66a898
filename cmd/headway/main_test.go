package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"headway": main})
}

// TestScripts runs the program as a user would. $ROOT is the repository, and
// [data] says that the public recordings lie beside it.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "data" {
				return false, errors.New("unknown condition")
			}
			_, err := os.Stat(filepath.Join(root, "../shared/data"))
			return !os.IsNotExist(err), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "json": checkJSON, "copydir": copyDir},
	})
}

// status runs a program and requires an exit status: "status 2 headway run nosuch".
func status(ts *testscript.TestScript, _ bool, args []string) {
	got, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// checkJSON requires that a file is one JSON object, and compares a value in it
// with a literal, or with FILE:KEY: "json stdout eval.safety > 0.8".
func checkJSON(ts *testscript.TestScript, _ bool, args []string) {
	got, want := jsonValue(ts, args[0], args[1]), args[3]
	if file, key, ok := strings.Cut(want, ":"); ok {
		want = jsonValue(ts, file, key)
	}
	if args[2] == "==" {
		if got != want {
			ts.Fatalf("%s is %s, want %s", args[1], got, want)
		}
		return
	}
	a, errA := strconv.ParseFloat(got, 64)
	b, errB := strconv.ParseFloat(want, 64)
	ts.Check(errors.Join(errA, errB))
	if !map[string]bool{"<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[args[2]] {
		ts.Fatalf("%s is %s, want %s %s", args[1], got, args[2], want)
	}
}

// jsonValue returns the text at a dotted key, in which a number picks from a list.
func jsonValue(ts *testscript.TestScript, file, key string) string {
	value := json.RawMessage(ts.ReadFile(file))
	for part := range strings.SplitSeq(key, ".") {
		if i, err := strconv.Atoi(part); err == nil {
			var list []json.RawMessage
			ts.Check(json.Unmarshal(value, &list))
			value = list[i]
			continue
		}
		var object map[string]json.RawMessage
		ts.Check(json.Unmarshal(value, &object))
		if value = object[part]; value == nil {
			ts.Fatalf("%s has no key %s", file, key)
		}
	}
	return string(value)
}

// copyDir copies what one directory holds into another: "copydir $ROOT/examples .".
func copyDir(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}
