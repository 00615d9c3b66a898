name: Holds steady when the sensor loses its lead for 1 s
any_car: true
matrix:
  speed: [30 km/h, 100 km/h]
duration: 16
ego: {speed: $speed}
lead: {gap: 4 + 1.5 * $speed, speed: $speed}
events:
  - {at: 8, lose: 1}
expect:
  no_emergency: true
  during:
    - {from: 8, max_accel: 0.3, max_decel: 0.5}
