package classical

import "github.com/headway/headway/sim"

// A tuning holds each law's parameters, as TestTune found them for the traffic and
// the reward of one preset.
type tuning struct {
	linear linear
	idm    idm
	mpc    mpcTuning
}

// tuned returns the tuning for settings. The benchmark has its own, as it has its own policy.
func tuned(cfg *sim.Config) *tuning {
	if cfg.Spacing == sim.PaperConfig().Spacing {
		return &benchmark
	}
	return &everyday
}

var everyday = tuning{
	linear: linear{
		gap: 0.0951, speed: 0.273, gapPower: 0.804, speedPower: 0.155, surplus: 3.43, shortfall: 1.12, approach: 2.01, steady: 0.932, haste: 1.78,
		secondSpeed: 0.0486, secondAccel: 0.122, secondTrust: 0.144, secondReach: 8.02,
	},
	idm: idm{accel: 1.8, braking: 1.5},
	mpc: mpcTuning{
		gap: 20, speed: 0.02, jerk: 0.25, slack: 2, surplus: 0.25, shortfall: 0.1, chase: 4.2, approach: 1.5, memory: 2.39,
		secondSpeed: 0.481, secondAccel: 0.0525, secondLag: 0.574, secondReach: 2.63,
	},
}

var benchmark = tuning{
	linear: linear{
		gap: 0.06, speed: 0.365, gapPower: 0.01, speedPower: 0.01, surplus: 20, shortfall: 20, approach: 20, steady: 1, haste: 1.1,
		secondSpeed: 0.1, secondAccel: 0.15, secondTrust: 0.1, secondReach: 4,
	},
	idm: idm{accel: 1.8, braking: 1.5},
	mpc: mpcTuning{
		gap: 8.6, speed: 0.065, jerk: 0.34, slack: 2.3, surplus: 4.9, shortfall: 10, chase: 20, approach: 3, memory: 2.9,
		secondSpeed: 0.4, secondAccel: 0.3, secondLag: 1.5, secondReach: 4,
	},
}
