name: Lead leaves the lane
description: With the road clear, the car returns to its set speed without overshoot.
any_car: true
matrix:
  speed: [20 km/h, 60 km/h, 100 km/h]
duration: 50
ego: {speed: $speed, set_speed: 120 km/h}
lead: {gap: 4 + 1.5 * $speed, speed: $speed}
events:
  - {at: 5, cut_out: {}}
expect:
  max_speed: 121 km/h
  iso_limits: true
  no_emergency: true
  final_speed: {min: 119 km/h}
