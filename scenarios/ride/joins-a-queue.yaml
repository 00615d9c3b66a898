name: Does not speed up towards a stopped queue
description: The car is below its set speed when the tail of a queue comes into view, 6 s ahead.
any_car: true
matrix:
  speed: [40 km/h, 70 km/h]
duration: 40
ego: {speed: $speed, set_speed: 120 km/h}
lead: {gap: 4 + 1.5 * $speed, speed: $speed}
events:
  - {at: 2, cut_out: {gap: 6 s * $speed, speed: 0}}
expect:
  max_speed: $speed + 2 km/h
  max_stops: 1
  max_stop_decel: 0.5
  no_emergency: true
  final_gap: {min: 3, max: 5}
