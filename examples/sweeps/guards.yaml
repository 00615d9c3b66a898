# The four guards on the ConstraintNet benchmark, and CAffNet without its null-space
# term, at the preset's own settings. That is 25 runs.
#
#   headway sweep examples/sweeps/guards.yaml
name: Four guards, five seeds
preset: paper
seeds: 5

matrix:
  guard: [polytope, caffnet, clip, none]

variants:
  - name: caffnet-w0
    settings: {guard: caffnet, caffnet.null_space: false}
