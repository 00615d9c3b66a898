package playlist

import "github.com/headway/headway/scenarios"

// tourScenarios are the built-in scenarios of the tour, each with what to look for. That
// must hold whichever controller drives.
var tourScenarios = []struct{ name, caption string }{
	{"everyday/brake-and-cut-in", "At each step the shield works out an interval of safe commands, and the controller chooses within it."},
	{"r157/lead-brakes-in-full", "The guarantee: were both cars to brake in full at any moment, a gap would be left. The lead now does so."},
	{"everyday/close-cut-in", "A car cuts in too close for that. The shield keeps room for it to brake hard, and regains the guarantee gently."},
	{"targets/slower-car-moves-in", "The shield notices a car that drifts towards the lane, and allows for it before it is the lead."},
	{"targets/overtakes", "Cars that stay in their own lanes do not limit the interval."},
	{"targets/lead-swerves", "The sensor sees the car ahead of the lead, so the shield allows for it before the lead swerves."},
	{"targets/ghost", "A target counts only once it has outlived any false one."},
	{"targets/lost-at-a-red-light", "A lead that vanishes without leaving the lane is taken to be still there."},
	{"everyday/seen-late", "The shield brakes beyond the comfort limits only when nothing less will do."},
	{"everyday/stop-and-go", "In ordinary traffic the interval is wide, and the ride is the controller's own."},
}

// tour returns what plays when no scenario is named.
func (f Flags) tour() (scenarios.Set, error) {
	cases := make([]scenarios.Case, len(tourScenarios))
	for i, entry := range tourScenarios {
		set, err := f.BuiltIn(entry.name)
		if err == nil {
			cases[i], err = set.Case(set.Len - 1) // as a rule, the fastest
		}
		if err != nil {
			return scenarios.Set{}, err
		}
		cases[i].Description = entry.caption
	}
	return scenarios.SetOf(cases...), nil
}
