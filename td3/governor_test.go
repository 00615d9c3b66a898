package td3

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestGovernorFollowsTheFasterMode(t *testing.T) {
	const solo = 200 * time.Microsecond
	var g governor
	// The second core is free, then taken, and so on. Each lasts for a minute of
	// simulated time.
	for _, paired := range []time.Duration{solo / 2, 3 * solo, solo / 2, 20 * solo, solo * 11 / 10} {
		var elapsed, best time.Duration
		for elapsed < time.Minute {
			cost := paired
			if !g.paired {
				cost = solo
			}
			g.record(cost)
			elapsed, best = elapsed+cost, best+min(solo, paired)
		}
		assert.Less(t, float64(elapsed)/float64(best), 1.04, "with rounds of %v on two threads", paired)
	}
}
