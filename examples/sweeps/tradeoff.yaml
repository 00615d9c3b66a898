# Policies that strike other balances of comfort, tracking and energy.
#
#   headway sweep examples/sweeps/tradeoff.yaml --out runs/tradeoff
name: Comfort against tracking
seeds: [21]

variants:
  - {name: paper-tight, preset: paper, settings: {reward: {gap: 2}}}
  - {name: paper-even, preset: paper}
  - {name: paper-soft, preset: paper, settings: {reward: {gap: 0.3}}}
  - {name: everyday-frugal, settings: {reward: {energy: 0.3}}}
