name: Settles at the gap to keep
description: From too near or too far, the car settles within 3% and stays there without hunting.
any_car: true
matrix:
  speed: [20 km/h, 60 km/h, 120 km/h]
  time_gap: [1 s, 1.5 s, 2.5 s]
  start: [75%, 150%]
duration: 90
ego: {speed: $speed, set_speed: 140 km/h, time_gap: $time_gap}
lead: {gap: $start * (4 + $time_gap * $speed), speed: $speed}
expect:
  no_emergency: true
  during:
    - {from: 45, max_gap_error: 3%, max_accel: 0.05, max_decel: 0.05}
