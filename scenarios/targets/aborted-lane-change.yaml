name: Drives on after a neighbour thinks better of moving in
description: The other car comes up to the line, and goes back. To ease off is right, and to stay behind it is not.
any_car: true
matrix:
  gap: [30 m, 50 m]
duration: 25
ego: {speed: 100 km/h, set_speed: 100 km/h}
cars:
  - {name: neighbour, gap: $gap, lateral: 3.5, speed: 90 km/h}
events:
  - {at: 1, car: neighbour, move_to: {lateral: 2.6, speed: 0.6}}
  - {at: 2.5, car: neighbour, move_to: {lateral: 3.5, speed: 0.6}}
expect:
  iso_limits: true
  no_emergency: true
  final_speed: {min: 98 km/h}
