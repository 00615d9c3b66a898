package openscenario

import "math"

// A trigger fires when all conditions of any one group hold.
type trigger [][]*condition

// A condition is a test, with the edge of it that counts and a delay.
type condition struct {
	test
	onRise, onFall bool    // neither: the test itself counts
	delay          float64 // s

	checked, before    bool      // the test has run, and its last result
	latest, output     bool      // after the edge; and after the delay too
	flips              []float64 // times, in s, at which output is due to change
	latestAt, outputAt float64   // s, when each last changed
}

// A test asks about the present.
type test struct {
	// holds may set the world's changedAt, if it knows when its answer changed.
	holds func() bool
	// rearm, if set, makes it forget the past.
	rearm func()
	// gauges are the quantities that it compares, if any, and those that foretell them.
	gauges []*gauge
}

// A gauge compares a quantity with a threshold.
type gauge struct {
	measure   func() float64 // NaN while it has no value
	rule      rule
	threshold float64
	// The quantity when first read in the present steady period, and the time of that.
	first, firstAt float64
	// The same when last read.
	last, lastAt float64
}

func (w *world) read(g *gauge) bool {
	now := g.measure()
	if !(g.firstAt >= w.steadySince) {
		g.first, g.firstAt = now, w.time
	}
	holds := g.rule.holds(now, g.threshold)
	if g.lastAt < w.time && holds != g.rule.holds(g.last, g.threshold) {
		if share := (g.threshold - g.last) / (now - g.last); share > -rounding && share < 1 {
			w.changedAt = g.lastAt + share*(w.time-g.lastAt)
		}
	}
	g.last, g.lastAt = now, w.time
	return holds
}

// nearing says whether the quantity, at its pace so far in this steady period,
// reaches the threshold before the cap on time. Noise, and the last of a
// controller's approach, have a pace that dwindles as the period goes on.
func (w *world) nearing(g *gauge) bool {
	now := g.measure()
	pace := (now - g.first) / (w.time - g.firstAt)
	wait := (g.threshold - now) / pace
	// One that is on its threshold, but for rounding, has yet to pass it.
	return wait >= -rounding && w.time+wait <= maxDuration
}

// readTrigger reads the StartTrigger or StopTrigger of an element. It is nil if it has no condition.
func (w *world) readTrigger(owner element, name string) (t trigger) {
	e, ok := owner.optional(name)
	if !ok {
		return nil
	}
	for group := range e.only("ConditionGroup").children() {
		var conditions []*condition
		for c := range group.only("Condition").children() {
			w.count(c)
			edge := c.oneOf("conditionEdge", "none", "rising", "falling", "risingOrFalling")
			conditions = append(conditions, &condition{
				test:   w.readTest(c.choice()),
				onRise: edge == "rising" || edge == "risingOrFalling",
				onFall: edge == "falling" || edge == "risingOrFalling",
				delay:  c.size("delay"),
			})
		}
		if conditions != nil {
			t = append(t, conditions)
		}
	}
	return t
}

// fires says whether a trigger does, and at what time in the last step it did. It
// checks every condition, since each must see every step to find its edges.
func (w *world) fires(t trigger) (at float64, fired bool) {
	at = w.time
	for _, group := range t {
		all := true
		for _, c := range group {
			all = w.check(c) && all
		}
		if all {
			since := max(0, w.time-w.step)
			for _, c := range group {
				since = max(since, c.outputAt)
			}
			at, fired = min(at, since), true
		}
	}
	return at, fired
}

func (w *world) check(c *condition) bool {
	w.changedAt = w.time
	now := c.holds()
	counts, edge := now, c.onRise || c.onFall
	if edge { // the first check has nothing to differ from
		counts = c.checked && now != c.before && (now && c.onRise || !now && c.onFall)
	}
	if counts != c.latest {
		// A transition later in the file is seen a step after the one in which it happened.
		at := max(w.changedAt, w.time-w.step*(1+truth(c.checked)), 0)
		// It counts for a whole step at least, so that no delay moves it between two checks.
		if whole := c.latestAt + w.step; !counts && (edge || at < whole) {
			at = whole
		}
		c.latest, c.latestAt, c.flips = counts, at, append(c.flips, at+c.delay)
	}
	c.checked, c.before = true, now
	for len(c.flips) > 0 && c.flips[0] <= w.time+rounding {
		c.output, c.outputAt, c.flips = !c.output, c.flips[0], c.flips[1:]
	}
	return c.output
}

// rearm forgets all earlier checks.
func (t trigger) rearm() {
	for _, group := range t {
		for _, c := range group {
			c.checked, c.latest, c.output, c.flips = false, false, false, nil
			if c.rearm != nil {
				c.rearm()
			}
			for _, g := range c.gauges {
				g.firstAt, g.lastAt = math.NaN(), math.NaN()
			}
		}
	}
}

// coming says whether the trigger is on its way to firing: in some group, each
// condition that does not hold waits out a delay or nears its threshold.
func (w *world) coming(t trigger) bool {
	for _, group := range t {
		waiting, stuck := false, false
		for _, c := range group {
			nears := len(c.flips) > 0
			for _, g := range c.gauges {
				nears = nears || w.nearing(g)
			}
			waiting, stuck = waiting || nears, stuck || !nears && !c.output
		}
		if waiting && !stuck {
			return true
		}
	}
	return false
}
