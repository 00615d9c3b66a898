name: Target at 20 km/h
description: Car-to-car rear, moving.
any_car: true
matrix:
  speed: {from: 30 km/h, to: 130 km/h, step: 10 km/h}
duration: 50
ego: {speed: $speed, set_speed: $speed}
lead: {gap: 20 + 8 * ($speed - 20 km/h), speed: 20 km/h}
expect:
  min_gap: 2
  iso_limits: true
  final_speed: {min: 19 km/h, max: 21 km/h}
