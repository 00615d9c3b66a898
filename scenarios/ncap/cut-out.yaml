name: Cut-out reveals a stopped car, 3 s from collision
any_car: true
matrix:
  speed: [70 km/h, 90 km/h]
duration: 30
ego: {speed: $speed, set_speed: $speed}
lead: {gap: 4 + 1.5 * $speed, speed: $speed}
events:
  - {at: 3, cut_out: {gap: 3 s * $speed, speed: 0}}
expect:
  min_gap: 2
  max_decel: 7
  final_speed: {max: 0.1}
