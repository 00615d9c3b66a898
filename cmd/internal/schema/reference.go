package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/headway/headway/agent"
)

const referenceIntro = `# Settings

<!-- Generated from the fields' comments by "go generate ./cmd/internal/schema". -->

Every setting can come from a YAML file, given as ~--config FILE~. Flags win over that file, the file over ~--preset~, and the preset over the settings stored in a policy. An unknown key or an impossible value is an error with its line.

~~~yaml
# yaml-language-server: $schema=docs/schemas/config.schema.json
vehicle: {lag: 0.4}
reward.jerk: 1      # a dotted key reaches into a section
~~~

Each run's ~config.yaml~ lists all of its settings, and is such a file. A preset is named below where it differs from the default.

| Key | Default | Meaning |
|---|---|---|
`

var presetNames = []string{"default", "paper", "realistic"}

// reference returns the page of the manual that lists every setting. It must run
// in the repository's root.
func reference() ([]byte, error) {
	root, err := settings.reflect()
	if err != nil {
		return nil, err
	}
	var presets []json.RawMessage
	for _, name := range presetNames {
		cfg, err := agent.Preset(name)
		if err != nil {
			return nil, err
		}
		values, err := json.Marshal(cfg)
		if err != nil {
			return nil, err
		}
		presets = append(presets, values)
	}
	page := bytes.NewBufferString(strings.ReplaceAll(referenceIntro, "~", "`"))
	writeSection(page, "", root, presets)
	return page.Bytes(), nil
}

// writeSection writes a row for each key of a section, given its value in each preset.
func writeSection(page *bytes.Buffer, prefix string, section *jsonschema.Schema, presets []json.RawMessage) {
	for key, s := range section.Properties.FromOldest() {
		values, cell := make([]json.RawMessage, len(presets)), ""
		for i, preset := range presets {
			var fields map[string]json.RawMessage
			_ = json.Unmarshal(preset, &fields) // a section that is left out has none
			values[i] = fields[key]
			if s.Properties == nil && string(values[i]) != "null" && (i == 0 || !bytes.Equal(values[i], values[0])) {
				if i > 0 {
					cell += "; " + presetNames[i] + ": "
				}
				cell += strings.Trim(string(values[i]), `"`)
			}
		}
		name := "`" + prefix + key + "`"
		meaning := strings.TrimPrefix(strings.TrimPrefix(s.Description, key+" "), "is ")
		if s.Properties != nil {
			name = "**" + name + "**"
		}
		fmt.Fprintf(page, "| %s | %s | %s |\n", name, strings.TrimPrefix(cell, "; "), strings.ReplaceAll(meaning, "|", `\|`))
		if s.Properties != nil && values[0] != nil && key != "actual_flaws" { // whose keys are those of flaws
			writeSection(page, prefix+key+".", s, values)
		}
	}
}
