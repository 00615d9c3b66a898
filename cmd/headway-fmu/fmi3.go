package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/ebitengine/purego"
)

func fmi3(lib *library, token, resources string) api {
	var (
		instantiate func(name, token, resources *byte, visible, loggingOn, eventMode, earlyReturn bool,
			intermediate, intermediates, environment, log, update uintptr) instance
		enter  func(fmu instance, hasTolerance bool, tolerance, start float64, hasStop bool, stop float64) status
		doStep func(fmu instance, t, dt float64, noRollback bool, event, terminate, early *bool, reached *float64) status
	)
	lib.bind(&instantiate, "InstantiateCoSimulation")
	lib.bind(&enter, "EnterInitializationMode")
	lib.bind(&doStep, "DoStep")
	log := purego.NewCallback(func(_ uintptr, s status, _, message *byte) uintptr {
		report(s, goString(message))
		return 0
	})
	name, cToken, path := cString(instanceName), cString(token), cString(resources+string(filepath.Separator))
	if _, err := os.Stat(resources); err != nil {
		path = nil
	}
	var event, terminate, early bool
	var reached float64

	return api{
		instantiate: func() instance { return instantiate(name, cToken, path, false, false, false, false, 0, 0, 0, log, 0) },
		enterInitialize: func(fmu instance) error {
			return enter(fmu, false, 0, 0, false, 0).check(lib, "EnterInitializationMode")
		},
		doStep: func(fmu instance, t, dt float64) error {
			err := doStep(fmu, t, dt, true, &event, &terminate, &early, &reached).check(lib, "DoStep")
			if err == nil && terminate {
				return errors.New("fmi3DoStep asked to end the simulation")
			}
			return err
		},
	}
}
