name: Cut-in at the least time to collision
description: A cut-in must be avoided if the time to collision exceeds closing speed / 12 + 0.35 s.
matrix:
  speed: [60 km/h, 100 km/h]
  closing: [10 km/h, 20 km/h, 30 km/h, 40 km/h, 50 km/h]
duration: 40
ego: {speed: $speed, set_speed: $speed}
events:
  - at: 2
    cut_in: {gap: $closing * ($closing / 12 + 0.35), speed: $speed - $closing}
expect:
  final_gap: {min: 2 + 1 s * ($speed - $closing)}
  final_speed: {min: $speed - $closing - 0.5}
