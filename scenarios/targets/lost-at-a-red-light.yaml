name: Stays at rest when the sensor loses a stopped lead
any_car: true
duration: 20
ego: {speed: 0, set_speed: 50 km/h}
lead: {gap: 4, speed: 0}
events:
  - {at: 5, lose: 1}
  - {at: 12, accel: 1.5, until_speed: 40 km/h}
expect:
  max_move_off: 2
  during:
    - {to: 12, max_speed: 0}
