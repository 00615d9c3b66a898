package proof

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/vehicle"
)

const step = 0.1

func lag(time float64) Lag { return Lag{time, 1 - math.Exp(-step/time)} }

func ideal() Bounds {
	return Bounds{Step: step, Full: -9, Fastest: lag(0.5), Braking: lag(0.5), Slowest: lag(0.5)}
}

// A situation is what the shield knows.
type situation struct {
	speed, accel, gap, leadSpeed, brakes float64
	age                                  float64   // of the lead's reading
	commands                             []float64 // the last is to be sent now
}

func draw(rng *rand.Rand, slowest float64) situation {
	in := func(lo, hi float64) float64 { return lo + (hi-lo)*rng.Float64() }
	s := situation{speed: in(slowest, 30), accel: in(-8, 3), gap: 100, brakes: []float64{0, 2, 6, 10}[rng.IntN(4)]}
	if slowest == 0 && rng.IntN(2) == 0 {
		s.speed = in(0, 1.5)
	}
	s.leadSpeed = max(0, s.speed+in(-1, 0.5)*[]float64{1, 6, 40}[rng.IntN(3)])
	for range 6 {
		s.commands = append(s.commands, max(-9, in(-11, 4)))
	}
	return s
}

// bound returns what the proof makes of a situation: the gap now, or a later minimum.
func (b *Bounds) bound(s situation) float64 {
	var sent Pending
	b.Fill(&sent, s.commands[0])
	last := len(s.commands) - 1
	for _, u := range s.commands[1:last] {
		b.Send(&sent, u)
	}
	lead := b.Age(b.Floor(s.gap, s.leadSpeed), s.age, s.brakes)
	return min(lead.Position, b.Gap(s.speed, s.accel, &sent, s.commands[last], lead))
}

// worst rolls out the worlds in which each error is at its bound.
func (b *Bounds) worst(s situation) (leastGap, leastG float64) {
	lead := max(0, s.leadSpeed-b.LeadSpeedError)
	braked := min(s.age, lead/max(s.brakes, 1e-9))
	w := world{
		speed: s.speed + b.SpeedError, accel: s.accel + b.AccelError,
		gap:       s.gap - b.GapError - b.Slip*s.age + braked*(lead-s.brakes*braked/2),
		leadSpeed: lead - s.brakes*braked, brakes: s.brakes,
		step: step, push: b.Push, commands: s.commands, full: b.Full,
	}
	slow := func(u, _, _ float64) float64 {
		if u < 0 {
			return b.Braking.Time
		}
		return b.Slowest.Time
	}
	lags := []func(u, w, a float64) float64{slow}
	if b.Fastest != b.Slowest {
		lags = append(lags, func(_, _, _ float64) float64 { return b.Fastest.Time }, func(u, w, a float64) float64 {
			if w > a {
				return b.Fastest.Time
			}
			return slow(u, w, a)
		})
	}
	leastGap, leastG = math.Inf(1), math.Inf(1)
	for dead := float64(b.Soonest); dead <= float64(b.Latest); dead += 0.4 {
		for _, w.lag = range lags {
			w.deadTime = dead * step
			gap, g := w.rollOut(b.Braking.Time)
			leastGap, leastG = min(leastGap, gap), min(leastG, g)
		}
	}
	return leastGap, leastG
}

// terms has each error alone. Its slack is the most, in m, that the bound may give away.
var terms = map[string]struct {
	declare func(*Bounds, *situation)
	slack   float64
}{
	"none":                 {func(*Bounds, *situation) {}, 0.01},
	"the ego's speed":      {func(b *Bounds, _ *situation) { b.SpeedError = 0.5 }, 0.01},
	"its acceleration":     {func(b *Bounds, _ *situation) { b.AccelError = 0.5 }, 0.01},
	"the gap":              {func(b *Bounds, _ *situation) { b.GapError = 0.5 }, 0.01},
	"the lead's speed":     {func(b *Bounds, _ *situation) { b.LeadSpeedError = 0.5 }, 0.01},
	"the reading's age":    {func(_ *Bounds, s *situation) { s.age = 0.3 }, 0.01},
	"the odometer":         {func(b *Bounds, s *situation) { b.Slip, s.age = 2, 0.3 }, 0.01},
	"the road's push":      {func(b *Bounds, _ *situation) { b.Push = 0.9 }, 0.01},
	"dead time":            {func(b *Bounds, _ *situation) { b.Soonest, b.Latest = 3, 3 }, 0.01},
	"a spread of the same": {func(b *Bounds, s *situation) { b.Soonest, b.Latest, s.commands = 1, 3, falling(s.commands) }, 0.01},
	"a spread of lags":     {func(b *Bounds, _ *situation) { b.Fastest = lag(0.35) }, 0.3},
	"a slower throttle":    {func(b *Bounds, _ *situation) { b.Slowest = lag(0.9) }, 0.05},
}

