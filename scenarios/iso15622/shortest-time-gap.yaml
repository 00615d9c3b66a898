name: Closes up to the shortest time gap
description: At the shortest setting, closing up does not take the car under 0.8 s.
any_car: true
matrix:
  speed: [40 km/h, 80 km/h, 120 km/h]
duration: 60
ego: {speed: $speed, set_speed: $speed + 20 km/h, time_gap: 0.8}
lead: {gap: 2 * $speed, speed: $speed}
expect:
  min_time_gap: 0.8
  iso_limits: true
  no_emergency: true
  final_gap: {max: 4 + 1.0 * $speed}
