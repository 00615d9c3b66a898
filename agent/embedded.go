package agent

import (
	_ "embed" // for the default policy
	"strings"
	"sync"
)

//go:generate sh -c "trap 'rm -rf .run' EXIT; go run ../cmd/headway train --out .run && mv .run/policy.json default.json"

//go:embed default.json
var defaultJSON string

var loadDefault = sync.OnceValues(func() (*Policy, error) {
	return ReadPolicy("the default policy", strings.NewReader(defaultJSON))
})

// DefaultPolicy returns the policy that ships with Headway: the result of
// "headway train" with no flags.
func DefaultPolicy() (*Policy, error) { return loadDefault() }
