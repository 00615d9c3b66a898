name: No brake pulses near the set speed
description: The lead drifts about the set speed, where a controller may switch back and forth between two laws.
any_car: true
matrix:
  set_speed: [60 km/h, 120 km/h]
  faster_by: [-1 km/h, 0 km/h, 1 km/h]
duration: 90
ego: {speed: $set_speed, set_speed: $set_speed}
lead: {gap: 4 + 1.5 * $set_speed, speed: $set_speed + $faster_by}
events:
  - {at: 0, swing: {amplitude: 2 km/h, period: 30}}
expect:
  max_speed: $set_speed + 1 km/h
  max_decel: 0.3
  max_jerk: 1
  no_emergency: true
