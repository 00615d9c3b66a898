package scene

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headway/headway/sim"
)

func TestAContactShowsFromItsOwnTime(t *testing.T) {
	gap := func(m float64) sim.Scene { return sim.Scene{HasLead: true, Lead: sim.Lead{Gap: m}} }
	contact := &sim.Contact{Time: 0.025, Speed: 20}
	c := car{Car: Car{Trace: sim.Trace{{Scene: gap(0.5)}, {Time: 0.1, Scene: gap(-1.5), Contact: contact}}}}
	assert.Nil(t, c.at(0.02).Contact)
	assert.Same(t, contact, c.at(0.03).Contact)
}
