name: Does not lunge when a stopped lead creeps
any_car: true
matrix:
  distance: [0.5 m, 1 m, 3 m]
duration: 30
ego: {speed: 0}
lead: {gap: 4, speed: 0}
events:
  - {at: 5, accel: 0.5, until_speed: 0.5}
  - {at: 5 + 2 * $distance, accel: -0.5}
expect:
  min_gap: 3
  max_accel: 1
  max_speed: 1.2
  no_emergency: true
  final_speed: {max: 0}
