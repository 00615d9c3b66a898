package scenarios_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headway/headway/scenarios/internal/scenariotest"
	"github.com/headway/headway/sim"
)

// On the steepest hill, the limit on jerk holds even full throttle to between 12 and 16 m/s.
func TestCruisingClimbsAHillThatIsNotDeclared(t *testing.T) {
	hills := scenariotest.Set(t, `
matrix: {grade: [6%, 10%, 20%], speed: [0, 20]}
duration: 70
ego: {speed: $speed, set_speed: 20}
events: [{at: 0, grade: $grade}]
expect: {final_speed: {min: 12}}`)
	for _, controller := range []string{"default", "mpc"} {
		r := scenariotest.Shielded(t, controller)
		for _, r.Config = range []sim.Config{sim.DefaultConfig(), sim.RealisticConfig()} {
			for _, o := range scenariotest.Test(t, r, hills).Cases {
				assert.True(t, o.Passed, "%s: %s: %v", controller, o.Name, o.Failures)
			}
		}
	}
}
