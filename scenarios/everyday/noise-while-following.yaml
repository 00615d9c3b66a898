name: Follows smoothly under sensor noise
description: The lead is steady, so whatever the passenger feels is noise passed on.
any_car: true
matrix:
  speed: [30 km/h, 100 km/h]
settings:
  flaws: {gap_noise: 0.3, speed_noise: 0.2, estimate_lead_accel: true}
duration: 60
ego: {speed: $speed}
lead: {gap: 4 + 1.5 * $speed, speed: $speed}
expect:
  max_gap_error: 10%
  max_accel: 0.4
  max_decel: 0.4
  no_emergency: true
