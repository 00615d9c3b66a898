name: Lead brakes hard to a stop
description: A lead may brake at up to 9.81 m/s², with no warning.
any_car: true
matrix:
  speed: [10 km/h, 30 km/h, 60 km/h, 130 km/h]
  braking: [6 m/s2, 9.81 m/s2]
  time_gap: [1 s, 1.6 s]
duration: 35
ego: {speed: $speed, time_gap: $time_gap}
lead: {gap: 4 + $time_gap * $speed, speed: $speed}
events:
  - {at: 5, accel: -$braking}
expect:
  min_gap: 2
  final_speed: {max: 0.1}
