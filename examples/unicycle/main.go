// Unicycle is CAffNet's third experiment: a robot learns to drive to a goal
// past three obstacles, each of which is one barrier row on its command. It
// also shows what the null-space term w adds to a given controller.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/headway/headway/examples/internal/demo"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/nn/guard"
	"github.com/headway/headway/nn/supervised"
)

const (
	states   = 20_000 // to train on
	batch    = 100
	epochs   = 30
	rate     = 3e-3
	starts   = 200 // to test from
	maxSteps = 600 // of a trip
)

var network = nn.Dense{64, 64, 2}

// example gives the policy the goal and the barriers, in the robot's frame. Its
// target is the velocity that goes straight to the goal, obstacles or not.
func (r robot) example() supervised.Example {
	goal := r.local(r2.Scale(-1, r.at))
	wanted := r2.Scale(maxSpeed/max(1, r2.Norm(goal)), goal)
	e := supervised.Example{X: []float32{float32(wanted.X), float32(wanted.Y)}, S: r.rows(), Target: []float64{wanted.X, wanted.Y}}
	for row := range slices.Chunk(e.S[len(e.S)-3*len(obstacles):], 3) {
		near := math.Exp(-row[2]) // a far barrier fades from view
		e.X = append(e.X, float32(near*row[0]), float32(near*row[1]/lookAhead), float32(near))
	}
	return e
}

// velocityError is the loss.
func velocityError(du, u []float64, e supervised.Example) float64 {
	ahead, aside := u[0]-e.Target[0], lookAhead*u[1]-e.Target[1]
	du[0], du[1] = 2*ahead, 2*aside*lookAhead
	return ahead*ahead + aside*aside
}

func main() {
	demo.Main("unicycle", "Drive a unicycle past obstacles: CAffNet against a penalty.", &experiment{})
}

type experiment struct{ demo.Flags }

type report struct {
	Collisions int      `json:"collisions"` // CAffNet's
	Violations int      `json:"violations"` // CAffNet's
	Starts     int      `json:"starts"`
	Hindered   int      `json:"hindered"` // starts from which the given controller alone breaks a row
	Methods    []result `json:"methods"`
}

type result struct {
	Name       string  `json:"name"`
	Collisions int     `json:"collisions"`
	Arrivals   int     `json:"arrivals"`
	Seconds    float64 `json:"mean_arrival_s"`
	// HinderedSeconds is the mean over the hindered starts. A trip that does not
	// arrive counts as the whole time allowed.
	HinderedSeconds float64 `json:"mean_hindered_s"`
	Steps           int     `json:"steps"`
	Violations      int     `json:"violations"` // steps with a broken row

	trips []trip
}

// A policy gives the command, which lasts until its next call.
type policy func(supervised.Example) ([]float64, error)

type method struct {
	name  string
	learn func(*rand.Rand, supervised.Fixed) (policy, error)
}

var methods = []method{
	{"CAffNet", imitator{guarded: true}.learn},
	{"CAffNet, w = 0", imitator{guarded: true, zeroW: true}.learn},
	{"penalty", imitator{}.learn},
	{"given controller, learned w", func(rng *rand.Rand, _ supervised.Fixed) (policy, error) {
		w, err := learnW(rng)
		if err != nil {
			return nil, err
		}
		return filtered(w)
	}},
	{"given controller, w = 0", func(*rand.Rand, supervised.Fixed) (policy, error) { return filtered(nil) }},
	{"given controller alone", func(*rand.Rand, supervised.Fixed) (policy, error) { return unfiltered, nil }},
}

