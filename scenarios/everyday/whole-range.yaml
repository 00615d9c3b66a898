name: Follows from rest to 130 km/h and back
description: A learned policy that is stuck at one end of its range is left behind, or rides the shield.
any_car: true
matrix:
  time_gap: [1 s, 1.5 s, 2.5 s]
duration: 140
ego: {speed: 0, set_speed: 150 km/h, time_gap: $time_gap}
lead: {gap: 4, speed: 0}
events:
  - {at: 2, accel: 1, until_speed: 130 km/h}
  - {at: 80, accel: -1}
expect:
  iso_limits: true
  no_emergency: true
  final_gap: {min: 3, max: 5}
  during:
    - {from: 20, to: 105, max_gap_error: 25%}
    - {from: 70, to: 80, max_gap_error: 3%}
