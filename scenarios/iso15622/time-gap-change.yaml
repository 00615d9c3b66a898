name: Driver changes the time gap
any_car: true
matrix:
  speed: [50 km/h, 110 km/h]
  change:
    - {from: 1 s, to: 2.2 s}
    - {from: 2.2 s, to: 1 s}
duration: 60
ego: {speed: $speed, time_gap: $from}
lead: {gap: 4 + $from * $speed, speed: $speed}
events:
  - {at: 5, time_gap: $to}
expect:
  min_time_gap: 0.8
  iso_limits: true
  no_emergency: true
  during:
    - {from: 50, max_gap_error: 5%}