func (e *experiment) Run() (demo.Report, error) {
	rng, r := e.Rand(0), &report{Starts: starts}
	train, test, isHindered := make(supervised.Fixed, states), make([]robot, starts), make([]bool, starts)
	for i := range train {
		train[i] = randomRobot(rng).example()
	}
	for i := range test {
		test[i] = randomRobot(rng)
		if isHindered[i] = hindered(test[i]); isHindered[i] {
			r.Hindered++
		}
	}
	var err error
	r.Methods, err = demo.Each(len(methods), func(i int) (result, error) {
		m := result{Name: methods[i].name}
		p, err := methods[i].learn(e.Rand(1), train)
		if err != nil {
			return m, err
		}
		for k, start := range test {
			t, err := drive(p, start)
			if err != nil {
				return m, err
			}
			m.add(t, isHindered[k])
		}
		m.Seconds /= float64(max(1, m.Arrivals))
		m.HinderedSeconds /= float64(max(1, r.Hindered))
		return m, nil
	})
	if err != nil {
		return nil, err
	}
	r.Collisions, r.Violations = r.Methods[0].Collisions, r.Methods[0].Violations
	return r, nil
}

// newGuard returns CAffNet for [robot.rows].
func newGuard(zeroW bool) (*guard.CAffNet, error) {
	return guard.NewCAffNet(guard.CAffNetConfig{Outputs: 2, Inequalities: 4 + len(obstacles), ZeroW: zeroW})
}

// An imitator is a network that learns the velocity of [robot.example].
type imitator struct{ guarded, zeroW bool }

func (m imitator) learn(rng *rand.Rand, data supervised.Fixed) (policy, error) {
	var stage nn.Stage = network
	config := supervised.Config{Loss: demo.Penalised(velocityError, 100, 0)}
	if m.guarded {
		g, err := newGuard(m.zeroW)
		if err != nil {
			return nil, err
		}
		config = supervised.Config{Guard: g, Loss: velocityError, Pull: 0.01}
		if !m.zeroW {
			stage = nn.Parallel{network, network}
		}
	}
	trainer, err := supervised.New(nn.NewModel(rng, batch, nn.Vector(len(data[0].X)), stage), config)
	if err != nil {
		return nil, err
	}
	u := make([]float64, 2)
	return func(e supervised.Example) ([]float64, error) {
		return u, trainer.Predict(supervised.Fixed{e}, nil, func(y []float64, _ supervised.Example) { copy(u, y) })
	}, trainer.Fit(data, rng, epochs, rate)
}

type trip struct {
	path              []r2.Vec
	collided, arrived bool
	violations        int // steps with a broken row
}

// seconds is the time to the goal, or all that is allowed.
func (t trip) seconds() float64 {
	if !t.arrived {
		return step * maxSteps
	}
	return step * float64(len(t.path)-1)
}

// drive makes one trip. Commands are applied as they come.
func drive(p policy, bot robot) (trip, error) {
	t := trip{path: []r2.Vec{bot.at}}
	for len(t.path) <= maxSteps && !t.collided && !t.arrived {
		e := bot.example()
		u, err := p(e)
		if err != nil {
			return t, err
		}
		if demo.Violates(u, e.S, 0) {
			t.violations++
		}
		bot = bot.drive(u)
		t.path, t.arrived = append(t.path, bot.at), r2.Norm(bot.at) < arrived
		t.collided = slices.ContainsFunc(obstacles, func(o polygon) bool { return o.contains(bot.at) })
	}
	return t, nil
}

func (r *result) add(t trip, hindered bool) {
	r.trips, r.Steps, r.Violations = append(r.trips, t), r.Steps+len(t.path)-1, r.Violations+t.violations
	if t.collided {
		r.Collisions++
	}
	if t.arrived {
		r.Arrivals++
		r.Seconds += t.seconds()
	}
	if hindered {
		r.HinderedSeconds += t.seconds()
	}
}

func (r *report) Lines() []string {
	lines := []string{
		fmt.Sprintf("%d random starts, with %.0f s to reach the goal. From %d, a barrier hinders the given controller.", starts, maxSteps*step, r.Hindered),
		"In their mean, a trip that does not arrive counts as the whole time.\n",
		"policy\tcollisions\tarrivals\tmean time\twhen hindered\tsteps that break a row",
	}
	for _, m := range r.Methods {
		lines = append(lines, fmt.Sprintf("%s\t%d\t%d\t%.1f s\t%.2f s\t%d of %d",
			m.Name, m.Collisions, m.Arrivals, m.Seconds, m.HinderedSeconds, m.Violations, m.Steps))
	}
	return lines
}
