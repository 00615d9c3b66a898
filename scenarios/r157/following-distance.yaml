name: Keeps the least following distance at $speed
description: The least time gap rises from 1.0 s at 7.2 km/h to 1.6 s at 60 km/h. The car closes up from behind.
any_car: true
matrix:
  rule:
    - {speed: 7.2 km/h, least: 1.0}
    - {speed: 10 km/h, least: 1.1}
    - {speed: 20 km/h, least: 1.2}
    - {speed: 30 km/h, least: 1.3}
    - {speed: 40 km/h, least: 1.4}
    - {speed: 50 km/h, least: 1.5}
    - {speed: 60 km/h, least: 1.6}
duration: 60
ego: {speed: $speed + 5 km/h, set_speed: 70 km/h}
lead: {gap: 10 + 2 * $speed, speed: $speed}
expect:
  min_gap: 2
  min_time_gap: $least
  no_emergency: true
  final_speed: {min: $speed - 0.3}
