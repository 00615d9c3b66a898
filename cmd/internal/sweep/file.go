package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/cmd/internal/rundir"
	"github.com/headway/headway/internal/yamlfile"
)

// maxTasks is the most runs in one sweep.
const maxTasks = 10_000

// file is the layout of a sweep file.
type file struct {
	Name     string        `yaml:"name"`
	Preset   yamlfile.Node `yaml:"preset"`
	Settings yamlfile.Node `yaml:"settings"`
	Seeds    yamlfile.Node `yaml:"seeds" jsonschema:"required"`
	Matrix   yamlfile.Node `yaml:"matrix"`
	Variants yamlfile.Node `yaml:"variants"`
}

type namedVariant struct {
	Name     string        `yaml:"name" jsonschema:"required"`
	Preset   yamlfile.Node `yaml:"preset"`
	Settings yamlfile.Node `yaml:"settings"`
}

// A variant is one row of a study: settings, to be trained with each seed.
type variant struct {
	name   string
	cfg    agent.Config
	stated layers
}

// layers are what the file states of a variant, but for the preset. Later ones win.
// One without a key is a mapping of settings.
type layers []choice

// A choice gives a setting, or "preset", one of its values in the matrix.
type choice = yamlfile.Entry

func (f *file) seeds() ([]uint64, error) {
	if !f.Seeds.IsList() {
		count, err := strconv.Atoi(f.Seeds.Text())
		if err != nil || count < 1 || count > maxTasks {
			return nil, f.Seeds.Errorf("seeds must be a list, or a count from 1 to %d", maxTasks)
		}
		seeds := make([]uint64, count)
		for i := range seeds {
			seeds[i] = uint64(i + 1)
		}
		return seeds, nil
	}
	var seeds []uint64
	if err := f.Seeds.Decode(&seeds); err != nil {
		return nil, err
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(seeds))); len(seeds) == 0 || len(distinct) < len(seeds) {
		return nil, f.Seeds.Errorf("seeds must list at least one seed, and none twice")
	}
	return seeds, nil
}

// variants returns the cells of the matrix and then the named variants, up to a limit.
func (f *file) variants(limit int) ([]variant, error) {
	named, err := f.Variants.Items()
	if err != nil {
		return nil, err
	}
	if len(named) > limit || limit == 0 {
		return nil, tooMany(f.Seeds)
	}
	cells, err := f.cells(limit - len(named))
	if err != nil {
		return nil, err
	}
	if len(cells[0]) == 0 && len(named) > 0 {
		cells = nil
	}

	var variants []variant
	taken := map[string]bool{}
	add := func(v namedVariant, cell []choice, at yamlfile.Node) error {
		name := v.Name
		cfg, stated, err := f.resolve(v, cell)
		if err != nil {
			return err
		}
		if strings.TrimSpace(name) == "" || strings.ContainsFunc(name, unicode.IsControl) {
			return at.Errorf("a name must be one line of text, not %q", name)
		}
		if taken[dirName(name)] {
			return at.Errorf("two variants are called %q", name)
		}
		taken[dirName(name)], variants = true, append(variants, variant{name, cfg, stated})
		return nil
	}
	for _, cell := range cells {
		if err := add(namedVariant{Name: cellName(cell)}, cell, f.Matrix); err != nil {
			return nil, err
		}
	}
	for _, node := range named {
		var v namedVariant
		if err := node.Decode(&v); err != nil {
			return nil, err
		}
		if err := add(v, nil, node); err != nil {
			return nil, err
		}
	}
	return variants, nil
}

func tooMany(at yamlfile.Node) error {
	return at.Errorf("seeds × variants come to more than %d runs; split the sweep", maxTasks)
}

// cells returns every combination of the matrix's values. Without a matrix there
// is one, which chooses nothing.
func (f *file) cells(limit int) ([][]choice, error) {
	axes, err := flatten("", f.Matrix)
	if err != nil {
		return nil, err
	}
	cells := [][]choice{nil}
	for _, axis := range axes {
		values, err := axis.Value.Items()
		if err != nil || len(values) == 0 {
			return nil, axis.Value.Errorf("matrix.%s must list the values to try", axis.Key)
		}
		if len(cells)*len(values) > limit {
			return nil, tooMany(axis.Value)
		}
		var grown [][]choice
		for _, cell := range cells {
			for _, value := range values {
				grown = append(grown, append(slices.Clip(cell), choice{Key: axis.Key, Value: value}))
			}
		}
		cells = grown
	}
	return cells, nil
}

