name: Target at 60 km/h
description: Car-to-car rear, moving.
any_car: true
matrix:
  speed: {from: 80 km/h, to: 130 km/h, step: 10 km/h}
duration: 50
ego: {speed: $speed, set_speed: $speed}
lead: {gap: 40 + 8 * ($speed - 60 km/h), speed: 60 km/h}
expect:
  min_time_gap: 0.8
  iso_limits: true
  no_emergency: true
  final_speed: {min: 59 km/h, max: 61 km/h}
