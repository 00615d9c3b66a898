//go:build tune

package classical

// A Parameter is a positive number in a tuning.
type Parameter struct {
	Name  string
	Value *float64
}

// Parameters returns those of a law, under the default preset or that of the paper,
// whose traffic has no second car. Controllers that are made after a change have it.
func Parameters(law string, paper bool) []Parameter {
	t := &everyday
	if paper {
		t = &benchmark
	}
	var own, second []Parameter
	switch l, i, m := &t.linear, &t.idm, &t.mpc; law {
	case "linear":
		own = []Parameter{{"gap", &l.gap}, {"speed", &l.speed}, {"gapPower", &l.gapPower}, {"speedPower", &l.speedPower},
			{"surplus", &l.surplus}, {"shortfall", &l.shortfall}, {"approach", &l.approach}, {"steady", &l.steady}, {"haste", &l.haste}}
		second = []Parameter{{"secondSpeed", &l.secondSpeed}, {"secondAccel", &l.secondAccel}, {"secondTrust", &l.secondTrust}, {"secondReach", &l.secondReach}}
	case "idm":
		own = []Parameter{{"accel", &i.accel}, {"braking", &i.braking}}
	case "mpc":
		own = []Parameter{{"gap", &m.gap}, {"speed", &m.speed}, {"jerk", &m.jerk}, {"slack", &m.slack},
			{"surplus", &m.surplus}, {"shortfall", &m.shortfall}, {"chase", &m.chase}, {"approach", &m.approach}, {"memory", &m.memory}}
		second = []Parameter{{"secondSpeed", &m.secondSpeed}, {"secondAccel", &m.secondAccel}, {"secondLag", &m.secondLag}, {"secondReach", &m.secondReach}}
	}
	if paper {
		return own
	}
	return append(own, second...)
}
