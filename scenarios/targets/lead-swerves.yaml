name: Is not surprised by the stopped car that its lead swerves round
description: The sensor has seen the second car all along, and the lead leaves 1 s before it would hit it.
any_car: true
matrix:
  speed: [50 km/h, 90 km/h]
duration: 30
ego: {speed: $speed, set_speed: $speed}
lead: {gap: 4 + 1.5 * $speed, speed: $speed}
cars:
  - {gap: 9 + 6.5 s * $speed, speed: 0}
events:
  - {at: 3, car: lead, move_to: {lateral: 3.5, speed: 1.8}}
expect:
  min_gap: 2
  no_emergency: true
  final_speed: {max: 0.1}
