name: Stops and moves off on a grade of $grade
any_car: true
matrix:
  grade: [-10%, 10%]
settings:
  flaws: {grade: 0.1}
duration: 45
ego: {speed: 30 km/h}
lead: {gap: 4 + 1.5 * 30 km/h, speed: 30 km/h}
events:
  - {at: 0, grade: $grade}
  - {at: 8, accel: -1.5}
  - {at: 35, accel: 1, until_speed: 30 km/h}
expect:
  min_gap: 2
  no_emergency: true
  max_move_off: 2.5
  during:
    - {from: 30, to: 35, max_speed: 0}
