name: Stopped car is seen late
description: A van pulls out, and there is the tail of a queue. Comfortable braking is not enough.
any_car: true
matrix:
  speed: [50 km/h, 90 km/h, 130 km/h]
  needs: [5 m/s2, 7 m/s2]
duration: 30
ego: {speed: $speed, set_speed: $speed}
lead: {gap: 4 + 1.5 * $speed, speed: $speed}
events:
  - at: 3 # room to stop at that deceleration, after 0.6 s, with 2 m to spare
    cut_out: {gap: 2 + 0.6 * $speed + $speed ^ 2 / (2 * $needs), speed: 0}
expect:
  min_gap: 2
  max_decel: $needs + 0.5
  final_speed: {max: 0.1}
