// Unicycle is CAffNet's third experiment: a robot learns to drive to a goal
// past three obstacles, each of which is one barrier row on its command.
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
	patience = 600 // steps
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
	Methods    []result `json:"methods"`
}

type result struct {
	Name       string  `json:"name"`
	Collisions int     `json:"collisions"`
	Arrivals   int     `json:"arrivals"`
	Seconds    float64 `json:"mean_arrival_s"`
	Steps      int     `json:"steps"`
	Violations int     `json:"violations"` // steps with a broken row

	trips []trip
}

type trip struct {
	path              []r2.Vec
	collided, arrived bool
}

type method struct {
	name           string
	guarded, zeroW bool
}

func (e *experiment) Run() (demo.Report, error) {
	rng := e.Rand(0)
	train, test := make(supervised.Fixed, states), make([]robot, starts)
	for i := range train {
		train[i] = randomRobot(rng).example()
	}
	for i := range test {
		test[i] = randomRobot(rng)
	}
	methods := []method{{"CAffNet", true, false}, {"CAffNet, w = 0", true, true}, {name: "penalty"}}
	results, err := demo.Each(len(methods), func(i int) (result, error) {
		r := result{Name: methods[i].name}
		policy, err := methods[i].train(e.Rand(1), train)
		if err != nil {
			return r, err
		}
		for _, start := range test {
			if err := r.drive(policy, start); err != nil {
				return r, err
			}
		}
		r.Seconds /= float64(max(1, r.Arrivals))
		return r, nil
	})
	if err != nil {
		return nil, err
	}
	return &report{results[0].Collisions, results[0].Violations, starts, results}, nil
}

func (m method) train(rng *rand.Rand, data supervised.Fixed) (*supervised.Trainer, error) {
	var stage nn.Stage = network
	config := supervised.Config{Loss: demo.Penalised(velocityError, 100, 0)}
	if m.guarded {
		g, err := guard.NewCAffNet(guard.CAffNetConfig{Outputs: 2, Inequalities: 4 + len(obstacles), ZeroW: m.zeroW})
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
	return trainer, trainer.Fit(data, rng, epochs, rate)
}

// drive adds one trip to the result. Commands are applied as they come.
func (r *result) drive(policy *supervised.Trainer, bot robot) error {
	t := trip{path: []r2.Vec{bot.at}}
	for len(t.path) <= patience && !t.collided && !t.arrived {
		err := policy.Predict(supervised.Fixed{bot.example()}, nil, func(u []float64, e supervised.Example) {
			if demo.Violates(u, e.S, 0) {
				r.Violations++
			}
			bot = bot.drive(u)
		})
		if err != nil {
			return err
		}
		r.Steps++
		t.path, t.arrived = append(t.path, bot.at), r2.Norm(bot.at) < arrived
		t.collided = slices.ContainsFunc(obstacles, func(o polygon) bool { return o.contains(bot.at) })
	}
	if t.collided {
		r.Collisions++
	}
	if t.arrived {
		r.Arrivals++
		r.Seconds += step * float64(len(t.path)-1)
	}
	r.trips = append(r.trips, t)
	return nil
}

func (r *report) Lines() []string {
	lines := []string{
		fmt.Sprintf("%d random starts, with %.0f s to reach the goal.\n", starts, patience*step),
		"policy\tcollisions\tarrivals\tmean time\tsteps that break a row",
	}
	for _, m := range r.Methods {
		lines = append(lines, fmt.Sprintf("%s\t%d\t%d\t%.1f s\t%d of %d", m.Name, m.Collisions, m.Arrivals, m.Seconds, m.Violations, m.Steps))
	}
	return lines
}
