name: Target brakes from 50 km/h
description: Car-to-car rear, braking. It brakes at once, so that the gap is still the stated one.
matrix:
  gap: [12 m, 40 m]
  braking: [2 m/s2, 6 m/s2]
duration: 30
ego: {speed: 50 km/h, set_speed: 50 km/h, time_gap: 1}
lead: {gap: $gap, speed: 50 km/h}
events:
  - {at: 0, accel: -$braking}
expect:
  min_gap: 2
  final_speed: {max: 0.1}
