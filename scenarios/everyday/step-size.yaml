name: Keeps the same gap at any step size
description: A controller that counts steps, and not seconds, settles somewhere else.
any_car: true
matrix:
  step: [0.02, 0.05, 0.2]
settings:
  vehicle: {step: $step}
duration: 60
ego: {speed: 80 km/h}
lead: {gap: 50, speed: 80 km/h}
expect:
  no_emergency: true
  during:
    - {from: 45, max_gap_error: 3%, max_accel: 0.05, max_decel: 0.05}
