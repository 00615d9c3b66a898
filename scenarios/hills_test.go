package scenarios_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headway/headway/scenarios/internal/scenariotest"
)

// The set speed's gain of 0.5/s leaves an error of 2 m/s on a grade of 10%.
func TestCruisingClimbsAHillThatIsNotDeclared(t *testing.T) {
	hills := scenariotest.Set(t, `
matrix: {grade: [5%, 6%, 10%], speed: [0, 20]}
duration: 55
ego: {speed: $speed, set_speed: 20}
events: [{at: 0, grade: $grade}]
expect: {final_speed: {min: 17.5}}`)
	for _, controller := range []string{"default", "mpc"} {
		for _, o := range scenariotest.Test(t, scenariotest.Shielded(t, controller), hills).Cases {
			assert.True(t, o.Passed, "%s: %s: %v", controller, o.Name, o.Failures)
		}
	}
}