// falling makes the latest dead time the worst throughout.
func falling(commands []float64) []float64 {
	for i := 1; i < len(commands); i++ {
		commands[i] = min(commands[i-1], commands[i])
	}
	return commands
}

func TestEachErrorAloneAtItsBound(t *testing.T) {
	for name, term := range terms {
		rng := rand.New(rand.NewPCG(1, 1))
		for range 100 {
			b, s := ideal(), draw(rng, 8)
			term.declare(&b, &s)
			gap, g := b.worst(s)
			require.LessOrEqual(t, b.bound(s), gap+0.005, "%s: unsafe in %+v", name, s)
			require.GreaterOrEqual(t, b.bound(s), min(gap, g)-term.slack, "%s: needlessly low in %+v", name, s)
		}
	}
}

func TestErrorsTogetherDownToAStandstill(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 400 {
		b, s := ideal(), draw(rng, 0)
		for _, name := range []string{"the ego's speed", "its acceleration", "the odometer", "the road's push", "a spread of lags", "a slower throttle"} {
			if rng.IntN(2) == 0 {
				terms[name].declare(&b, &s)
			}
		}
		b.Latest = rng.IntN(5)
		b.Soonest = max(0, b.Latest-2*rng.IntN(2))
		gap, _ := b.worst(s)
		require.LessOrEqual(t, b.bound(s), gap+0.005, "%+v\n%+v", b, s)
	}
}

// A car that is about to stop sheds its braking, and so moves off sooner than its
// present acceleration suggests.
func TestMovingOffAfterAStop(t *testing.T) {
	b := ideal()
	b.Soonest, b.Latest, b.Fastest = 4, 4, lag(0.1)
	s := situation{speed: 0.01, accel: -9, gap: 5, commands: []float64{4, 4, 4, 4, 4, 4}}
	gap, _ := b.worst(s)
	assert.LessOrEqual(t, b.bound(s), gap)

	// From a = w = 2 a rolling car's q rises at 2 m/s², and a restarting one's at 20,
	// even once the command has fallen.
	b.Fastest, b.Push = lag(0.05), 0.5
	s = situation{accel: 2, gap: 50, commands: []float64{1.5, 1.5, 1.5, 1.5, 1.5, -1}}
	assert.InDelta(t, 50-0.1*(1+2)/2-0.4*(2+10)/2-b.stopping(10, 20), b.bound(s), 1e-9)
}

func TestTheLastMomentOfAStop(t *testing.T) {
	b := ideal()
	s := situation{speed: 0.5, accel: -9, gap: 5, commands: []float64{-9, -9}}
	gap, _ := b.worst(s)
	assert.LessOrEqual(t, b.bound(s), gap)
}

// Braking that would take q below 0 is shed at rest, so it earns no room for moving off.
func TestBrakingPastAStopCountsForNothing(t *testing.T) {
	b := ideal()
	b.Soonest, b.Latest = 2, 2
	hard := situation{speed: 0.5, accel: -9, gap: 5, commands: []float64{4, 4, 4, 4}}
	enough := hard
	enough.accel = -1
	assert.InDelta(t, b.bound(enough), b.bound(hard), 1e-12)
}

// After one step of full braking from 5 m/s, the stop is reckoned from the present
// acceleration, or from none if that is negative.
func TestTheStopAllowsForThePresentAcceleration(t *testing.T) {
	b := ideal()
	for accel, from := range map[float64]float64{3: 3, -2: 0} {
		s, q := situation{speed: 5, accel: accel, gap: 100, commands: []float64{-9, -9}}, 5+0.5*accel
		gap, _ := b.worst(s)
		assert.LessOrEqual(t, b.bound(s), gap)
		assert.InDelta(t, 100-0.5*5-step*(q-9*step/2)-b.stopping(q-9*step, from), b.bound(s), 1e-9, "%v m/s²", accel)
	}
}

func TestAMinimumWithinAStep(t *testing.T) {
	b := ideal()
	s := situation{speed: 20, accel: -4, gap: 5, leadSpeed: 17.3, commands: []float64{-9, -9}}
	_, g := b.worst(s)
	assert.InDelta(t, g, b.bound(s), 0.001)
}

