name: Stops once, and softly, behind a lead that stops
description: To halt short and roll up again, or to end a stop with a jolt, is what passengers notice first.
any_car: true
matrix:
  stop:
    - {speed: 30 km/h, braking: 1 m/s2}
    - {speed: 50 km/h, braking: 2 m/s2}
    - {speed: 80 km/h, braking: 3 m/s2}
duration: 35
ego: {speed: $speed}
lead: {gap: 4 + 1.5 * $speed, speed: $speed}
events:
  - {at: 2, accel: -$braking}
expect:
  max_stops: 1
  max_stop_decel: 0.5
  no_emergency: true
  final_gap: {min: 3, max: 5}
  final_speed: {max: 0}
