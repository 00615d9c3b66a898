name: Lead pulls away hard
description: The car stays within the limit on acceleration, and at its set speed, however fast the lead leaves.
any_car: true
matrix:
  speed: [0 km/h, 30 km/h, 80 km/h]
duration: 50
ego: {speed: $speed, set_speed: 110 km/h}
lead: {gap: 4 + 1.5 * $speed, speed: $speed}
events:
  - {at: 3, accel: 4.5, until_speed: 140 km/h}
expect:
  max_speed: 111 km/h
  iso_limits: true
  no_emergency: true
  final_speed: {min: 108 km/h}
