package main

import (
	"fmt"
	"path/filepath"

	"github.com/headway/headway/internal/fmi"
)

const instanceName = "headway"

// An instance is a pointer to the state of an FMU.
type instance uintptr

// An api holds the steps of a co-simulation that differ between versions of FMI.
// Its closures keep alive the Go memory that an FMU holds pointers to.
type api struct {
	instantiate     func() instance
	enterInitialize func(instance) error
	doStep          func(fmu instance, t, dt float64) error
}

// A model is a loaded FMU. Each episode has a new instance of it, since many FMUs
// do not restore all of their state when they are reset.
type model struct {
	fmi.Plan
	api
	exitInitialize, terminate func(instance) error
	free                      func(instance)
	inputs                    []*port
	output                    *port

	fmu             instance
	steps, substeps int // taken in this episode
}

func load(plan fmi.Plan, libc *libc) (*model, error) {
	dir, err := filepath.Abs(".")
	if err != nil {
		return nil, err
	}
	lib, err := openLibrary(filepath.Join(dir, plan.Library), fmt.Sprint("fmi", plan.Version))
	if err != nil {
		return nil, fmt.Errorf("its binary does not load: %w", err)
	}
	m, resources := &model{Plan: plan}, filepath.Join(dir, "resources")
	if plan.Version == 2 {
		m.api = fmi2(lib, libc, plan.Token, resources)
	} else {
		m.api = fmi3(lib, plan.Token, resources)
	}
	m.exitInitialize, m.terminate = lib.transition("ExitInitializationMode"), lib.transition("Terminate")
	lib.bind(&m.free, "FreeInstance")
	for _, group := range plan.Inputs {
		m.inputs = append(m.inputs, newPort(lib, "Set", group, plan.Version))
	}
	m.output = newPort(lib, "Get", plan.Output, plan.Version)
	return m, lib.err
}

// start begins an episode, whose first inputs the FMU already has as it initialises.
func (m *model) start(values []float64) error {
	if err := m.end(); err != nil {
		return err
	}
	if m.fmu, m.steps, m.substeps = m.instantiate(), 0, 0; m.fmu == 0 {
		return fmt.Errorf("fmi%dInstantiate made no instance", m.Version)
	}
	if err := m.enterInitialize(m.fmu); err != nil {
		return err
	}
	if err := m.set(values, true); err != nil {
		return err
	}
	return m.exitInitialize(m.fmu)
}

// step holds the inputs while the FMU runs up to the end of the step, or just past it.
func (m *model) step(values []float64) (float64, error) {
	if err := m.set(values, false); err != nil {
		return 0, err
	}
	m.steps++
	for end := float64(m.steps)*m.Step - m.Substep/1000; float64(m.substeps)*m.Substep < end; m.substeps++ {
		if err := m.doStep(m.fmu, float64(m.substeps)*m.Substep, m.Substep); err != nil {
			return 0, err
		}
	}
	err := m.output.call(m.fmu)
	return m.output.values.at(m.OutputIndex), err
}

func (m *model) set(values []float64, initializing bool) error {
	for _, p := range m.inputs {
		if initializing || !p.Fixed {
			p.values.fill(values)
			if err := p.call(m.fmu); err != nil {
				return err
			}
		}
		values = values[p.Len:]
	}
	return nil
}

func (m *model) end() error {
	if m.fmu == 0 {
		return nil
	}
	if err := m.terminate(m.fmu); err != nil {
		return err
	}
	m.free(m.fmu)
	m.fmu = 0
	return nil
}
