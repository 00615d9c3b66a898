traffic: default
vehicle:
  step: 0.1
  lag: 0.5
  min_accel: -9
  max_accel: 4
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
  lead_braking: 10
  ordinary_braking: 3.5
  sensor_range: 200
  braking:
    slow: 5
    fast: 3.5
  accel:
    slow: 4
    fast: 2
  jerk:
    slow: 5
    fast: 2.5
  recovery_time: 4
  cruise_gain: 0.5
  cruise_braking: 0.8
spacing:
  standstill: 4
  fade_speed: 0
recordings:
  files: []
  columns: ''
  share: 0.5
guard: clip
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
  far: 1.5
  settle: 0.9
  anticipation: 4
  close: 3
  margin: 0
  accel: 0.7
  surge: 30
  jerk: 0.8
  looming: 250
  approach: 2
  crash: 10
training:
  hidden: [4]
  steps: 200
  batch: 16
  envs: 16
  warmup: 200
  replay: 1000
  discount: 0.984
  n_step: 5
  policy_delay: 2
  polyak: 0.005
  averaging: 0.002
  actor_rate: 0.0003
  critic_rate: 0.0006
  decay: 0.5
  huber: 0.003
  value_knee: 0.003
  raw_penalty: 3e-05
  exploration_noise: 0.5
  explore_every: 5
  wander: 1
  target_noise: 0.1
  target_noise_clip: 0.25
  bfloat16: true
  seed: 1
  threads: 1
episode_time: 100
validation_episodes: 8
