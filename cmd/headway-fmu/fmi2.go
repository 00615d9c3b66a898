package main

import (
	"net/url"
	"path/filepath"
	"strings"
)

// callbacks is fmi2CallbackFunctions. Its last two, stepFinished and the environment, stay null.
type callbacks struct{ logger, allocate, free, _, _ uintptr }

func fmi2(lib *library, libc *libc, token, resources string) api {
	const coSimulation = 1 // fmi2Type
	var (
		instantiate func(name *byte, kind int32, guid, resources *byte, functions *callbacks, visible, loggingOn int32) instance
		setup       func(fmu instance, hasTolerance int32, tolerance, start float64, hasStop int32, stop float64) status
		doStep      func(fmu instance, t, dt float64, noRollback int32) status
	)
	lib.bind(&instantiate, "Instantiate")
	lib.bind(&setup, "SetupExperiment")
	lib.bind(&doStep, "DoStep")
	enter := lib.transition("EnterInitializationMode")
	functions := &callbacks{logger: printfLogger(), allocate: libc.calloc, free: libc.free}
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(resources), "/")}
	name, guid, uri := cString(instanceName), cString(token), cString(location.String())

	return api{
		instantiate: func() instance { return instantiate(name, coSimulation, guid, uri, functions, 0, 0) },
		enterInitialize: func(fmu instance) error {
			if err := setup(fmu, 0, 0, 0, 0, 0).check(lib, "SetupExperiment"); err != nil {
				return err
			}
			return enter(fmu)
		},
		doStep: func(fmu instance, t, dt float64) error { return doStep(fmu, t, dt, 1).check(lib, "DoStep") },
	}
}
