package main

import (
	"go/ast"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGeneratedCodeIsCurrent(t *testing.T) {
	want, err := generate("../../../..")
	require.NoError(t, err)
	got, err := os.ReadFile("../generated.go")
	require.NoError(t, err)
	assert.True(t, string(want) == string(got), "run: go generate ./cmd/internal/export")
}

func TestWhatCannotBeTracedIsRefusedByLine(t *testing.T) {
	for body, want := range map[string]string{
		"for range 3 { x++ }":       "this kind of statement",
		"x = math.Cbrt(x)":          "a call to Cbrt",
		"if x > 0 { x := 1.0 }":     "a name that is declared twice",
		"x = unknown":               "this expression",
		"y := Pair{x, x}; x = y.At": "a literal without field names",
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "f.go"), []byte("package p\nfunc f(x float64) {\n"+body+"\n}"), 0o600))
		s, err := read(dir, []string{"f.go"})
		require.NoError(t, err)
		tracer := &tracer{source: s, known: map[string]term{}}
		tracer.call(s.trees[0].Decls[0].(*ast.FuncDecl), always, term("x"))
		assert.Regexp(t, `f.go:3:\d+: cannot export `+want, tracer.fault)
	}
}
