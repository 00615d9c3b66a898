package sim

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/safety"
)

// A Measure is a figure that an episode may lack, such as the least gap on an
// empty road. It is then infinite or NaN, and null in JSON.
type Measure float64

// Exists says whether there was anything to measure.
func (m Measure) Exists() bool { return finite.Is(float64(m)) }

// Text formats the measure, or gives a dash if there was nothing to measure.
func (m Measure) Text(format string) string {
	if !m.Exists() {
		return "-"
	}
	return fmt.Sprintf(format, float64(m))
}

// MarshalJSON implements [encoding/json.Marshaler].
func (m Measure) MarshalJSON() ([]byte, error) {
	if !m.Exists() {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(m), 'g', -1, 64), nil
}

// UnmarshalJSON implements [encoding/json.Unmarshaler].
func (m *Measure) UnmarshalJSON(data []byte) error {
	*m = Measure(math.NaN())
	return json.Unmarshal(data, (*float64)(m)) // null leaves it as it is
}

// A Result holds the figures of one episode.
type Result struct {
	Steps       int     `json:"steps"`
	Collision   bool    `json:"collision"`
	MinGap      Measure `json:"min_gap_m"`
	MinTTC      Measure `json:"min_ttc_s"`       // least gap over closing speed
	MeanTimeGap Measure `json:"mean_time_gap_s"` // of gap over speed, above 1 m/s
	MaxDecel    float64 `json:"max_decel_mps2"`
	RMSAccel    float64 `json:"rms_accel_mps2"`
	RMSJerk     float64 `json:"rms_jerk_mps3"`
	Emergency   float64 `json:"emergency_s"`
	// Energy is that used over the distance driven, if that is a metre or more.
	Energy   Measure `json:"energy_wh_per_km"`
	Distance float64 `json:"distance_m"`
	// SideContact is when a car alongside or behind touched the ego, in s. That is no collision.
	SideContact *float64 `json:"side_contact_s,omitempty"`
	// Overruled is the share of steps at which the shield changed the request.
	Overruled float64 `json:"overruled"`
	// AtBound is the share at which the command lay within 1% of an end of the
	// interval. It shows how much a controller that is never overruled leans on the shield.
	AtBound float64 `json:"at_bound"`
	// Contradicted names the first of the shield's assumptions that it saw broken.
	Contradicted string `json:"contradicted,omitempty"`

	// The ConstraintNet benchmark's scores, over the steps with a lead that is
	// slower than the set speed. H is twice the gap over the gap to keep.
	Safety     Measure `json:"safety"`     // min(1, min H / 2)
	Discomfort Measure `json:"discomfort"` // mean a² + mean jerk² / 2
	Tracking   Measure `json:"tracking"`   // min(9, mean (H − 2)²)
}

// Result returns the figures of a trace.
func (t Trace) Result() Result {
	var m Meter
	for i := range t {
		m.Add(&t[i])
	}
	return m.Result()
}

// following says whether there is a lead that the ego can keep up with.
func (r *Row) following() bool { return r.HasLead && r.Lead.Speed < r.SetSpeed }

// atEnd says whether the command is within 1% of the interval's width from one of its ends.
func (r *Row) atEnd(end float64) bool { return math.Abs(r.Command-end) <= (r.High-r.Low)/100 }

// HeldBack says that the command is as high as the shield allows, for a car ahead
// or the sensor's range.
func (r *Row) HeldBack() bool { return r.Cap >= safety.BySight && r.atEnd(r.High) }

// Headway returns the benchmark's H, whose target is 2.
func (r *Row) Headway() float64 { return min(max(2*r.Lead.Gap/r.GapToKeep, 0), 10.01) }

// A Meter computes a [Result] from rows as they pass. Its zero value is ready.
type Meter struct {
	time, accel      float64 // of the last row
	position, energy float64 // likewise; the first row has none of either
	braking          bool    // it was an emergency

	collision              bool
	sideContact            *float64
	contradicted           safety.Reason
	minGap, minTTC, minH   float64
	maxDecel, emergency    float64
	overruled, atBound     int
	accel2, jerk2, timeGap mean
	// Over the rows that the benchmark scores.
	scoredAccel2, scoredJerk2, tracking mean
}

