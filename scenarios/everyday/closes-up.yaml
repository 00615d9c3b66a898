name: Does not park far behind a stopped car
description: Switched on some way behind a queue, the car rolls up to it gently.
any_car: true
matrix:
  gap: [10 m, 25 m, 60 m]
duration: 45
ego: {speed: 0, set_speed: 50 km/h}
lead: {gap: $gap, speed: 0}
expect:
  max_accel: 2
  max_decel: 2
  no_emergency: true
  final_gap: {min: 3, max: 5}
  final_speed: {max: 0}
