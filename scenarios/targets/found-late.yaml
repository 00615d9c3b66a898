name: Stops for a standing car that the sensor finds late
description: A radar is slow to trust what does not move. The car is reported from the gap given.
matrix:
  car:
    - {speed: 25 m/s, gap: 120 m}
    - {speed: 20 m/s, gap: 90 m}
duration: 30
ego: {speed: $speed, set_speed: $speed}
lead: {gap: $gap + 3 s * $speed, speed: 0}
events:
  - {at: 0, lose: 3}
expect:
  min_gap: 2
  max_decel: 5
  final_speed: {max: 0.1}
