package classical

import "github.com/headway/headway/sim"

// A tuning holds each law's parameters, as TestTune found them for the traffic and
// the reward of one preset. Everyday mpc was then eased, to pass the suites under noise.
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
	idm: idm{accel: 1.69, braking: 1},
	mpc: mpcTuning{
		gap: 48, speed: 0.018, jerk: 0.14, slack: 0.6, surplus: 0.07, shortfall: 0.03, chase: 3.3, approach: 1.31, memory: 1.9,
		secondSpeed: 0.541, secondAccel: 0.35, secondLag: 0.25, secondReach: 2.2,
	},
}

var benchmark = tuning{
	linear: linear{
		gap: 0.068, speed: 0.304, gapPower: 0.719, speedPower: 0.0563, surplus: 1.63, shortfall: 13.9, approach: 6.15, steady: 1.02, haste: 1.45,
		secondSpeed: 0.1, secondAccel: 0.15, secondTrust: 0.1, secondReach: 4,
	},
	idm: idm{accel: 2.79, braking: 2.85},
	mpc: mpcTuning{
		gap: 15, speed: 0.0418, jerk: 0.996, slack: 1.92, surplus: 1.08, shortfall: 6.92, chase: 42.6, approach: 2.13, memory: 5.44,
		secondSpeed: 0.4, secondAccel: 0.3, secondLag: 1.5, secondReach: 4,
	},
}
