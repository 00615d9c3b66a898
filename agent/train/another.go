package train

// Another returns a new environment with the same settings, which shares this one's recordings.
func (e *Environment) Another() (*Environment, error) { return newEnvironment(e.cfg, e.traffic) }
