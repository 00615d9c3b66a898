package judge

import (
	"cmp"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

// A Worker drives cases on one thread, and keeps its controller for as long as their
// settings are the same.
type Worker struct {
	Runner
	cases int // that the threads share; they may go in lockstep if there are many

	cfg        sim.Config
	controller sim.Controller
	lockstep   *sim.Lockstep
	drives     []*drive     // one for each of its cars that has been used
	latest     *drive       // the last to end
	unshielded *sim.Episode // for replays; nil until there is one

	own, ideal *prober // nil for the ideal car
}

// A drive is an episode, and the record of it.
type drive struct {
	episode  *sim.Episode
	trace    sim.Trace
	commands commandLog
}

// Prepare readies the controller for the case's settings.
func (w *Worker) Prepare(c scenarios.Case) error {
	cfg, err := c.Config(w.Config)
	if err != nil {
		return refuse(c, err)
	}
	if w.controller != nil && cfg == w.cfg {
		return nil
	}
	if err := cmp.Or(w.finish(), cfg.Validate()); err != nil {
		return err
	}
	w.dropDrives()
	// A program can take seconds to start, so one that can change its settings is kept.
	if kept, ok := w.controller.(interface{ Reconfigure(sim.Config) }); ok {
		kept.Reconfigure(cfg)
		w.cfg = cfg
		return nil
	}
	if err := w.Close(); err != nil {
		return err
	}
	controller, err := w.Controller(cfg)
	if err == nil {
		w.cfg, w.controller, w.lockstep = cfg, controller, sim.NewLockstep(controller, w.cases, w.Threads)
	}
	return err
}

// Settings returns those of the case that was last prepared.
func (w *Worker) Settings() *sim.Config { return &w.cfg }

// LastTrace returns the trace of the drive that [Worker.Record] has under way or has
// ended. The next overwrites it.
func (w *Worker) LastTrace() sim.Trace { return w.latest.trace }

// Close releases the controller.
func (w *Worker) Close() error {
	controller := w.controller
	w.controller, w.lockstep = nil, nil
	w.dropDrives()
	return sim.Release(controller)
}

func (w *Worker) dropDrives() {
	for _, d := range w.drives {
		d.commands.close()
	}
	w.drives, w.unshielded = nil, nil
}

// Record drives the traffic into the worker's trace, and judges nothing.
func (w *Worker) Record(traffic sim.Traffic, seed uint64) error {
	w.latest = w.next()
	return w.start(w.latest, traffic, seed, w.latest.trace.Add, func(err error) error { return cmp.Or(err, scenarios.FaultOf(traffic)) })
}

// next returns the drive that is to start next, with an empty record.
func (w *Worker) next() *drive {
	car := w.lockstep.Free()
	if car == len(w.drives) {
		episode, _ := sim.NewEpisode(w.cfg) // Prepare has validated the settings
		w.drives = append(w.drives, &drive{episode: episode})
	}
	d := w.drives[car]
	d.trace = d.trace[:0]
	d.commands.reset()
	return d
}

// start begins that drive. Unless the worker has many cases, it also ends it.
func (w *Worker) start(d *drive, traffic sim.Traffic, seed uint64, visit func(*sim.Row), done func(error) error) error {
	d.episode.Reset(traffic, seed)
	return w.lockstep.Add(sim.Drive{
		Episode: d.episode,
		Visit: func(row *sim.Row) {
			d.commands.add(row.Command)
			visit(row)
		},
		Done: func(err error) error {
			w.latest = d
			return done(err)
		},
	})
}

// finish ends the drives that are under way.
func (w *Worker) finish() error {
	if w.lockstep == nil {
		return nil
	}
	return w.lockstep.Finish()
}

// refuse marks a fault as the case's own, which need not stop the others.
func refuse(c scenarios.Case, err error) error { return &scenarios.Refusal{Source: c.Source, Err: err} }
