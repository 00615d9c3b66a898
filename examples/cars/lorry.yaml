# A laden lorry with air brakes, on motorway grades, for --config.
vehicle: {lag: 0.9, brake_lag: 0.5, min_accel: -5, max_accel: 1}
flaws:
  dead_time: 0.35
  dead_time_spread: 0.05
  lag_spread: 0.15
  grade: 0.03
  disturbance: 0.1
  power: 11
  ego_speed_noise: 0.05
  accel_noise: 0.1
  sensor_delay: 0.1
  gap_noise: 0.4
  speed_noise: 0.2
  lateral_noise: 0.1
  ghost_time: 0.3
  estimate_lead_accel: true
body: {mass: 32000, drag_area: 5.5, rolling_resistance: 0.006, efficiency: 0.4, recuperation: 0}
