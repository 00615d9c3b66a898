package policy

import (
	"cmp"
	"maps"
	"slices"

	"github.com/headway/headway/safety"
)

// A FeatureSet names what a network sees. A set never changes once a policy has been
// trained on it: a new idea gets a new name. The empty name means [V1].
type FeatureSet string

// V1 is the present state of the ego and its lead, with no memory.
const V1 FeatureSet = "v1"

// MaxFeatures is the size of the largest set.
const MaxFeatures = 15

// featureSets describes each set. [Actor.See] computes them.
var featureSets = map[FeatureSet]struct {
	size int
	hold Hold
}{
	V1: {15, v1Hold},
}

// FeatureSets returns the names of all sets, in alphabetical order.
func FeatureSets() []FeatureSet { return slices.Sorted(maps.Keys(featureSets)) }

// Len is the size of the network's input.
func (f FeatureSet) Len() int { return featureSets[cmp.Or(f, V1)].size }

// Hold returns the hold with which a new policy of this set is trained.
func (f FeatureSet) Hold() Hold { return featureSets[cmp.Or(f, V1)].hold }

// memory is what the features keep from step to step. It is zero at the start of a drive.
type memory struct{}

// observe fills in the features of the actor's set. The network is to ask within the interval.
func (a *Actor) observe(obs *safety.Observation, in safety.Interval) {
	switch a.set {
	case V1:
		featuresV1(&a.Features, obs, in)
	}
}
