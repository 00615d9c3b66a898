name: Stops behind a lead that brakes at 2.5 m/s²
description: The car comes to rest at least 2 m behind, within the comfort limits.
any_car: true
matrix:
  speed: [20 km/h, 36 km/h, 70 km/h, 110 km/h]
  time_gap: [1 s, 1.5 s, 2.2 s]
duration: 45
ego: {speed: $speed, time_gap: $time_gap}
lead: {gap: 4 + $time_gap * $speed, speed: $speed}
events:
  - {at: 5, accel: -2.5}
expect:
  min_gap: 2
  iso_limits: true
  no_emergency: true
  final_speed: {max: 0.1}
