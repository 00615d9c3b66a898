# The ConstraintNet study on its own benchmark: four guards, six seeds each, and one
# more row as its authors trained. That row takes most of the time.
#
#   headway sweep examples/sweeps/paper.yaml
name: Guards on the ConstraintNet benchmark
preset: paper
seeds: 6

matrix:
  guard: [polytope, caffnet, clip, none]

variants:
  - name: authors
    settings:
      guard: polytope
      shield: {lead_model: constant}  # their rule: the lead holds its acceleration
      features: v1
      reward: {kind: paper}
      refine: {enabled: false}
      episode_time: 300
      training:
        hidden: [256, 256]
        batch: 256
        steps: 400000                 # their best policy was from step 395,000
        envs: 1
        warmup: 10000
        n_step: 1
        discount: 0.99
        policy_delay: 2
        polyak: 0.005
        actor_rate: 3e-4
        critic_rate: 3e-4
        # Plain TD3, without Headway's additions.
        decay: 0
        huber: 0
        raw_penalty: 0
        value_knee: 0
        exploration_noise: 0.375      # TD3's usual: a tenth of half the car's range
