package proof

import "math"

// A world is one way in which things can truly go. Its roll-out integrates the
// car's equation in small steps, and uses nothing of the proof or of package vehicle.
type world struct {
	speed, accel           float64
	gap, leadSpeed, brakes float64 // the lead brakes to rest
	step, deadTime, push   float64
	// commands are sent one step apart, and the last of them now. Full braking follows.
	commands []float64
	full     float64
	lag      func(command, w, a float64) float64
}

// rollOut returns the least gap, and the least G, for a p that never falls back.
func (w world) rollOut(tau float64) (leastGap, leastG float64) {
	const h = 0.004 // s
	gap, v, a, lead := w.gap, w.speed, w.accel, w.leadSpeed
	leastGap, leastG = gap, gap+tau*(lead-v)
	lag, fade, x, p := 0.0, 0.0, 0.0, tau*v
	for t := h / 2; v > 0 || t < w.deadTime+w.step || a > 0 || lead > 0 && w.brakes > 0; t += h {
		u := w.full
		if i := len(w.commands) - 1 + int(math.Floor((t-w.deadTime)/w.step)); i < len(w.commands) {
			u = w.commands[i]
		}
		if now := w.lag(u, u+w.push, a); now != lag {
			lag, fade = now, math.Exp(-h/now)
		}
		a1 := u + w.push + (a-u-w.push)*fade
		v1, lead1 := max(0, v+h*(a+a1)/2), max(0, lead-h*w.brakes)
		gap += h * (lead + lead1 - v - v1) / 2
		x += h * (v + v1) / 2
		if v, a, lead = v1, a1, lead1; v == 0 {
			a = max(0, a)
		}
		p = max(p, x+tau*v)
		leastGap, leastG = min(leastGap, gap), min(leastG, x+gap+tau*lead-p)
	}
	return leastGap, leastG
}
