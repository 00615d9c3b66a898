package export

import (
	"bytes"
	"embed"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"text/template"

	"github.com/headway/headway/cmd/internal/translate"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/fmi"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/safety"
)

//go:embed c fmu
var templates embed.FS

// The files of the C export. The header of types is last, as the others decide what is in it.
var (
	policyFiles = []string{"headway_policy.c", "headway_weights.h"}
	shieldFiles = []string{"headway.h", "headway_shield.c", "headway_signals.h", "headway_types.h"}
	testFiles   = []string{"headway_test.c", "headway_vectors.h"}
	// The first release wrote these too. Left in the directory, they would break its build.
	formerFiles = []string{"headway.c", "headway_flaws.c", "headway_internal.h", "headway_motion.c", "headway_settings.h"}
)

// cSource is what the templates are filled with.
type cSource struct {
	*translate.C
	Step          float64
	MaxObjects    int
	Shield, Actor string   // initialisers
	PublicTypes   string   // those that headway.h names
	Layers        []cLayer // nil for the shield alone
	Signals       []signal
	Vectors       []string
	GUID          string
	Settings      []fmi.Setting
}

// WriteC writes the shield, the policy if there is one, and a test program into a directory.
func (d *Driver) WriteC(dir string) error {
	s, err := d.cSource()
	if err != nil {
		return err
	}
	if s.Vectors, err = d.builtInVectors(); err != nil {
		return err
	}
	files, err := s.render(slices.Concat(testFiles, d.cFiles())...)
	if err != nil {
		return err
	}
	names := slices.Concat(shieldFiles, policyFiles, testFiles)
	if _, err := os.Stat(filepath.Join(dir, "headway_internal.h")); err == nil {
		names = append(names, formerFiles...)
	}
	var group []atomicfile.File
	for _, name := range names {
		file := atomicfile.File{Path: filepath.Join(dir, name)}
		if text, ok := files[name]; ok {
			file.Write = func(w io.Writer) error { _, err := w.Write(text); return err }
		}
		group = append(group, file)
	}
	return atomicfile.WriteGroup(group...)
}

func (d *Driver) cFiles() []string {
	if d.policy == nil {
		return shieldFiles
	}
	return slices.Concat(policyFiles, shieldFiles)
}

func (d *Driver) cSource() (*cSource, error) {
	shield, err := safety.New(d.cfg.Safety())
	if err != nil {
		return nil, err
	}
	s := &cSource{C: translate.NewC(source(), "headway_", "safety"), Step: d.cfg.Vehicle.Step, MaxObjects: safety.MaxObjects, Signals: signals(d.policy == nil)}
	if s.PublicTypes, err = s.Declare("safety.State", "safety.Object", "safety.Interval", "safety.Mode", "safety.Reason", "safety.Observation"); err != nil {
		return nil, err
	}
	if s.Shield, err = s.Initializer(reflect.ValueOf(*shield)); err != nil || d.policy == nil {
		return s, err
	}
	s.Layers = cLayers(d.policy.Layers())
	s.Actor, err = s.Initializer(reflect.ValueOf(d.policy.NewFollower().Actor))
	return s, err
}

// render fills in the named templates, in order.
func (s *cSource) render(names ...string) (map[string][]byte, error) {
	all := template.Must(template.New("").Funcs(template.FuncMap{
		"prelude": func() string { return translate.Prelude },
		"double":  func(v float64) string { return translate.Float(v, 64) },
		"next":    func(i int) int { return i + 1 },
		"floats":  floats, "upper": strings.ToUpper,
	}).ParseFS(templates, "c/*", "fmu/*"))
	files := map[string][]byte{}
	for _, name := range names {
		var text bytes.Buffer
		if err := all.ExecuteTemplate(&text, name, s); err != nil {
			return nil, err
		}
		files[name] = text.Bytes()
	}
	return files, nil
}

func floats(values []float32) string {
	list := make([]string, len(values))
	for i, v := range values {
		list[i] = translate.Float(float64(v), 32)
	}
	return strings.Join(list, ", ")
}

// A cLayer has its weights by input, so that a compiler can vectorise over the outputs.
type cLayer struct {
	Weights [][]float32
	Bias    []float32
}

// cLayers pads each hidden layer with zeros to whole vectors, since at -O2 gcc vectorises no other loop.
func cLayers(layers []nn.Layer) []cLayer {
	const vector = 8 // floats, with AVX
	padded := make([]cLayer, len(layers))
	for n, l := range layers {
		width := len(l.Bias)
		if n < len(layers)-1 {
			width = (width + vector - 1) / vector * vector
		}
		padded[n].Bias = make([]float32, width)
		copy(padded[n].Bias, l.Bias)
		for input := range l.Weights[0] {
			row := make([]float32, width)
			for output := range l.Weights {
				row[output] = l.Weights[output][input]
			}
			padded[n].Weights = append(padded[n].Weights, row)
		}
	}
	return padded
}
