# 100,000 cases of 40 s, for timing.
name: Lead brakes
matrix:
  speed: {from: 31 km/h, to: 130 km/h, step: 1 km/h}
  braking: {from: 0.1, to: 10, step: 0.1}
  time_gap: {from: 1, to: 1.9, step: 0.1}
duration: 40
ego: {speed: $speed, time_gap: $time_gap}
lead: {gap: 4 + $time_gap * $speed, speed: $speed}
events:
  - {at: 5, accel: -$braking}
expect: {min_gap: 2, max_decel: 9}
