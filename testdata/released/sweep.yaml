name: Two guards
seeds: 2
settings:
  validation_episodes: 8
  training: {hidden: [4], steps: 200, batch: 16, warmup: 200, replay: 1000}
matrix:
  guard: [polytope, clip]