// Add takes the episode's next row.
func (m *Meter) Add(r *Row) {
	// A request this close to the command only rides the bound.
	const overruledBy = 1e-3 // m/s²

	a, following := r.Ego.Accel, r.following()
	if m.accel2.n == 0 {
		m.minGap, m.minTTC, m.minH = math.Inf(1), math.Inf(1), math.Inf(1)
	} else {
		dt := r.Time - m.time
		jerk := (a - m.accel) / dt
		m.jerk2.add(jerk * jerk)
		if following {
			m.scoredJerk2.add(jerk * jerk)
		}
		if m.braking {
			m.emergency += dt
		}
	}
	m.time, m.accel, m.braking = r.Time, a, r.Mode == safety.Emergency
	m.position, m.energy = r.Ego.Position, r.Energy
	if r.Reason.Contradicts() && m.contradicted == safety.NoReason {
		m.contradicted = r.Reason
	}
	m.accel2.add(a * a)
	m.maxDecel = max(m.maxDecel, -a)
	if r.Reason != safety.Driver {
		if !(math.Abs(r.Request-r.Command) <= overruledBy) {
			m.overruled++
		}
		if (r.atEnd(r.Low) || r.atEnd(r.High)) && r.Decision != (safety.Decision{}) { // a recorded follower has no interval
			m.atBound++
		}
	}
	if r.Contact != nil && r.Contact.Side {
		m.sideContact = &r.Contact.Time
	}
	if !r.HasLead {
		return
	}

	gap := r.Lead.Gap
	m.collision = r.Collision()
	m.minGap = min(m.minGap, gap)
	if closing := r.Ego.Speed - r.Lead.Speed; closing > 0 {
		m.minTTC = min(m.minTTC, max(0, gap)/closing)
	}
	if r.Ego.Speed > 1 {
		m.timeGap.add(gap / r.Ego.Speed)
	}
	if following {
		h := r.Headway()
		m.minH = min(m.minH, h)
		m.tracking.add((h - 2) * (h - 2))
		m.scoredAccel2.add(a * a)
	}
}

// Result returns the figures of the rows so far.
func (m *Meter) Result() Result {
	r := Result{
		Steps:        m.jerk2.n,
		Collision:    m.collision,
		SideContact:  m.sideContact,
		MinGap:       Measure(m.minGap),
		MinTTC:       Measure(m.minTTC),
		MeanTimeGap:  m.timeGap.measure(),
		MaxDecel:     m.maxDecel,
		RMSAccel:     math.Sqrt(m.accel2.orZero()),
		RMSJerk:      math.Sqrt(m.jerk2.orZero()),
		Emergency:    m.emergency,
		Energy:       perKilometre(m.energy, m.position),
		Distance:     m.position,
		Contradicted: m.contradicted.String(),
		Overruled:    float64(m.overruled) / float64(max(1, m.accel2.n)),
		AtBound:      float64(m.atBound) / float64(max(1, m.accel2.n)),
		Safety:       Measure(math.NaN()),
		Discomfort:   m.scoredAccel2.measure() + Measure(m.scoredJerk2.orZero()/2),
		Tracking:     min(9, m.tracking.measure()),
	}
	if m.tracking.n > 0 {
		r.Safety = Measure(min(1, m.minH/2))
	}
	return r
}

func perKilometre(amount, metres float64) Measure {
	if metres < 1 {
		return Measure(math.NaN())
	}
	return Measure(1000 * amount / metres)
}

type mean struct {
	sum float64
	n   int
}

func (m *mean) add(v float64) { m.sum += v; m.n++ }

func (m *mean) addMeasure(v Measure) {
	if v.Exists() {
		m.add(float64(v))
	}
}

func (m *mean) measure() Measure { return Measure(m.sum / float64(m.n)) }
func (m *mean) orZero() float64  { return m.sum / float64(max(1, m.n)) }
