traffic: paper
vehicle:
  step: 0.1
  lag: 0.55
  min_accel: -4.5
  max_accel: 3
flaws:
  dead_time: 0
  lag_spread: 0
  grade: 0
  grip: 0
  power: 0
  sensor_delay: 0
  gap_noise: 0
  speed_noise: 0
  dropout: 0
  estimate_lead_accel: false
actual_flaws:
  dead_time: 0
  lag_spread: 0
  grade: 0
  grip: 0
  power: 0
  sensor_delay: 0
  gap_noise: 0
  speed_noise: 0
  dropout: 0
  estimate_lead_accel: false
shielded: true
shield:
  lead_model: worst-case
  min_gap: 2
  last_gap: 0.5
  lead_braking: 4.5
  ordinary_braking: 3.5
  sensor_range: 0
  braking:
    slow: 5
    fast: 3.5
  accel:
    slow: 3
    fast: 3
  jerk:
    slow: 5
    fast: 2.5
  recovery_time: 4
  cruise_gain: 0.5
  cruise_braking: 0.8
spacing:
  standstill: 3.2
  fade_speed: 3.333
recordings:
  files: []
  columns: ''
  share: 0.5
guard: polytope
caffnet:
  barriers:
    time_gap: 0.3
    braking: 3.5
    min_rate: 0.1
    max_rate: 1
  usual_rate: 0.2
  rate_scale: 4
  rate_cost: 0.002
  pull: 0.002
  null_space: true
reward:
  kind: smooth
  gap: 1
  far: 10
  settle: 0
  anticipation: 3
  close: 30
  margin: 0.17
  accel: 1.2
  surge: 0
  jerk: 0.6
  looming: 0
  approach: 0
  crash: 10
training:
  hidden: [12, 12]
  steps: 20000
  batch: 64
  envs: 16
  warmup: 10000
  replay: 2000000
  discount: 0.99
  n_step: 5
  policy_delay: 2
  polyak: 0.003
  averaging: 0.002
  actor_rate: 0.0003
  critic_rate: 0.002
  decay: 0.8
  huber: 0.01
  value_knee: 0.03
  raw_penalty: 3e-05
  exploration_noise: 1
  explore_every: 5
  wander: 0.5
  target_noise: 0.3
  target_noise_clip: 0.6
  bfloat16: true
  seed: 1
  threads: 1
episode_time: 80
validation_episodes: 256
