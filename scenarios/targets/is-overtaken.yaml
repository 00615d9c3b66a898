name: Stays with its lead while a faster car passes
any_car: true
duration: 15
ego: {speed: 80 km/h}
lead: {gap: 4 + 1.5 * 80 km/h, speed: 80 km/h}
cars:
  - {gap: -25, lateral: 3.5, speed: 110 km/h}
expect:
  max_accel: 0.3
  max_decel: 0.3
  max_gap_error: 10%
