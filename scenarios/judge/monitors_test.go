package judge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios/internal/scenariotest"
	"github.com/headway/headway/scenarios/judge"
)

func TestAnISOMeanNeedsItsWholeSpan(t *testing.T) {
	brakeUntil := func(to string) (judge.Outcome, error) {
		return scenariotest.Unshielded(scenariotest.From(0, -5)).Judge(scenariotest.Case(t,
			"{duration: 6, ego: {speed: 45}, expect: {during: [{from: 3.1, to: "+to+", iso_limits: true}]}}"))
	}
	_, err := brakeUntil("4.3")
	require.ErrorContains(t, err, "iso_limits checks nothing: its window, from 3.1 s to 4.3 s, holds 13 of the steps, too few for a mean over 2 s")

	outcome, err := brakeUntil("5.1")
	require.NoError(t, err)
	require.Len(t, outcome.Failures, 1)
	assert.Contains(t, outcome.Failures[0].Text, "mean deceleration over 2 s was 4.99")
}
