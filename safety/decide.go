package safety

import (
	"math"

	"github.com/headway/headway/safety/internal/proof"
	"github.com/headway/headway/vehicle"
)

// decide finds the interval. Each car that matters caps it, and the lowest cap wins.
func (s *Shield) decide(r *Reading) {
	d, comfort := &s.decision, s.obs.Comfort
	if r.HasPedal {
		s.endGuarantees()
		pedal := s.ego.limits.Clamp(r.Pedal)
		s.pedalAt, *d = s.step, Decision{Interval: Interval{pedal, pedal}, Reason: Driver}
		return
	}
	*d = Decision{Interval: comfort, Survives: s.set.LeadBraking}
	if s.cruise(&s.obs.State) <= comfort.High {
		if d.Cap = BySetSpeed; s.topSpeed < r.SetSpeed {
			d.Cap = BySight
		}
	}
	if s.set.LeadModel == Constant {
		s.paperRule()
		return
	}

	// proved says that this step's margins show the guarantee afresh, from sound readings.
	proved := s.seenAt > s.missedAt
	// A plan that is safe behind a guaranteed lead's floor is safe behind all that stays beyond it.
	shelter := vehicle.State{Position: math.Inf(1)}
	if s.lead >= 0 {
		t := &s.tracks[s.lead]
		worst := s.floor(t.floor, t.seenAt, s.set.LeadBraking)
		if proved = s.stayBehind(t, worst) && proved; t.Guaranteed && worst.Position >= s.set.MinGap {
			shelter = worst
		}
	}
	proved = s.watchHorizon(shelter) && proved
	unforeseen := false
	for i := range s.count {
		switch t := &s.tracks[i]; {
		case i == s.lead:
		case t.InPath:
			worst := s.floor(t.floor, t.seenAt, s.set.LeadBraking)
			if !t.Guaranteed || !proof.Shelters(shelter, worst) || s.stopsShortOfLead(t) {
				proved = s.stayBehind(t, worst) && proved
			}
		case t.Entering:
			s.makeRoom(t)
		case t.born <= s.resumedAt && !t.confirmed: // it was not seen to come into sight, so nothing has allowed for it
			unforeseen = true
		}
	}
	if unforeseen {
		d.Reason = UnseenLead
	}

	d.Low = min(comfort.Low, d.High)
	if fault := s.monitor.standing(proved); fault != NoReason {
		d.Reason = fault
	}
	if d.Guaranteed = d.Reason == NoReason; !d.Guaranteed {
		d.Mode, d.Survives = Recover, s.survives()
	}
	if d.High < comfort.Low {
		d.Mode = Emergency
	}
}

// lower brings the interval's high end down to a cap.
func (s *Shield) lower(high float64, by Cap, id int) {
	if d := &s.decision; high < d.High {
		d.High, d.Cap, d.CappedBy = high, by, id
	}
}

// endGuarantees is for a command from outside the interval, which no plan allowed for.
func (s *Shield) endGuarantees() {
	s.sighted = false
	for i := range s.count {
		s.endGuarantee(&s.tracks[i])
	}
}

// watchHorizon caps the interval for a stopped car just out of sight. It says whether
// the cap has a margin.
func (s *Shield) watchHorizon(shelter vehicle.State) bool {
	if s.set.SensorRange == 0 {
		return true
	}
	unseen := s.floor(vehicle.State{Position: s.horizon}, s.seenAt, 0)
	if s.sighted && proof.Shelters(shelter, unseen) {
		return true
	}
	if s.sighted = s.sighted || s.margin(unseen, s.gentlest(s.decision.High), s.set.MinGap) >= 0; !s.sighted {
		s.decision.Reason = TooFast
		s.lower(s.obs.Comfort.Low, BySight, 0)
		return false
	}
	high, proved := s.safest(unseen, s.decision.High, s.set.MinGap)
	s.lower(high, BySight, 0)
	return proved
}

