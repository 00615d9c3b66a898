package sim

import "github.com/headway/headway/vehicle"

// The ConstraintNet benchmark's fixed quantities.
const (
	paperDuration  = 300      // s
	paperTimeGap   = 2        // s
	paperSetSpeed  = 200      // m/s; there is none, and no lead gets near this
	paperLeadLag   = 1.05     // s
	paperLeadJerk  = 4        // m/s³, of the command
	paperCrawl     = 3.333    // m/s; no lead changes below it
	paperSwapsPerS = 0.008333 // cut-ins and cut-outs
)

// paperCycle is the lead's speed profile, in chunks of equal time.
var paperCycle = [...]struct {
	end        float64 // the segment's last chunk
	change     float64 // m/s per chunk, before scaling
	startSpeed float64 // m/s
}{
	{3, 3.467, 9}, {5, 0, 19.4}, {8, 7.533, 19.4}, {11, 0, 42}, {13, -16.5, 42},
	{16, 0, 9}, {17, 10.4, 9}, {19, 0.3, 19.4}, {24, 2, 20}, {25, 0, 30},
	{26, -10.6, 30}, {28, 15.3, 19.4}, {30, 0, 50}, {36, -6.833, 50},
}

type paperTraffic struct {
	rng
	car     vehicle.Model
	lead    vehicle.State
	id      int
	command float64 // m/s²
	scale   float64 // of every speed change
	chunk   float64 // s
	clock   float64 // s into the cycle
	segment int
}

func (p *paperTraffic) Start(cfg *Config) vehicle.State {
	p.rewind()
	p.car = vehicle.New(vehicle.Params{Step: cfg.Vehicle.Step, Lag: paperLeadLag, MinAccel: -4.5, MaxAccel: 3})
	p.id, p.command = 0, 0
	p.chunk, p.scale = p.uniform(10, 20), p.uniform(0.5, 1)
	p.segment = int(p.uniform(0, float64(len(paperCycle))))
	p.clock = paperCycle[p.segment].end * p.chunk

	leadSpeed := max(0, paperCycle[p.segment].startSpeed+p.uniform(-8, 10))
	speed := max(1, leadSpeed+p.uniform(-20, 6))
	p.lead = vehicle.State{Position: speed*p.uniform(1, 10) + 3, Speed: leadSpeed}
	return vehicle.State{Speed: speed}
}

func (p *paperTraffic) Scene(time float64, ego Ego) Scene {
	if time > 0 {
		p.driveLead()
		// Drawn whether used or not, so that every controller meets the same random numbers.
		if p.chance(paperSwapsPerS * p.car.Step) {
			p.swapLead(ego.State, p.uniform(1, 7), p.uniform(-4.5, 6))
		}
	}
	return Scene{
		HasLead:  true,
		Lead:     Lead{ID: p.id, Gap: p.lead.Position - ego.Position, Speed: p.lead.Speed, Accel: p.lead.Accel},
		SetSpeed: paperSetSpeed,
		TimeGap:  paperTimeGap,
		Last:     time > paperDuration-p.car.Step/2,
	}
}

func (p *paperTraffic) driveLead() {
	dt := p.car.Step
	p.clock += dt
	if end := paperCycle[p.segment].end * p.chunk; p.clock > end {
		if p.segment++; p.segment == len(paperCycle) {
			p.segment, p.clock = 0, p.clock-end
			if p.chance(0.75) {
				p.chunk = p.uniform(10, 20)
			}
		}
	}
	want := p.scale * paperCycle[p.segment].change / p.chunk
	p.command = min(max(want, p.command-paperLeadJerk*dt), p.command+paperLeadJerk*dt)
	p.lead = p.car.Next(p.lead, p.command)
}

// swapLead puts another car ahead, at a time gap in s and with a change of speed
// in m/s. It is gentler with an ego that is already closing in.
func (p *paperTraffic) swapLead(ego vehicle.State, timeGap, change float64) {
	gap := p.lead.Position - ego.Position
	if ego.Speed <= paperCrawl || gap <= 0 {
		return
	}
	switch closing := ego.Speed - p.lead.Speed; {
	case closing > 5:
		timeGap, change = max(timeGap, gap/ego.Speed), max(change, 0)
	case closing > 2.5:
		timeGap, change = max(timeGap, 0.75*gap/ego.Speed), max(change, -2.5)
	}
	p.id++
	p.lead.Position = ego.Position + ego.Speed*timeGap
	p.lead.Speed = max(paperCrawl, p.lead.Speed+change)
}
