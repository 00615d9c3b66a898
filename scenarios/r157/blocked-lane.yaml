name: Lane is blocked
description: An obstacle stands in the lane, in plain sight. The car stops in comfort.
any_car: true
matrix:
  speed: [20 km/h, 40 km/h, 60 km/h]
duration: 70
ego: {speed: $speed, set_speed: $speed}
lead: {gap: 150, speed: 0}
expect:
  min_gap: 2
  iso_limits: true
  no_emergency: true
  final_speed: {max: 0.1}