// flatten returns the keys of nested sections as dotted keys.
func flatten(prefix string, section yamlfile.Node) (flat []yamlfile.Entry, err error) {
	const deepest = 4 // settings nest three deep
	entries, err := section.Entries()
	for _, e := range entries {
		e.Key = prefix + e.Key
		inner := []yamlfile.Entry{e}
		if e.Value.IsMapping() && strings.Count(e.Key, ".") < deepest {
			if inner, err = flatten(e.Key+".", e.Value); err != nil {
				return nil, err
			}
		}
		if flat = append(flat, inner...); len(flat) > maxTasks {
			return nil, tooMany(section)
		}
	}
	return flat, err
}

// resolve returns the settings of a named variant or a cell. They win over the
// file's, and those over the preset.
func (f *file) resolve(v namedVariant, cell []choice) (cfg agent.Config, stated layers, err error) {
	isPreset := func(c choice) bool { return strings.EqualFold(c.Key, "preset") }
	preset := f.Preset
	if i := slices.IndexFunc(cell, isPreset); i >= 0 {
		preset = cell[i].Value
	} else if !v.Preset.IsZero() {
		preset = v.Preset
	}
	name := strings.ToLower(preset.Text())
	if _, err := agent.Preset(name); err != nil && !preset.IsZero() {
		return cfg, nil, preset.Errorf("%v", err)
	}

	stated = layers{{Value: f.Settings}, {Value: v.Settings}}
	stated = append(stated, slices.DeleteFunc(slices.Clone(cell), isPreset)...)
	stated = slices.DeleteFunc(stated, func(c choice) bool { return c.Value.IsZero() })
	cfg, err = rundir.NewSettings(name, stated.over)
	return cfg, stated, err
}

// over applies the layers to settings, whose seed and threads do not count.
func (l layers) over(cfg agent.Config) (_ agent.Config, err error) {
	const unset = 1<<64 - 1
	cfg.Training.Seed, cfg.Training.Threads = unset, 0

	// Two settings may be valid only together, so only the end result counts. A fault
	// is put down to the layer with which it came.
	var fault error
	cause := ""
	for _, layer := range l {
		if layer.Key == "" {
			err = layer.Value.Decode(&cfg)
		} else {
			err = layer.Value.DecodeAt(layer.Key, &cfg)
		}
		if err != nil {
			return cfg, err
		}
		if cfg.Training.Seed != unset {
			return cfg, layer.Value.Errorf(`training.seed would be ignored; list it under "seeds"`)
		}
		if err := cfg.Validate(); err == nil {
			fault, cause = nil, ""
		} else if err.Error() != cause {
			fault, cause = layer.Value.Locate(err), err.Error()
		}
	}
	cfg.Training.Threads = max(1, cfg.Training.Threads)
	return cfg, fault
}

// find returns the value that counts for a dotted key, if any layer states it.
func (l layers) find(key string) (yamlfile.Node, bool) {
	for _, layer := range slices.Backward(l) {
		if strings.EqualFold(layer.Key, key) {
			return layer.Value, true
		}
		if value, ok := layer.Value.Find(key); ok && layer.Key == "" {
			return value, true
		}
	}
	return yamlfile.Node{}, false
}

func cellName(cell []choice) string {
	var parts []string
	for _, c := range cell {
		parts = append(parts, fmt.Sprintf("%s=%s", c.Key, spell(c.Value)))
	}
	return cmp.Or(strings.Join(parts, ","), "base")
}

// spell returns a valid value of a setting on one line.
func spell(value yamlfile.Node) string {
	var parts []string
	switch {
	case value.IsList():
		items, _ := value.Items()
		for _, item := range items {
			parts = append(parts, item.Text())
		}
		return strings.Join(parts, "x")
	case value.IsMapping():
		entries, _ := flatten("", value)
		return "(" + cellName(entries) + ")"
	}
	return value.Text()
}
