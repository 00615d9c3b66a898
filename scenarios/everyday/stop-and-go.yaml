name: Stop-and-go traffic
any_car: true
matrix:
  top: [15 km/h, 40 km/h]
duration: 100
ego: {speed: 0, set_speed: 80 km/h}
lead: {gap: 4, speed: 0}
events:
  - {at: 2, accel: 1.2, until_speed: $top}
  - {at: 15, accel: -1.5}
  - {at: 35, accel: 1.5, until_speed: $top / 2}
  - {at: 43, accel: -1}
  - {at: 60, accel: 1, until_speed: $top}
  - {at: 75, accel: -2}
expect:
  min_gap: 2.5
  min_ttc: 1.5
  max_decel: 2.5
  max_move_off: 2
  no_emergency: true
  final_gap: {min: 3, max: 5}
