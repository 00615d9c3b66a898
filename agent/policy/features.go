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

const (
	// V1 is the present state of the ego and its lead, with no memory.
	V1 FeatureSet = "v1"
	// V2 adds a memory of the lead's speed, the car ahead of the lead, and a car that is moving in.
	V2 FeatureSet = "v2"
)

// MaxFeatures is the size of the largest set.
const MaxFeatures = 32

// featureSets describes each set. [Actor.See] computes them.
var featureSets = map[FeatureSet]struct {
	size, ego int
	hold      Hold
}{
	V1: {15, 15, v1Hold},
	V2: {32, v2Ego, v2Hold},
}

// FeatureSets returns the names of all sets, in alphabetical order.
func FeatureSets() []FeatureSet { return slices.Sorted(maps.Keys(featureSets)) }

// Len is the size of the network's input.
func (f FeatureSet) Len() int { return featureSets[cmp.Or(f, V1)].size }

// EgoLen is the number of features, at the start of the set, that depend on the ego's motion.
func (f FeatureSet) EgoLen() int { return featureSets[cmp.Or(f, V1)].ego }

// Hold returns the hold with which a new policy of this set is trained.
func (f FeatureSet) Hold() Hold { return featureSets[cmp.Or(f, V1)].hold }

// remember takes an observation into the hold and the memory.
func (a *Actor) remember(obs *safety.Observation) {
	if a.assist.update(obs); a.set == V2 {
		a.memory.update(obs)
	}
}

// describe fills in the features. The network is to ask within the interval.
func (a *Actor) describe(obs *safety.Observation, in safety.Interval) {
	if a.set == V2 {
		trafficFeaturesV2(&a.Features, obs, &a.memory)
	}
	a.describeEgo(obs, in)
}

// describeEgo fills in those that depend on the ego's motion.
func (a *Actor) describeEgo(obs *safety.Observation, in safety.Interval) {
	switch a.set {
	case V1:
		featuresV1(&a.Features, obs, in)
	case V2:
		egoFeaturesV2(&a.Features, obs, in)
	}
}
