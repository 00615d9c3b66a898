package fit

import (
	"encoding/json"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/headway/headway/agent"
)

// Settings are the text of a --config file. In JSON they have the same layout.
type Settings []byte

// Settings returns the whole of vehicle and flaws, each value with its basis, and
// whatever else the given settings change from the default ones.
func (r *Result) Settings(given agent.Config) (Settings, error) {
	given.Config = r.Config
	var ours, defaults yaml.Node
	if err := ours.Encode(given); err != nil {
		return nil, err
	}
	if err := defaults.Encode(agent.DefaultConfig()); err != nil {
		return nil, err
	}
	prune(&ours, &defaults, "vehicle", "flaws")
	comments := map[string]string{}
	for _, f := range r.Findings {
		comments[f.Key] = f.Basis
	}
	for _, f := range r.Assumed {
		comments[f.Key] = "as given: " + f.Basis
	}
	for section := range slices.Chunk(ours.Content, 2) {
		if section[1].Kind == yaml.MappingNode {
			for entry := range slices.Chunk(section[1].Content, 2) {
				entry[1].LineComment = comments[section[0].Value+"."+entry[0].Value]
			}
		}
	}
	ours.HeadComment = "A car for --config, from headway fit. Units are SI."
	return yaml.Dump(&ours, yaml.WithLineWidth(-1))
}

// prune deletes from a mapping what it has in common with another, but for some keys.
func prune(mapping, other *yaml.Node, keep ...string) {
	theirs := map[string]*yaml.Node{}
	for entry := range slices.Chunk(other.Content, 2) {
		theirs[entry[0].Value] = entry[1]
	}
	var kept []*yaml.Node
	for entry := range slices.Chunk(mapping.Content, 2) {
		if key, value := entry[0].Value, entry[1]; !slices.Contains(keep, key) && theirs[key] != nil {
			if same(value, theirs[key]) {
				continue
			}
			if value.Kind == yaml.MappingNode {
				prune(value, theirs[key])
			}
		}
		kept = append(kept, entry...)
	}
	mapping.Content = kept
}

func same(a, b *yaml.Node) bool {
	return a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, same)
}

// MarshalJSON implements [encoding/json.Marshaler].
func (s Settings) MarshalJSON() ([]byte, error) {
	var tree map[string]any // whichever keys the text has
	if err := yaml.Load(s, &tree); err != nil {
		return nil, err
	}
	return json.Marshal(tree)
}
