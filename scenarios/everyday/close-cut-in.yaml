name: Drops back after a close cut-in at the same speed
any_car: true
matrix:
  speed: [50 km/h, 110 km/h]
  gap: [3 m, 10 m]
duration: 50
ego: {speed: $speed, set_speed: $speed}
events:
  - {at: 2, cut_in: {gap: $gap, speed: $speed}}
expect:
  min_gap: $gap - 0.1
  iso_limits: true
  no_emergency: true
  during:
    - {from: 22, min_time_gap: 1}
