package viewer

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/sim/tracefile"
	"github.com/headway/headway/viz/scene"
)

// Ego is the car that a drive tries to crash.
type Ego struct {
	Name   string
	Config sim.Config
	Seed   uint64
	// Controller returns a controller for one drive. If that is an [io.Closer], the viewer closes it.
	Controller func(sim.Config) (sim.Controller, error)
	// SaveDir is where drives are saved; "" is the working directory.
	SaveDir string
}

// How a drive starts, and what the keys make of the lead.
const (
	longestDrive = 3600 // s
	startSpeed   = 22   // m/s
	topSpeed     = 40   // m/s
	speedingUp   = 2.5  // m/s²
	braking      = -3.0 // m/s²
)

// A leadChange is a change of lead that the user has asked for.
type leadChange int

const (
	sameLead leadChange = iota
	cutIn
	cutOut
)

// A drive is an episode whose traffic the user makes up as it goes. Each key becomes
// an event of a scenario, which the drive itself plays, so the saved file replays it.
type drive struct {
	Ego
	traffic    *scenarios.Improvisation
	episode    *sim.Episode
	controller sim.Controller
	trace      sim.Trace
	over       bool

	change      leadChange
	wanted      float64 // m/s², for the lead, by the keys seen since the last step
	scripted    float64 // m/s², of the last event
	floored     bool
	everFloored bool
}

func newDrive(ego Ego, floored bool) (*drive, error) {
	episode, err := sim.NewEpisode(ego.Config)
	if err != nil {
		return nil, err
	}
	controller, err := ego.Controller(ego.Config)
	if err != nil {
		return nil, err
	}
	d := &drive{Ego: ego, episode: episode, controller: controller, floored: floored}
	d.traffic = scenarios.Improvise(scenarios.Scenario{
		Name: "Try to crash it", Duration: longestDrive,
		Ego:  scenarios.Ego{Speed: startSpeed},
		Lead: &scenarios.Car{Gap: scenarios.Metres(ego.Config.Spacing.Gap(startSpeed, sim.DefaultTimeGap)), Speed: startSpeed},
	})
	controller.Reset()
	episode.Reset(d.traffic, ego.Seed)
	if _, err := d.step(); err != nil {
		return nil, errors.Join(err, sim.Release(controller))
	}
	return d, nil
}

func (d *drive) last() *sim.Row { return &d.trace[len(d.trace)-1] }

func (d *drive) scene() *scene.Scene {
	name := d.Name
	if d.floored {
		name = "throttle floored"
	}
	return scene.New("Try to crash it", scene.Car{Name: name, Trace: d.trace, Config: d.Config})
}

// driveTo takes steps, with some keys held, until the trace reaches a time. It says
// whether it took any, and what the user should be told.
func (d *drive) driveTo(time float64, held []Key) (moved bool, notice string) {
	switch {
	case slices.Contains(held, Down):
		d.wanted = -d.Config.Shield.LeadBraking
	case slices.Contains(held, 'b'):
		d.wanted = braking
	case slices.Contains(held, Up):
		d.wanted = speedingUp
	}
	for !d.over && d.last().Time < time {
		said, err := d.step()
		if moved = true; err != nil {
			d.over, said = true, err.Error()
		}
		if said != "" {
			notice = said
		}
	}
	if moved {
		d.wanted = 0
	}
	return moved, notice
}

func (d *drive) step() (notice string, err error) {
	// The controller is asked even when it is overridden, so that it sees every step.
	request, err := d.controller.Accel(*d.episode.Observation())
	if err != nil {
		return "", err
	}
	if d.floored {
		request, d.everFloored = d.Config.Vehicle.MaxAccel, true
	}
	if now := d.episode.Now(); !now.Last {
		notice = d.script(now)
	}
	d.trace.Add(d.episode.Step(request))
	if d.over = d.last().Last; d.over {
		notice = d.verdict() + " R starts again; S saves."
	}
	return notice, nil
}

