# A laden articulated lorry with air brakes, for --config.
vehicle: {lag: 0.7, min_accel: -5, max_accel: 1}
flaws:
  dead_time: 0.4
  lag_spread: 0.1
  power: 9
  sensor_delay: 0.1
  gap_noise: 0.3
  speed_noise: 0.2
  estimate_lead_accel: true
shield: {sensor_range: 250}
