name: Hardly brakes for a faster car that moves in
description: Most cut-ins on a motorway are like these, about 1 s ahead, and drivers do not brake for them.
any_car: true
matrix:
  car:
    - {gap: 20 m, faster_by: 3 m/s}
    - {gap: 28 m, faster_by: 1.5 m/s}
duration: 20
ego: {speed: 100 km/h, set_speed: 100 km/h}
cars:
  - {name: overtaker, gap: $gap - 3 s * $faster_by, lateral: 3.5, speed: 100 km/h + $faster_by}
events:
  - {at: 1, car: overtaker, move_to: {lateral: 0, speed: 0.85}}
expect:
  max_decel: 0.5
  no_emergency: true
  final_speed: {min: 95 km/h}
