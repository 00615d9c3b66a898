name: Neither rolls back nor edges on when too close at rest
description: The gap is short of the gap to keep, and only reversing would mend it. The car waits, then follows.
matrix:
  gap: [1 m, 2.5 m]
duration: 35
ego: {speed: 0}
lead: {gap: $gap, speed: 0}
events:
  - {at: 15, accel: 1.5, until_speed: 30 km/h}
expect:
  min_gap: $gap
  max_move_off: 3
  during:
    - {to: 15, max_gap: $gap, max_speed: 0}
