package classical

import "github.com/headway/headway/sim"

// A crawl finds a lead that moves more slowly than the noise in its measured speed.
// The shield reports such a lead as standing, but over seconds the gap gives it away.
type crawl struct {
	gap          float64 // m, a step ago
	rough, speed float64 // m/s: the lead's travel through one lag, and through two
}

// correct puts the speed of a crawl in place of none, given the noise in m/s.
func (c *crawl) correct(obs *sim.Observation, noise float64) {
	const lag, plainly = 2, 0.12 // s, m/s
	if !obs.HasLead || obs.NewLead || obs.LeadSpeed > 2*noise || c.gap == 0 {
		*c = crawl{gap: obs.Gap}
		return
	}
	c.rough += (obs.Gap - c.gap + (obs.Speed-c.rough)*obs.Step) / lag
	c.speed += (c.rough - c.speed) * obs.Step / lag
	if c.gap = obs.Gap; obs.LeadSpeed == 0 && c.speed > plainly {
		obs.LeadSpeed = min(c.speed, noise)
	}
}
