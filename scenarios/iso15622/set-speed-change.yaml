name: Driver changes the set speed
any_car: true
matrix:
  change:
    - {from: 50 km/h, to: 100 km/h}
    - {from: 130 km/h, to: 80 km/h}
    - {from: 60 km/h, to: 30 km/h}
duration: 45
ego: {speed: $from, set_speed: $from}
events:
  - {at: 2, set_speed: $to}
expect:
  iso_limits: true
  no_emergency: true
  final_speed: {min: $to - 1 km/h, max: $to + 1 km/h}
