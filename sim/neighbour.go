package sim

import (
	"math"

	"github.com/headway/headway/vehicle"
)

// A laneChange is a generated car's motion across the road. The zero value keeps
// to the centre of the ego's lane.
type laneChange struct {
	lateral, lateralSpeed float64 // m, m/s

	start           float64 // s; it makes for the goal from then on
	goal            float64 // m
	topLateralSpeed float64 // m/s, positive
	// wander is how far, in m, it strays from the goal, and phase where in that swing it starts.
	wander, phase float64
	leave         float64 // s; it is taken off the road then, if it is not in the ego's lane
}

const (
	approach  = 6  // s for which a neighbour is on the road before it changes lanes
	lingering = 12 // s for which a car stays after its lane change began, if that was not into the ego's lane
)

// drawLateralSpeed returns that of a lane change, in m/s. Like those that de Gelder
// et al. recorded, half lie between 0.6 and 1.05.
func drawLateralSpeed(d *rng) float64 { return 0.8 * math.Exp(0.38*d.normal()) }

func drawLane(d *rng) float64 { return math.Copysign(LaneWidth, d.uniform(-1, 1)) }

// cutOut has the lead start to leave the lane at a time, which brings the whole line into view.
func (t *everydayTraffic) cutOut(d *rng, start float64, lead *mover) {
	lead.start, lead.goal, lead.topLateralSpeed, lead.leave = start, drawLane(d), drawLateralSpeed(d), start+lingering
	for i := range t.movers {
		t.movers[i].unlisted = false
	}
}

func (c *laneChange) steers() bool { return c.topLateralSpeed > 0 }

func (c *laneChange) done(time float64) bool { return c.goal != 0 && time > c.leave }

// addNeighbour puts a car in the next lane, which either means to cut in, or
// wanders and stays. Recorded cut-ins are about 1 s ahead and 2 m/s faster.
func (t *everydayTraffic) addNeighbour(d rng, time float64, ego vehicle.State, cutsIn bool) {
	lane := drawLane(&d)
	if lead := t.mover(t.lead); lead.goal == lane { // which is about to be taken
		lane = -lane
	}
	change := laneChange{lateral: lane, start: time + approach, topLateralSpeed: drawLateralSpeed(&d), leave: time + approach + lingering}
	faster, gap := 2.2+3*d.normal(), (ego.Speed+3)*math.Exp(0.4*d.normal())
	if !cutsIn {
		change.start, change.goal, change.wander, change.phase = time, lane, d.uniform(0, 0.3), d.uniform(0, 2*math.Pi)
		change.lateral += change.wander * math.Sin(change.phase)
		faster = d.uniform(-15, 8)
	}
	speed := max(ego.Speed/3, ego.Speed+faster)
	arrival := approach + (LaneWidth-DefaultWidth)/change.topLateralSpeed // s
	m := t.add(&d, t.lined, time, vehicle.State{Position: ego.Position + gap - (speed-ego.Speed)*arrival, Speed: speed})
	m.laneChange, m.until = change, time+arrival+d.uniform(0, 8)
}

// steer moves a car across the road by one step of dt, to the time. One that would
// enter the ego's lane too close to it, or to another car, goes back.
func (t *everydayTraffic) steer(m *mover, time, dt float64, ego vehicle.State) {
	const (
		sideways = 1.5 // m/s², the hardest lateral acceleration
		easing   = 0.6 // s, in which it closes on its goal
		swing    = 0.9 // rad/s, of its wandering
	)
	if time < m.start {
		return
	}
	left := m.goal + m.wander*math.Sin(m.phase+swing*(time-m.start)) - m.lateral
	want := min(max(left/easing, -m.topLateralSpeed), m.topLateralSpeed)
	speed := min(max(want, m.lateralSpeed-sideways*dt), m.lateralSpeed+sideways*dt)
	next := m.lateral + dt*(m.lateralSpeed+speed)/2

	// It looks as it sets off, and again at each step close to the ego's path.
	if out := math.Abs(m.lateral) - DefaultWidth; m.goal == 0 && out >= 0 && (m.lateralSpeed == 0 || out < 0.7+dt*m.topLateralSpeed) && !t.mayEnter(m, ego) {
		m.goal = math.Copysign(LaneWidth, m.lateral)
	}
	if m.goal*m.lateral > 0 && math.Abs(m.lateral) >= DefaultWidth && math.Abs(next) < DefaultWidth {
		next, speed = m.lateral, 0
	}
	if m.lateral, m.lateralSpeed = next, speed; m.goal == 0 && math.Abs(next) < 0.01 {
		m.laneChange = laneChange{}
	}
}

// mayEnter says whether a car in the next lane has room in the ego's, by the time that it gets there.
func (t *everydayTraffic) mayEnter(m *mover, ego vehicle.State) bool {
	wait := (math.Abs(m.lateral) - DefaultWidth) / m.topLateralSpeed // s
	gapThen := func(behind, ahead *vehicle.State) float64 {
		return ahead.Position - behind.Position + wait*(ahead.Speed-behind.Speed)
	}
	for i := range t.movers {
		other := &t.movers[i]
		if other != m && other.goal == 0 &&
			gapThen(&m.State, &other.State) < DefaultLength+3*leastSpacing+max(0, m.Speed-other.Speed) {
			return false
		}
	}
	return gapThen(&ego, &m.State) >= t.avoidableGap(ego, m.Speed)
}
