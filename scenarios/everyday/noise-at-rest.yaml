name: Does not creep at rest under sensor noise
description: Each reading that is too long is a reason to edge forward, and none is a way back.
any_car: true
matrix:
  noise:
    - {gap_noise: 0.1, speed_noise: 0.05}
    - {gap_noise: 0.3, speed_noise: 0.2}
settings:
  flaws: {gap_noise: $gap_noise, speed_noise: $speed_noise, estimate_lead_accel: true}
duration: 140
ego: {speed: 0}
lead: {gap: 4, speed: 0}
events:
  - {at: 120, accel: 1.5, until_speed: 40 km/h}
expect:
  no_emergency: true
  max_move_off: 2
  during:
    - {to: 120, max_speed: 0}
