//go:build unix

package atomicfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inDir moves to a new directory with these files.
func inDir(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o666))
	}
}

func contents(t *testing.T) map[string]string {
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	files := map[string]string{}
	for _, e := range entries {
		data, _ := os.ReadFile(e.Name()) // a directory shows as empty
		files[e.Name()] = string(data)
	}
	return files
}

func writing(text string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		fmt.Fprint(w, text)
		return err
	}
}

func TestModeIsKept(t *testing.T) {
	for _, mode := range []fs.FileMode{0o600, 0o666, 0o755} {
		inDir(t, map[string]string{"a": "old"})
		require.NoError(t, os.Chmod("a", mode))
		require.NoError(t, WriteBytes("a", []byte("new")))
		info, err := os.Stat("a")
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode())
	}
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	old := map[string]string{"a": "old"}
	inDir(t, old)
	require.ErrorIs(t, Write("a", writing("half", syscall.ENOSPC)), syscall.ENOSPC)
	require.NoError(t, os.Chmod("a", 0o444))
	require.EqualError(t, WriteBytes("a", nil), "cannot write a: it is read-only")
	require.EqualError(t, WriteBytes("a/b", nil), "cannot write a/b: not a directory")
	require.EqualError(t, WriteBytes("new/", nil), "cannot write new/: is a directory")
	require.EqualError(t, WriteBytes(".", nil), "cannot write .: is a directory")
	assert.Equal(t, old, contents(t))
}

func TestLinksAreFollowed(t *testing.T) {
	inDir(t, map[string]string{"a": "old"})
	for link, target := range map[string]string{"to-a": "a", "dangling": "b", "loop": "loop"} {
		require.NoError(t, os.Symlink(target, link))
	}
	require.NoError(t, WriteBytes("to-a", []byte("1")))
	require.NoError(t, WriteBytes("dangling", []byte("2")))
	require.ErrorIs(t, WriteBytes("loop", nil), syscall.ELOOP)
	assert.Equal(t, map[string]string{"a": "1", "to-a": "1", "b": "2", "dangling": "2", "loop": ""}, contents(t))
}

func TestADescriptorIsWrittenInPlace(t *testing.T) {
	for flag, want := range map[int]string{os.O_APPEND: "old 1 2 3", os.O_TRUNC: " 1 2 3"} {
		inDir(t, map[string]string{"log": "old"})
		log, err := os.OpenFile("log", os.O_WRONLY|flag, 0)
		require.NoError(t, err)
		fmt.Fprint(log, " 1")
		require.NoError(t, WriteBytes(fmt.Sprint("/dev/fd/", log.Fd()), []byte(" 2")))
		fmt.Fprint(log, " 3")
		require.NoError(t, log.Close())
		assert.Equal(t, map[string]string{"log": want}, contents(t))
	}
}

func TestAProtectedFileStaysUnderEveryName(t *testing.T) {
	inDir(t, map[string]string{"input": "old"})
	require.NoError(t, os.Symlink("input", "soft"))
	require.NoError(t, os.Symlink(".", "here"))
	require.NoError(t, os.Link("input", "hard"))
	Protect("soft")
	for _, name := range []string{"input", "soft", "hard", "here/input", "missing/../input"} {
		require.ErrorIs(t, WriteBytes(name, nil), ErrInput, name)
		require.ErrorIs(t, WriteGroup(File{Path: name}), ErrInput, name)
	}
	assert.Equal(t, "old", contents(t)["input"])
}

func TestAGroupIsAllOldOrAllNew(t *testing.T) {
	old := map[string]string{"a": "old", "b": "old", "stale": "old", "mine": "kept"}
	inDir(t, old)
	group := func(last func(io.Writer) error) error {
		return WriteGroup(File{"a", writing("new", nil)}, File{Path: "stale"}, File{Path: "absent"}, File{"b", writing("new", nil)}, File{"c", last})
	}
	require.ErrorIs(t, group(writing("half", syscall.ENOSPC)), syscall.ENOSPC)
	assert.Equal(t, old, contents(t))

	require.NoError(t, group(writing("new", nil)))
	assert.Equal(t, map[string]string{"a": "new", "b": "new", "c": "new", "mine": "kept"}, contents(t))
}

func TestMovesAreUndoneAfterOneFails(t *testing.T) {
	old := map[string]string{"a": "1", "b": "2"}
	inDir(t, old)
	require.ErrorIs(t, moveAll([]move{{"a", "a", "aside"}, {"b", "b", "a"}, {"c", "missing", "c"}}), fs.ErrNotExist)
	assert.Equal(t, old, contents(t))
}

func TestAbandonRemovesWhatIsHalfWritten(t *testing.T) {
	old := map[string]string{"a": "old"}
	inDir(t, old)
	err := Write("a", func(io.Writer) error {
		require.Len(t, contents(t), 2)
		Abandon()
		assert.Equal(t, old, contents(t))
		changing.Unlock() // in place of the exit
		return nil
	})
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.Equal(t, old, contents(t))
}
