name: Slows for a car that is moving in
description: It indicates nothing, but its drift shows for about 2 s before it is the lead.
any_car: true
matrix:
  car:
    - {speed: 60 km/h, slower_by: 20 km/h, gap: 35 m}
    - {speed: 110 km/h, slower_by: 25 km/h, gap: 55 m}
duration: 25
ego: {speed: $speed, set_speed: $speed}
cars:
  - {name: van, gap: $gap, lateral: -3.5, speed: $speed - $slower_by, length: 6, width: 2}
events:
  - {at: 1, car: van, move_to: {lateral: 0, speed: 0.8, accel: 1.5}}
expect:
  min_gap: 2
  iso_limits: true
  no_emergency: true
  final_speed: {max: $speed - $slower_by + 2 km/h}
