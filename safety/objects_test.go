package safety_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// cruise holds 25 m/s among objects for a step, and returns the observation.
func cruise(shield *safety.Shield, objects ...safety.Object) *safety.Observation {
	r := safety.Reading{State: safety.State{Speed: 25, SetSpeed: 30}, TimeGap: 1.5}
	for _, o := range objects {
		r.Add(o)
	}
	obs := shield.Observe(&r)
	shield.Bypass(0)
	return obs
}

func TestTooManyObjectsKeepThoseThatMatterInAnyOrder(t *testing.T) {
	d := newDice(16)
	objects := []safety.Object{
		{ID: 1, Gap: 150, Speed: 25},              // the lead
		{ID: 2, Gap: 170},                         // a stopped car beyond it
		{ID: 3, Gap: 30, Lateral: 2.2, Speed: 20}, // about to cut in
	}
	for id := 4; id < 40; id++ {
		objects = append(objects, safety.Object{ID: id, Gap: d.in(-100, 100), Lateral: []float64{-7, 7, 3.5}[min(2, id%9)], Speed: 35})
	}
	for range 50 {
		d.Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
		r := safety.Reading{State: safety.State{Speed: 25}}
		for _, o := range objects {
			o.Confirmed = true
			r.Add(o)
		}
		require.Len(t, r.Objects(), safety.MaxObjects)
		for id := 1; id <= 3; id++ {
			require.True(t, slices.ContainsFunc(r.Objects(), func(o safety.Object) bool { return o.ID == id }), "%d in %+v", id, r.Objects())
		}
	}
}

func TestTheCarAheadOfTheLeadIsGuardedToo(t *testing.T) {
	shield := newShield(t, sim.DefaultConfig())
	obs := cruise(shield, safety.Object{ID: 2, Gap: 80, Confirmed: true}, safety.Object{ID: 1, Gap: 45, Speed: 25, Confirmed: true})
	assert.Equal(t, 45.0, obs.Gap)
	assert.Equal(t, safety.Neighbour{Seen: true, Gap: 80}, obs.Second)
	assert.Less(t, obs.High, -3.0)
	assert.Equal(t, 2, shield.Decision().CappedBy)
}

func TestAnObjectCountsOnceItHasOutlivedAnyGhost(t *testing.T) {
	shield := newShield(t, with(sim.DefaultConfig(), func(c *sim.Config) { c.Flaws.GhostTime = 0.3 }))
	cruise(shield)
	for age := range 5 {
		assert.Equal(t, age == 4, cruise(shield, safety.Object{ID: 1, Gap: 40, Speed: 25}).HasLead, "%d steps old", age)
		assert.True(t, shield.Decision().Guaranteed)
	}
	shield.Reset()
	cruise(shield, safety.Object{ID: 1, Gap: 5})
	assert.Equal(t, safety.UnseenLead, shield.Decision().Reason, "one that is there at the start may well be real")
}

func TestALostLeadIsCarriedOnAndOneThatLeftIsNot(t *testing.T) {
	lead, shield := safety.Object{ID: 1, Gap: 45, Speed: 25, Confirmed: true}, newShield(t, sim.DefaultConfig())
	cruise(shield, lead)
	for range 39 {
		obs := cruise(shield)
		require.True(t, obs.HasLead && obs.High > 0)
		require.InDelta(t, 45, obs.Gap, 1e-6)
		require.Equal(t, safety.SensorSilent, shield.Decision().Reason)
	}
	cruise(shield)
	assert.False(t, cruise(shield).HasLead)

	shield.Reset()
	cruise(shield, lead)
	assert.False(t, cruise(shield, safety.Object{ID: 1, Left: true}).HasLead)
	assert.True(t, shield.Decision().Guaranteed)
}

