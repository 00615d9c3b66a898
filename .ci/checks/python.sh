#!/usr/bin/env bash
# Checks Headway against the real TensorBoard, Gymnasium, Stable-Baselines3 and OSQP.
set -euo pipefail
source .ci/lib.sh

env=$(conda_env python python=3.12 stable-baselines3 "pytorch=*=cpu*" tensorboard osqp)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PATH=$work:$env/bin:$PATH PYTHONPATH=examples/gymnasium OMP_NUM_THREADS=1
go build -o "$work/headway" ./cmd/headway

go test -count=1 -tags peers -run OSQP -v ./agent/classical
headway eval --episodes 5 --controller "exec:python examples/exec/controller.py" --json | grep '"collisions": 0'

headway train --out "$work/run" --steps 1500 >/dev/null
python - "$work/run" <<'EOF'
import csv
import sys

import gymnasium as gym
import numpy as np
from gymnasium.utils.env_checker import check_env
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import train_sb3

events = EventAccumulator(sys.argv[1]).Reload()
tags = {tag.split("/")[1]: tag for tag in events.Tags()["scalars"]}
with open(sys.argv[1] + "/curve.csv") as f:
    rows = list(csv.DictReader(f))
assert len(rows) == 4 and tags.keys() == rows[0].keys(), tags
for name, tag in tags.items():
    want = [(int(row["updates"]), float(row[name])) for row in rows if row[name]]
    got = [(event.step, event.value) for event in events.Scalars(tag)]
    np.testing.assert_allclose(got, want, rtol=1e-6, err_msg=tag)
print(f"TensorBoard reads {len(tags)} curves, equal to curve.csv")

for preset in "default", "paper":
    with gym.make("Headway-v0", flags=["--preset", preset]) as env:
        check_env(env.unwrapped)

_, shielded = train_sb3.train(20_000)
assert shielded.episodes >= 20 and shielded.collisions == 0
_, bare = train_sb3.train(10_000, flags=["--shield", "off"])
assert bare.collisions > 0, "then the count above shows nothing"
EOF
