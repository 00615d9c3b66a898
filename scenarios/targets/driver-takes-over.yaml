name: Takes back control smoothly after the driver's pedal
description: The driver closes up on the lead for 3 s, and lets go.
any_car: true
duration: 40
ego: {speed: 80 km/h}
lead: {gap: 4 + 1.5 * 80 km/h, speed: 80 km/h}
events:
  - {at: 2, pedal: {accel: 0.8, for: 3}}
expect:
  iso_limits: true
  no_emergency: true
  during:
    - {from: 35, max_gap_error: 10%}