func TestALostCarIsCarriedOnBehindOthers(t *testing.T) {
	far := safety.Object{ID: 1, Gap: 90, Speed: 25, Confirmed: true}
	near := func(id int, gap, speed float64) safety.Object {
		return safety.Object{ID: id, Gap: gap, Speed: speed, Confirmed: true}
	}
	// leadAfter returns the lead once some cars have been seen for a while without the far one, and left.
	leadAfter := func(steps int, others ...safety.Object) (gap float64, ok bool) {
		shield := newShield(t, sim.DefaultConfig())
		cruise(shield, append(others, far)...)
		for range steps {
			for i := range others {
				others[i].Gap += 0.1 * (others[i].Speed - 25)
			}
			cruise(shield, others...)
		}
		for i := range others {
			others[i].Left = true
		}
		obs := cruise(shield, others...)
		return obs.Gap, obs.HasLead
	}
	gap, ok := leadAfter(20, near(2, 50, 25), near(3, 70, 25))
	assert.True(t, ok)
	assert.InDelta(t, 90, gap, 1e-6)

	_, ok = leadAfter(20, safety.Object{ID: 2, Gap: 80, Speed: 35, Lateral: 1, Confirmed: true})
	assert.False(t, ok, "a car has driven through its place")
	_, ok = leadAfter(20, safety.Object{ID: 2, Gap: 80, Speed: 35, Lateral: 1.7, Confirmed: true})
	assert.True(t, ok, "a car at the path's edge has passed it")
	_, ok = leadAfter(1, near(2, 50, 25), near(3, 60, 25), near(4, 70, 25))
	assert.False(t, ok, "a full reading may leave out the fourth")
}

func TestASlowCarIsCarriedOnForLong(t *testing.T) {
	for _, speed := range []float64{0, 0.03, 0.15} {
		shield := newShield(t, with(sim.DefaultConfig(), func(c *sim.Config) { c.Flaws.SpeedNoise = 0.2 }))
		r := safety.Reading{State: safety.State{SetSpeed: 10}, TimeGap: 1.5}
		r.Add(safety.Object{ID: 1, Gap: 4, Speed: 0.2 + speed, Confirmed: true})
		for step := range 200 {
			require.True(t, shield.Observe(&r).HasLead, "%v m/s, step %d", speed, step)
			shield.Bypass(0)
			r.Clear()
		}
	}
}

func TestACarThatAFullReadingLeavesOutIsNotLost(t *testing.T) {
	var objects []safety.Object
	for i, gap := range []float64{50, 95, 140, 0, 10, 20, -10, -20} {
		objects = append(objects, safety.Object{ID: i, Gap: gap, Lateral: 3.5 * float64(min(1, i/3)), Speed: 25, Confirmed: true})
	}
	shield := newShield(t, with(sim.DefaultConfig(), func(c *sim.Config) { c.Flaws.GhostTime = 0.3 }))
	cruise(shield, objects...)
	cruise(shield, append(objects, safety.Object{ID: 9, Gap: 30, Speed: 25})...)
	require.Len(t, shield.Tracks(nil), 7)
	assert.True(t, shield.Decision().Guaranteed)
}

func TestLostCarsLeaveRoomForAFullReading(t *testing.T) {
	shield := newShield(t, sim.DefaultConfig())
	for step := range 20 { // every reading has other IDs
		var objects []safety.Object
		for i := range safety.MaxObjects {
			objects = append(objects, safety.Object{ID: 10*step + i, Gap: float64(100 - 7*i - step), Speed: 25, Confirmed: true})
		}
		require.InDelta(t, float64(51-step), cruise(shield, objects...).Gap, 1e-6)
	}
}

func TestObjectsThatShareAnIDAreAllHeeded(t *testing.T) {
	beside, ahead := safety.Object{Gap: 10, Lateral: 3.5, Speed: 25}, safety.Object{Gap: 45, Speed: 25}
	shield := newShield(t, sim.DefaultConfig())
	assert.Equal(t, 45.0, cruise(shield, beside, ahead).Gap)
	cruise(shield, beside, ahead, beside)
	cruise(shield, beside, ahead)
	assert.Len(t, shield.Tracks(nil), 2)
}

func TestADriveThatStartsBlindIsNotGuaranteed(t *testing.T) {
	shield := newShield(t, sim.DefaultConfig())
	obs := shield.Observe(&safety.Reading{State: safety.State{Speed: 25, SetSpeed: 30}, Blind: true})
	assert.Negative(t, obs.High)
	assert.Equal(t, safety.SensorSilent, shield.Decision().Reason)
}

func TestBrakesEarlierForAnOncomingCarThanForAStoppedOne(t *testing.T) {
	shield := newShield(t, sim.DefaultConfig())
	assert.Positive(t, cruise(shield, safety.Object{Gap: 190}).High)
	shield.Reset()
	assert.Less(t, cruise(shield, safety.Object{Gap: 190, Speed: -20}).High, -3.0)
	assert.False(t, shield.Decision().Guaranteed)
	shield.Reset()
	assert.Positive(t, cruise(shield, safety.Object{Gap: 30, Lateral: 3.5, Speed: -20}).High)
}
