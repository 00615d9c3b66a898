package td3

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func pairedPair() *pair {
	p := newPair()
	p.governor.paired = true
	return p
}

func TestPairRunsJobsSideBySide(t *testing.T) {
	p, meet := pairedPair(), make(chan bool)
	defer p.start()()
	for _, nap := range []time.Duration{0, 5 * spinTime} { // each side polls, then sleeps
		time.Sleep(nap)
		done := false
		p.do(func() { <-meet }, func() {
			meet <- true
			time.Sleep(nap)
			done = true
		})
		require.True(t, done)
	}
}

func TestPairRunsEachJobOnce(t *testing.T) {
	p, runs := pairedPair(), [2]int{}
	for range 20 {
		stop := p.start()
		for range 500 {
			p.do(func() { runs[0]++ }, func() { runs[1]++ })
		}
		stop()
	}
	assert.Equal(t, [2]int{10_000, 10_000}, runs)
}

func TestPairPassesOnAPanicOfTheFirstJob(t *testing.T) {
	p := pairedPair()
	assert.PanicsWithValue(t, "in the environment", func() {
		defer p.start()()
		p.do(func() { panic("in the environment") }, func() {})
	})
}
