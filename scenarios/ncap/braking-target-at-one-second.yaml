name: Target 1 s ahead brakes at 4 m/s²
description: Car-to-car rear, braking. It brakes at once, so that the gap is still the stated one.
any_car: true
matrix:
  speed: {from: 30 km/h, to: 80 km/h, step: 10 km/h}
duration: 30
ego: {speed: $speed, set_speed: $speed, time_gap: 1}
lead: {gap: 1 s * $speed, speed: $speed}
events:
  - {at: 0, accel: -4}
expect:
  min_gap: 2
  max_decel: 6
  final_speed: {max: 0.1}
