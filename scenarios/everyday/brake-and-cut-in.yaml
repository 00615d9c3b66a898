name: Lead brakes hard, then another car cuts in
description: A little of everything, and a good file to start from.
any_car: true
duration: 50
ego: {speed: 90 km/h, set_speed: 110 km/h, time_gap: 1.5}
lead: {gap: 41.5, speed: 90 km/h}
events:
  - {at: 5, accel: -6, until_speed: 40 km/h}
  - {at: 18, cut_in: {gap: 10, speed: 45 km/h}}
  - {at: 24, time_gap: 2}
  - {at: 30, cut_out: {gap: 80, speed: 0}}
expect:
  min_gap: 2
  max_decel: 6
  final_gap: {min: 3, max: 8}