// stayBehind caps the interval for a car in the ego's path: for comfort, and then for
// the guarantee or, until that holds, for the promise to a cut-in. It takes the
// car's floor, and says whether the cap has the guarantee's margin.
func (s *Shield) stayBehind(t *track, worst vehicle.State) bool {
	x, comfort := s.behind(t), s.obs.Comfort
	high := min(s.decision.High, s.comfortCap(t, &x, comfort))
	proved := false
	if !t.Guaranteed {
		t.unguardedAt = s.step - 1
		t.Guaranteed = worst.Position >= s.set.MinGap-rounding && s.margin(worst, s.gentlest(high), s.set.MinGap) >= 0 && s.clearOfNoise(x)
	}
	if t.Guaranteed {
		t.keep = s.set.MinGap
		high, proved = s.safest(worst, high, s.set.MinGap)
	} else {
		if high > comfort.Low {
			high = s.reopen(&x, Interval{comfort.Low, high}, worstRoom)
		}
		high, _ = s.safest(s.floor(t.floor, t.seenAt, s.cutInBraking), high, s.set.LastGap)
		s.decision.Reason = TooClose
	}
	s.lower(high, ByGap, t.ID)
	return proved && worst.Position >= s.set.MinGap-rounding
}

// stopsShortOfLead says whether a car beyond the lead needs more of comfort than the lead does.
func (s *Shield) stopsShortOfLead(t *track) bool {
	x, b := &s.obs.State, s.set.OrdinaryBraking
	return t.Accel < -b || t.oncoming > 0 || 2*b*(t.Gap-x.Gap) < square(x.LeadSpeed)-square(t.Speed)
}

// behind returns the state with a track for the lead. One that is oncoming counts as
// standing where it will be once the ego has stopped in comfort.
func (s *Shield) behind(t *track) State {
	x := State{Speed: s.obs.Speed, Accel: s.obs.Accel, HasLead: true, Gap: t.Gap, LeadSpeed: t.Speed, LeadAccel: t.Accel}
	if t.oncoming > 0 {
		x.Gap -= t.oncoming * (x.Speed/s.comfortable.braking + s.comfortable.braking/s.comfortable.jerk)
	}
	return x
}

// gentlest returns the command that must have a margin before a guarantee begins. To begin
// as soon as full braking has one would end a gentle recovery with a jolt of the brakes.
func (s *Shield) gentlest(high float64) float64 {
	return min(high, max(s.obs.Comfort.Low, min(s.obs.Accel, 0)))
}

// margin is the proved room, in m, beyond a gap to keep, after the command u.
func (s *Shield) margin(lead vehicle.State, u, keep float64) float64 {
	return s.bounds.Gap(s.speed, s.accel, &s.pending, s.ego.compensate(u), lead) - keep
}

// safest returns the highest command, up to high, that has a margin, or else full braking.
func (s *Shield) safest(lead vehicle.State, high, keep float64) (u float64, proved bool) {
	// A comfortable command may lie on the very boundary, where a search would leave it.
	low := min(high, s.obs.Comfort.Low)
	f := largest(Interval{low, high})
	for !f.done {
		f.take(s.margin(lead, f.at, keep))
	}
	if f.found || s.margin(lead, low, keep) >= 0 {
		return f.at, true
	}
	f = largest(Interval{s.bounds.Full, low})
	for !f.done {
		f.take(s.margin(lead, f.at, keep))
	}
	return f.at, f.found
}

// survives returns the hardest braking ahead that is proved to leave the last gap.
// Until a car is guaranteed, later commands allow only for the rate for cut-ins.
func (s *Shield) survives() float64 {
	if s.monitor.fault != NoReason || s.decision.Reason == UnseenLead {
		return 0
	}
	most := s.set.LeadBraking
	for i := range s.count {
		t := &s.tracks[i]
		if !t.InPath || t.Guaranteed {
			continue
		}
		most = min(most, s.cutInBraking)
		if s.margin(s.floor(t.floor, t.seenAt, most), s.decision.High, s.set.LastGap) >= 0 {
			continue
		}
		f := largest(Interval{0, most})
		for !f.done {
			f.take(s.margin(s.floor(t.floor, t.seenAt, f.at), s.decision.High, s.set.LastGap))
		}
		most = f.at
	}
	return most
}

// paperRule keeps a comfortable stop possible behind a lead that holds its acceleration.
func (s *Shield) paperRule() {
	d, x := &s.decision, &s.obs.State
	if d.Survives = 0; !x.HasLead {
		return
	}
	f, braking := largest(d.Interval), max(0, -x.LeadAccel)
	for !f.done {
		f.take(s.car().closest(x, f.at, s.comfortable, braking) - s.set.MinGap)
	}
	s.lower(f.at, ByGap, s.tracks[s.lead].ID)
	if !f.found && s.car().closest(x, f.at, s.comfortable, braking) < s.set.MinGap-rounding {
		d.Mode = Recover
	}
}
