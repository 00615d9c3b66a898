name: No hard braking when switched on
description: The car is a little too close, or a little too fast, and nothing is urgent.
any_car: true
matrix:
  speed: [50 km/h, 110 km/h]
  start:
    - {gap: 100%, too_fast: 0 km/h}
    - {gap: 80%, too_fast: 0 km/h}
    - {gap: 100%, too_fast: 15 km/h}
duration: 15
ego: {speed: $speed, set_speed: $speed - $too_fast}
lead: {gap: $gap * (4 + 1.5 * $speed), speed: $speed}
expect:
  max_decel: 1.2
  iso_limits: true
  no_emergency: true
