name: Follows a steady lead
description: In steady traffic the car keeps the chosen time gap, and never less than 0.8 s.
any_car: true
matrix:
  speed: [30 km/h, 60 km/h, 100 km/h, 125 km/h]
  time_gap: [1 s, 1.5 s, 2.2 s]
duration: 40
ego: {speed: $speed, time_gap: $time_gap}
lead: {gap: 4 + $time_gap * $speed, speed: $speed}
expect:
  min_time_gap: 0.8
  max_gap_error: 10%
  iso_limits: true
  no_emergency: true
