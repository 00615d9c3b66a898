package policy

import (
	_ "embed" // for the default policy
	"strings"
	"sync"
)

//go:generate sh -c "trap 'rm -rf .run' EXIT; go run ../../cmd/headway train --out .run && mv .run/policy.json default.json"

//go:embed default.json
var defaultJSON string

var readDefault = sync.OnceValues(func() (*File, error) {
	return Read("the default policy", strings.NewReader(defaultJSON))
})

// Default returns the policy that ships with Headway: the result of "headway train" with no flags.
func Default() (*File, error) { return readDefault() }
