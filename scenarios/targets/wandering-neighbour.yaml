name: Passes a car that wanders in the next lane
description: It swings by 0.3 m about the centre of its lane, and is nearest just before the ego draws level.
any_car: true
matrix:
  slower_by: [10 km/h, 60 km/h]
  sideways: [0.15 m/s, 0.3 m/s]
duration: 13
ego: {speed: 110 km/h, set_speed: 110 km/h}
cars:
  - {name: neighbour, gap: 9 s * $slower_by, lateral: 3.2, speed: 110 km/h - $slower_by}
events:
  - {at: 8 - 1.2 / $sideways, car: neighbour, move_to: {lateral: 3.8, speed: $sideways}}
  - {at: 8 - 0.6 / $sideways, car: neighbour, move_to: {lateral: 3.2, speed: $sideways}}
  - {at: 8, car: neighbour, move_to: {lateral: 3.8, speed: $sideways}}
expect:
  max_decel: 0.3
  final_speed: {min: 109 km/h, max: 111 km/h}
