# Policies that strike other balances of comfort and tracking, to set beside each
# classical controller at its own tracking error.
#
#   headway sweep examples/sweeps/tradeoff.yaml --out runs/tradeoff
name: Comfort against tracking
seeds: [21]

variants:
  - {name: paper-tight, preset: paper, settings: {reward: {accel: 0.35, jerk: 0.18, close: 10, margin: 0.05}}}
  - {name: paper-even, preset: paper, settings: {reward: {accel: 1.3, jerk: 0.65, close: 5, margin: 0.1}}}
  - {name: paper-soft, preset: paper, settings: {reward: {accel: 3, jerk: 1.5, close: 30, margin: 0.1}}}
  - {name: everyday-soft, settings: {reward: {accel: 1.8, jerk: 1, far: 3, settle: 1, close: 9, looming: 40, approach: 0}, training: {discount: 0.98}}}
