name: Stationary target
description: Car-to-car rear, stationary. The car stops short, without a full emergency stop.
any_car: true
matrix:
  speed: {from: 10 km/h, to: 130 km/h, step: 10 km/h}
duration: 50
ego: {speed: $speed, set_speed: $speed}
lead: {gap: 10 + 8 * $speed, speed: 0}
expect:
  min_gap: 2
  max_decel: 5
  final_speed: {max: 0.1}
