name: Does not brake for a false target
description: The sensor reports a car that is not there, for as long as it is declared that one may last.
any_car: true
matrix:
  ghost:
    - {gap: 15 m, speed: 0 km/h}
    - {gap: 40 m, speed: 30 km/h}
settings:
  flaws: {ghost_time: 0.3}
duration: 8
ego: {speed: 100 km/h, set_speed: 100 km/h}
events:
  - {at: 3, ghost: {gap: $gap, speed: $speed, for: 0.3}}
expect:
  max_decel: 0.5
  no_emergency: true
  final_speed: {min: 99 km/h, max: 101 km/h}
