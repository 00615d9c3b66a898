package fmi

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/internal/unit"
)

const description = `<fmiModelDescription fmiVersion="3.0"><CoSimulation modelIdentifier="m"/>
<ModelVariables><Float64 name="u" valueReference="1" causality="input" start="0"/></ModelVariables></fmiModelDescription>`

// pack writes an FMU with binaries for all usual systems, and with further entries that are empty.
func pack(t *testing.T, description string, more ...zip.FileHeader) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	w, err := archive.Create(descriptionName)
	require.NoError(t, err)
	_, err = w.Write([]byte(description))
	require.NoError(t, err)
	for _, library := range []string{"linux/m.so", "darwin/m.dylib", "windows/m.dll"} {
		more = append(more, zip.FileHeader{Name: "binaries/x86_64-" + library}, zip.FileHeader{Name: "binaries/aarch64-" + library})
	}
	for _, header := range more {
		_, err := archive.CreateRaw(&header)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	file := filepath.Join(t.TempDir(), "m.fmu")
	require.NoError(t, os.WriteFile(file, packed.Bytes(), 0o600))
	return file
}

func TestUnpackWritesOnlyWhatThisSystemNeeds(t *testing.T) {
	a, err := Open(pack(t, "\ufeff"+description, zip.FileHeader{Name: `resources\`}, zip.FileHeader{Name: `resources\maps\a.txt`}, zip.FileHeader{Name: "sources/m.c"}))
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, a.Unpack(dir))
	var files []string
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return err
	}))
	assert.Equal(t, []string{a.Library, descriptionName, "resources/maps/a.txt"}, files)
}

func TestOpenRefusesBadArchives(t *testing.T) {
	link := zip.FileHeader{Name: "resources/link"}
	link.SetMode(fs.ModeSymlink)
	for _, c := range []struct {
		entry zip.FileHeader
		want  string
	}{
		{zip.FileHeader{Name: "resources/../../x"}, "outside its directory"},
		{zip.FileHeader{Name: `..\x`}, "outside its directory"},
		{zip.FileHeader{Name: "/x"}, "outside its directory"},
		{link, "is a link"},
		{zip.FileHeader{Name: "resources/zeros", UncompressedSize64: 1 << 63}, "over 2 GiB"},
		{zip.FileHeader{Name: descriptionName, UncompressedSize64: maxDescription + 1}, "over 128 MiB"},
	} {
		_, err := Open(pack(t, description, c.entry))
		assert.ErrorContains(t, err, c.want, c.entry.Name)
	}
	_, err := Open("fmi_test.go")
	assert.ErrorContains(t, err, "not a ZIP archive")
}

func TestOpenRefusesBadDescriptions(t *testing.T) {
	for want, edit := range map[string][2]string{
		`FMI version "1.0"`:                 {"3.0", "1.0"},
		"does not offer co-simulation":      {"CoSimulation", "ModelExchange"},
		"modelDescription.xml:2: XML":       {"</ModelVariables>", ""},
		"modelDescription.xml:2: strconv":   {`"1"`, `"one"`},
		`the start of "u" has "x"`:          {`start="0"`, `start="x"`},
		"has 2 values, not 1":               {`start="0"`, `start="1 2"`},
		`has a dimension of "-1"`:           {`start="0"/>`, `><Dimension start="-1"/></Float64>`},
		"has a step of -1 s":                {`"m"`, `"m" fixedInternalStepSize="-1"`},
		"has no binary for this system: \"": {`"m"`, `"../m"`},
	} {
		_, err := Open(pack(t, strings.Replace(description, edit[0], edit[1], 1)))
		assert.ErrorContains(t, err, want)
	}
}

func TestFindLibrary(t *testing.T) {
	files := map[string]*zip.File{"binaries/win64/m.dll": {}, "binaries/aarch64-darwin/m.dylib": {}}
	for system, want := range map[[2]string]string{{"windows", "amd64"}: "binaries/win64/m.dll", {"darwin", "arm64"}: "binaries/aarch64-darwin/m.dylib"} {
		got, err := findLibrary(files, "m", system[0], system[1])
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := findLibrary(files, "m", "linux", "amd64")
	assert.ErrorContains(t, err, `no binary for this system (x86_64-linux): it has them for ["aarch64-darwin" "win64"]`)
}

func TestParseUnit(t *testing.T) {
	assert.Equal(t, Unit{"m / (s^2)", 1, 0, Dimension{Dimension: unit.Acceleration}}, ParseUnit("m / (s^2)"))
	assert.Equal(t, Unit{Name: "1", Factor: 1}, ParseUnit("1"))
	assert.Equal(t, Unit{Name: "rad/s"}, ParseUnit("rad/s"))
}
