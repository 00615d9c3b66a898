name: Queues on a hill without rolling
description: The car stops, stays where it is, and moves off again, on grades of up to 6%.
any_car: true
settings:
  flaws: {grade: 0.06}
duration: 70
ego: {speed: 40 km/h}
lead: {gap: 21, speed: 40 km/h}
events:
  - {at: 10, accel: -1.5}
  - {at: 55, accel: 1.5, until_speed: 30 km/h}
expect:
  no_emergency: true
  max_move_off: 2.5
  during:
    - {from: 38, to: 55, min_gap: 3, max_gap: 5, max_speed: 0}
