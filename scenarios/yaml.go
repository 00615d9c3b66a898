package scenarios

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/headway/headway/internal/yamlfile"
	"github.com/headway/headway/sim"
)

// maxDriving bounds the simulated time in one file, in s: about ten minutes' work.
const maxDriving = 200e6

// A document is the layout of a scenario file.
type document struct {
	Scenario `yaml:",inline"`
	// Matrix makes one case for each combination of its parameters' values.
	Matrix yamlfile.Node `yaml:"matrix"`
	// Settings change the car, its sensors or the shield's limits for this scenario.
	Settings yamlfile.Node `yaml:"settings" synonyms:"vehicle,flaws,shield,spacing,body,traffic: A file of settings alone goes after --config."`
}

func readYAML(path string, options Options) (Set, error) {
	root, err := yamlfile.Read(path)
	if err != nil {
		return Set{}, err
	}
	return options.expandFile(path, root, true)
}

// expandFile returns the cases of a scenario file. So that a fault shows before
// any driving, it can first build a few that between them use each listed value.
func (o Options) expandFile(source string, root yamlfile.Node, sample bool) (Set, error) {
	m, err := newMatrix(root)
	if err != nil {
		return Set{}, err
	}
	build := func(i int) (doc document, err error) {
		point := m.at(i)
		file := root.Expanding(point.expand)
		if err = file.Decode(&doc); err == nil {
			err = file.Locate(doc.Validate())
		}
		if err != nil && m.size > 1 {
			err = fmt.Errorf("%w (in the case %s)", err, point.label(nil))
		}
		doc.Ego.Controls = Controls{cmp.Or(o.SetSpeed, doc.Ego.SetSpeed), cmp.Or(o.TimeGap, doc.Ego.TimeGap)}
		doc.Name = point.name(cmp.Or(strings.Join(strings.Fields(doc.Name), " "), stem(source)))
		return doc, err
	}

	var samples []int
	if sample {
		samples = m.samples()
	}
	for _, i := range samples {
		doc, err := build(i)
		if err != nil {
			return Set{}, err
		}
		if err := doc.checkSettings(); err != nil {
			return Set{}, err
		}
		if float64(doc.Duration)*float64(m.size) > maxDriving {
			return Set{}, doc.Matrix.Errorf("the matrix is too large to run: %d cases of %v s are over the limit of %.0f s in all", m.size, doc.Duration, maxDriving)
		}
	}
	return Set{Len: m.size, Case: func(i int) (Case, error) {
		doc, err := build(i)
		c := doc.Case()
		c.Source = source
		if !doc.Settings.IsZero() {
			c.Settings = doc.configure
		}
		return c, err
	}}, nil
}

// checkSettings reports the faults that do not depend on the other settings.
func (d document) checkSettings() error {
	for _, tested := range []struct{ key, flag string }{{"shielded", "--shield"}, {"shield.lead_model", "--lead-model"}} {
		if value, set := d.Settings.Find(tested.key); set {
			return value.Errorf("a scenario cannot set %s, which is part of what it tests; use %s", tested.key, tested.flag)
		}
	}
	return d.Settings.Decode(new(sim.DefaultConfig()))
}

func (d document) configure(cfg *sim.Config) error {
	if err := d.Settings.Decode(cfg); err != nil {
		return err
	}
	return d.Settings.Locate(cfg.Validate())
}
