name: Lead swerves round a stopped car
description: The obstacle appears 10 m beyond where the lead was.
any_car: true
matrix:
  speed: [20 km/h, 40 km/h, 60 km/h]
duration: 30
ego: {speed: $speed, set_speed: $speed, time_gap: 1.6}
lead: {gap: 4 + 1.6 * $speed, speed: $speed}
events:
  - {at: 3, cut_out: {gap: 14 + 1.6 * $speed, speed: 0}}
expect:
  min_gap: 2
  final_speed: {max: 0.1}