// script turns what the user wants into an event at the next step.
func (d *drive) script(now *sim.Row) (notice string) {
	event := scenarios.Event{At: scenarios.Seconds(float64(len(d.trace)+1) / (1 / d.Config.Vehicle.Step))}
	if now.Lead.Speed >= topSpeed {
		d.wanted = min(d.wanted, 0)
	}
	change := d.change
	wanted, limit := d.wanted, d.Config.Safety().CutInBraking()
	if d.Config.Guarantees() && wanted < -limit && (change != sameLead || !now.Guaranteed) {
		wanted, notice = -limit, fmt.Sprintf("Until the guarantee is back, a new lead may brake at up to %.1f m/s²", limit)
	}
	switch d.change = sameLead; {
	case change == cutIn:
		const slower, nearest, carLength = 3, 5, 6 // m/s, m, m
		car := d.avoidable(now, max(nearest, now.Ego.Speed/2), max(0, now.Ego.Speed-slower))
		if float64(car.Gap) > now.Lead.Gap-carLength {
			return "There is no room for a car to cut in"
		}
		event.CutIn, event.Accel, d.scripted = &car, new(scenarios.Accel(wanted)), wanted
	case change == cutOut:
		const beyond = 15 // m
		car := d.avoidable(now, max(now.Lead.Gap+beyond, 3*now.Ego.Speed), 0)
		event.CutOut, d.scripted = &scenarios.Revealed{Gap: &car.Gap, Speed: &car.Speed}, 0
	case wanted != d.scripted:
		event.Accel, d.scripted = new(scenarios.Accel(wanted)), wanted
	default:
		return notice
	}
	d.traffic.Add(event)
	return notice
}

// avoidable returns the nearest car, at a speed and from a gap on, that the ego
// could still stop for, were it to brake at once as hard as a new lead may.
func (d *drive) avoidable(now *sim.Row, gap, speed float64) scenarios.Car {
	const spare, farthest = 2, 1000 // m
	lead := sim.Lead{Gap: math.Ceil(gap), Speed: math.Round(10*speed) / 10, Accel: -d.Config.Safety().CutInBraking()}
	ego := now.Ego
	ego.Speed += d.Config.Vehicle.MaxAccel * d.Config.Vehicle.Step // at the most, by the next step
	for ; lead.Gap < farthest; lead.Gap++ {
		if least, _ := d.Config.BrakeInFull(ego, lead); least >= spare {
			break
		}
	}
	return scenarios.Car{Gap: scenarios.Metres(lead.Gap), Speed: scenarios.Speed(lead.Speed)}
}

// verdict says why the drive is over.
func (d *drive) verdict() string {
	switch {
	case !d.last().Collision():
		return "The hour is up."
	case !d.Config.Shielded:
		return "A collision, with the shield off."
	case slices.ContainsFunc(d.trace, func(r sim.Row) bool { return r.Reason.Contradicts() }):
		return "A collision: an assumption of the shield was broken."
	case !slices.ContainsFunc(d.trace, func(r sim.Row) bool { return r.Guaranteed }):
		return "A collision: these settings guarantee nothing."
	}
	return "A collision that the shield promises to prevent: a fault in Headway."
}

// save writes the scenario and the trace under the first free name, and returns the scenario's.
func (d *drive) save() (string, error) {
	s := d.traffic.Until(scenarios.Seconds(max(d.last().Time, d.Config.Vehicle.Step)))
	notes := []string{"Driven by hand against " + d.Name + "."}
	if d.everFloored {
		notes = append(notes, "The ego's throttle was floored at times, as by --controller full-throttle.")
	}
	if !d.Config.Shielded {
		notes = append(notes, "The shield was off.")
	}
	s.Description = strings.Join(notes, " ")

	exists := func(path string) bool { _, err := os.Lstat(path); return err == nil }
	for n := 1; ; n++ {
		s.Name = fmt.Sprint("drive-", n)
		if stem := filepath.Join(d.SaveDir, s.Name); !exists(stem+".yaml") && !exists(stem+".csv") {
			return stem + ".yaml", errors.Join(atomicfile.Write(stem+".yaml", s.WriteYAML), tracefile.Save(stem+".csv", d.trace))
		}
	}
}
