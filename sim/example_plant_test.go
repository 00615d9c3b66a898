package sim_test

import (
	"fmt"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// wornBrakes is a car that delivers only a share of its braking.
type wornBrakes struct {
	share float64
	model vehicle.Model
}

func (w wornBrakes) NewPlant(step float64) sim.Plant {
	car := vehicle.Default()
	car.Step = step
	w.model = vehicle.New(car)
	return &w
}

func (*wornBrakes) Reset(vehicle.State, uint64) {}

func (w *wornBrakes) Next(s vehicle.State, command, pull float64) vehicle.State {
	return w.model.Roll(s, max(command, w.share*command)+pull)
}

// stoppedCar stands 150 m ahead of an ego that drives at 25 m/s.
type stoppedCar struct{}

func (stoppedCar) Start(*sim.Config) vehicle.State { return vehicle.State{Speed: 25} }

func (stoppedCar) Scene(time float64, ego sim.Ego) sim.Scene {
	return sim.Scene{HasLead: true, Lead: sim.Lead{Gap: 150 - ego.Position}, SetSpeed: 25, TimeGap: 1.5, Last: time >= 30}
}

// coasting leaves all braking to the shield.
type coasting struct{}

func (coasting) Reset()                                 {}
func (coasting) Accel(sim.Observation) (float64, error) { return 0, nil }

// A plant of your own takes the place of the built-in car. The shield notices one
// that lies outside the declared flaws.
func ExamplePlant() {
	cfg := sim.DefaultConfig()
	cfg.Plant = wornBrakes{share: 0.9}
	for _, cfg.Flaws.Disturbance = range []float64{0, 0.9} {
		trace, err := sim.Run(cfg, stoppedCar{}, coasting{}, 1)
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Printf("disturbance %.1f: contradicted %q\n", cfg.Flaws.Disturbance, trace.Result().Contradicted)
	}
	// Output:
	// disturbance 0.0: contradicted "car-response"
	// disturbance 0.9: contradicted ""
}
