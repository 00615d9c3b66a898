name: Stops 3 to 5 m behind, and stays at rest
any_car: true
matrix:
  speed: [30 km/h, 80 km/h]
  braking: [1 m/s2, 3 m/s2]
  time_gap: [1 s, 2.5 s]
duration: 80
ego: {speed: $speed, time_gap: $time_gap}
lead: {gap: 4 + $time_gap * $speed, speed: $speed}
events:
  - {at: 2, accel: -$braking}
expect:
  iso_limits: true
  no_emergency: true
  final_gap: {min: 3, max: 5}
  during:
    - {from: 2 + $speed / $braking + 20, max_speed: 0} # 20 s after the lead has stopped
