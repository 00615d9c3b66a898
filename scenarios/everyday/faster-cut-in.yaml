name: No hard braking for a close but faster cut-in
description: The gap opens by itself, so to ease off is enough.
any_car: true
matrix:
  speed: [50 km/h, 100 km/h]
  gap: [6 m, 12 m]
  faster_by: [10 km/h, 20 km/h]
duration: 25
ego: {speed: $speed, set_speed: $speed}
events:
  - {at: 2, cut_in: {gap: $gap, speed: $speed + $faster_by}}
expect:
  max_decel: 1.5
  no_emergency: true
