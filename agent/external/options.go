package external

import (
	"context"
	"io"
	"time"

	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/sim"
)

// Options are what a controller may need to know of its surroundings.
type Options struct {
	Config sim.Config
	Seed   uint64

	// Patience is how long a program or an FMU may take over each answer; 0 means 10 s.
	Patience time.Duration
	// Context, if set, kills it when it ends.
	Context context.Context
	// Stderr, if set, gets what it writes to its standard error, or logs.
	Stderr io.Writer
	// Tell, if set, gets the note of [FMU.Mismatch] when a case's settings call for it.
	Tell func(notes []string)

	// Features and Guard are those of the environment in which an agent learned.
	// Left empty, they are those of the version 1 task.
	Features policy.FeatureSet
	Guard    policy.Guard
}

// A Constructor returns a new controller, which the caller passes to [sim.Release] when done.
type Constructor = func(Options) (sim.Controller, error)