func TestRespondBoundsEveryLag(t *testing.T) {
	b := Bounds{Step: step, Push: 0.5, Fastest: lag(0.2), Braking: lag(0.4), Slowest: lag(0.9)}
	for _, a := range []float64{-6, 0.3, 3} {
		for u, slowest := range map[float64]float64{-9: 0.4, -1: 0.4, 0: 0.9, 2: 0.9} {
			w, wantNext, wantRate := u+0.5, math.Inf(-1), u+0.5 // dq/dt tends to w
			for _, tau := range []float64{0.2, 0.3, slowest} {
				wantNext, wantRate = max(wantNext, w+(a-w)*math.Exp(-step/tau)), max(wantRate, a+0.4*(w-a)/tau)
			}
			next, rate := b.Respond(a, u)
			assert.InDeltaSlice(t, []float64{wantNext, wantRate}, []float64{next, rate}, 1e-12, "a %v, u %v", a, u)
		}
	}
}

// The peak of p lies up to τ²B/2, here 1.1 m, beyond where the car stops.
func TestALongStopGivesLittleAway(t *testing.T) {
	b := ideal()
	for speed, slack := range map[float64]float64{0: 1e-9, 5: 0.5, 14: 0.17, 30: 0.04} {
		for _, u := range []float64{-9, 0, 3} {
			s := situation{speed: speed, gap: 100, commands: []float64{0, min(u, speed)}}
			gap, _ := b.worst(s)
			assert.InDelta(t, gap-slack/2, b.bound(s), slack/2+0.005, "%v m/s, %v m/s²", speed, u)
		}
	}
}

func TestStoppingAgainstItsSeries(t *testing.T) {
	b := ideal()
	b.Push = 1
	for _, y := range []float64{0, 0.5, 1, 3} {
		series := 1 + y + y*y/2 + y*y*y/6
		require.LessOrEqual(t, series, math.Exp(y))
		q, accel := y*8*0.5, min(0, -8+(8+2)/series)
		assert.InDelta(t, (q*q-0.25*accel*accel)/16, b.stopping(q, 2), 1e-12)
	}
}

// Braking beyond what is sure to last can fade through the fastest lag.
func TestBrakingThatTheRoadMayTakeBack(t *testing.T) {
	b := ideal()
	b.Push, b.Fastest = 3, lag(0.2)
	s := situation{speed: 30, accel: -12, gap: 100, commands: []float64{-9, -9}}
	gap, _ := b.worst(s)
	assert.LessOrEqual(t, b.bound(s), gap)
}

func TestSendReturnsTheHighestCommandThatCanAct(t *testing.T) {
	b, rng := ideal(), rand.New(rand.NewPCG(3, 3))
	b.Soonest, b.Latest = 1, 3
	var sent Pending
	b.Fill(&sent, -2)
	commands := []float64{-2, -2, -2}
	for i := range 50 {
		commands = append(commands, 13*rng.Float64()-9)
		require.Equal(t, max(commands[i], commands[i+1], commands[i+2]), b.Send(&sent, commands[i+3]))
	}
	b.Latest = MaxDelay
	b.Fill(&sent, -2)
	assert.Equal(t, -2.0, b.Send(&sent, 1))
}

func TestALeadNeverReverses(t *testing.T) {
	b := Bounds{LeadSpeedError: 1}
	assert.Equal(t, vehicle.State{Position: 5}, b.Floor(5, 0.5))
}

func TestTravel(t *testing.T) {
	for _, c := range []struct{ q, rate, distance, time, next float64 }{
		{4, 1, 10, 2, 6}, {3, -3, 1.5, 1, 0}, {0, -3, 0, 0, 0}, {-1, 2, 2, 2, 3}, {-3, 1, -4, 2, 0},
	} {
		distance, time, next := Travel(c.q, c.rate, 2)
		assert.Equal(t, []float64{c.distance, c.time, c.next}, []float64{distance, time, next}, "%+v", c)
	}
}

func TestSheltersAgainstThePaths(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	car := func() vehicle.State {
		return vehicle.State{Position: float64(5 * rng.IntN(8)), Speed: float64(10 * rng.IntN(3)), Accel: -10}
	}
	for range 300 {
		near, far, behind := car(), car(), true
		for time := 0.0; time < 3; time += 0.125 {
			behind = behind && near.Hold(time).Position <= far.Hold(time).Position
		}
		require.Equal(t, behind, Shelters(near, far), "%+v, %+v", near, far)
	}
}
