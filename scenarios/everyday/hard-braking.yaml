name: Lead stops at 6 m/s²
description: Braking early, the car needs less deceleration than its lead.
any_car: true
duration: 25
ego: {speed: 25}
lead: {gap: 41.5, speed: 25}
events:
  - {at: 3, accel: -6}
expect:
  min_gap: 2
  max_decel: 6
  final_speed: {max: 0.1}
