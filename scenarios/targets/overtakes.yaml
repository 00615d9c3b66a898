name: Passes slower traffic on both sides
description: A stopped queue and a wide lorry in the next lanes are no reason to brake.
any_car: true
matrix:
  speed: [50 km/h, 120 km/h]
duration: 12
ego: {speed: $speed, set_speed: $speed}
cars:
  - {gap: 3 s * $speed, lateral: -3.5, speed: 0}
  - {gap: 3 s * $speed + 7, lateral: -3.3, speed: 0}
  - {gap: 20, lateral: 3.5, speed: $speed - 30 km/h, length: 16.5, width: 2.55}
expect:
  max_decel: 0.3
  final_speed: {min: $speed - 1 km/h, max: $speed + 1 km/h}
