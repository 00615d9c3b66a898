package fit

import (
	"errors"
	"fmt"

	"github.com/headway/headway/sim"
)

// A Result is what a log says of a car.
type Result struct {
	// Config is the given one, with the findings in place.
	Config   sim.Config `json:"-"`
	Findings []Finding  `json:"findings"`
	// Assumed holds the settings that the log cannot show, as they were given.
	Assumed []Finding `json:"assumed"`
	// Checked says that the given settings had values of their own to hold against
	// the log, and Breaches where it breaks them.
	Checked  bool     `json:"checked"`
	Breaches []Breach `json:"breaches"`
	// Notes say where the findings end.
	Notes []string `json:"notes"`
	// Driving is the time, in s, that the fit rests on.
	Driving float64 `json:"driving_s"`

	drive        *drive
	asked        [limits]float64
	model        model
	estimates    [parameters]estimate
	accelBias    Series
	disturbances []disturbance
	noises       []noise
	sensor       sensor
}

// A Finding is a setting's value, with the reason for it.
type Finding struct {
	Key   string  `json:"key"`
	Value float64 `json:"value"`
	Unit  string  `json:"unit"`
	Basis string  `json:"basis"`
}

// Fit returns the car that made a log. What the log cannot show stays as given.
func Fit(log *Log, given sim.Config) (*Result, error) {
	d, err := newDrive(log)
	if err != nil {
		return nil, err
	}
	e := newEstimator(d)
	e.solve()
	e.saturate()

	r := &Result{Config: given, Breaches: []Breach{}, drive: d, asked: d.asked(0), model: e.model, estimates: e.estimates(), accelBias: d.accelBias()}
	for _, span := range d.spans {
		r.Driving += span.To - span.From
	}
	if err := r.refusal(); err != nil {
		return nil, err
	}
	if r.sensor, err = newSensor(log); err != nil {
		return nil, err
	}
	r.findResponse()
	r.findLimits()
	accelErrors := r.findDisturbance()
	r.findNoise(accelErrors)
	r.findBreaches(&given)
	if err := r.Config.Validate(); err != nil {
		return nil, fmt.Errorf("the car that it shows is not one that the shield can drive: %w; the model fits worst at %.1f s",
			err, largest(r.disturbances).time)
	}
	return r, nil
}

// declared returns the car that settings describe, as the shield has it. Its limits
// are those that the log shows: it may ask for more than the shield would.
func (r *Result) declared(c *sim.Config) model {
	car := &c.Vehicle
	m := model{deadTime: c.Flaws.DeadTime, lag: car.Lag, brakeLag: car.Braking().Lag, gain: 1, brakeGain: 1}
	if c.Flaws.DeadTimeSpread == 0 {
		m.deadTime = float64(car.Steps(m.deadTime)) * car.Step
	}
	for l := range limits {
		m.limit[l] = r.delivered(l)
	}
	return m
}

// delivered returns the most that the car gave, if it reached that limit.
func (r *Result) delivered(l limit) float64 {
	if l == fullBraking {
		return r.model.brakeGain * r.model.limit[l]
	}
	return r.model.gain * r.model.limit[l]
}

// refusal says why the estimates are not to be trusted, if they are not.
func (r *Result) refusal() error {
	const (
		confidence            = 2.5       // standard errors
		deadTimeTolerance     = 0.1       // s
		lagTolerance          = 0.25      // of the lag
		quickestLag           = 0.03      // s
		slowest               = 2         // s
		leastCommand          = 0.2       // m/s²
		leastGain, utmostGain = 0.5, 1.75 // of the command
	)
	low, high, found := r.asked[fullBraking], r.asked[fullThrottle], &r.estimates
	if low > -leastCommand || high < leastCommand {
		return fmt.Errorf("its commands on the move only range from %.2g to %.2g m/s², so it cannot show both throttle and brake; %s", low, high, advice)
	}
	for _, g := range []estimate{found[gain], found[brakeGain]} {
		if g.value < leastGain || g.value > utmostGain {
			return fmt.Errorf("the car does not follow its commands: it delivers %.0f%% of those to accelerate and %.0f%% of those to brake; the command must be the acceleration asked for, in m/s², and negative for braking",
				100*found[gain].value, 100*found[brakeGain].value)
		}
	}
	if max(found[deadTime].value, found[lag].value, found[brakeLag].value) > slowest {
		return fmt.Errorf("the car does not follow its commands within %d s; %s", slowest, advice)
	}
	if t := found[deadTime]; t.value+confidence*t.stdErr < -deadTimeTolerance/2 || max(found[lag].value, found[brakeLag].value) < quickestLag {
		return errors.New("the car answers its commands at once, or before they are given; is the command a copy of the acceleration, or on another clock?")
	}
	for _, p := range []struct {
		name string
		estimate
		tolerance float64
	}{
		{"dead time", found[deadTime], deadTimeTolerance},
		{"throttle's lag", found[lag], lagTolerance * found[lag].value},
		{"brake's lag", found[brakeLag], lagTolerance * found[brakeLag].value},
	} {
		if margin := confidence * p.stdErr; !(margin <= p.tolerance) {
			return fmt.Errorf("it has too little in it: it leaves the %s uncertain by %.2g s; %s", p.name, margin, advice)
		}
	}
	return nil
}
