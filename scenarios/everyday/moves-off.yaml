name: Moves off promptly
description: The driver behind starts to wonder after about 2 s.
any_car: true
matrix:
  accel: [0.8 m/s2, 1.5 m/s2, 2.5 m/s2]
  time_gap: [1 s, 2 s]
duration: 60
ego: {speed: 0, set_speed: 70 km/h, time_gap: $time_gap}
lead: {gap: 4, speed: 0}
events:
  - {at: 10, accel: $accel, until_speed: 50 km/h}
expect:
  max_move_off: 2
  iso_limits: true
  no_emergency: true
  during:
    - {to: 10, max_speed: 0}
    - {from: 50, max_gap_error: 5%}
