name: Catches up with a slower lead
description: A slower car comes into range, and the ego slows to its speed within the comfort limits.
matrix:
  speed: [80 km/h, 130 km/h]
  slower_by: [10 km/h, 30 km/h, 50 km/h]
duration: 100
ego: {speed: $speed, set_speed: $speed}
lead: {gap: 210, speed: $speed - $slower_by}
expect:
  min_time_gap: 0.8
  iso_limits: true
  no_emergency: true
  final_speed: {min: $speed - $slower_by - 0.3, max: $speed - $slower_by + 0.3}
