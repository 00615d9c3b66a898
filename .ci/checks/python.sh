#!/usr/bin/env bash
# Checks the Python package, as pip installs it, and Headway against the real
# Gymnasium, Stable-Baselines3, onnxruntime, TensorBoard and OSQP.
set -euo pipefail
source .ci/lib.sh

env=$(conda_env python python=3.12 stable-baselines3 "pytorch=*=cpu*" tensorboard osqp onnxruntime onnx pip setuptools ruff mypy pytest)
workdir
export PATH=$work:$env/bin:$PATH PYTHONPATH=$work/site OMP_NUM_THREADS=1
go build -o "$work/headway" ./cmd/headway

cp -r python "$work/clone" # pip builds in the source directory
pip install -q --root-user-action=ignore --no-index --no-build-isolation --no-deps --target "$work/site" "$work/clone"
mapfile -t sources < <(find . -name '*.py' -not -path '*/build/*' -not -path '*venv/*')
ruff format --no-cache --config python/pyproject.toml --check "${sources[@]}"
ruff check --no-cache --config python/pyproject.toml "${sources[@]}"
MYPYPATH=python/src mypy --config-file python/pyproject.toml --cache-dir "$tools/mypy" python/src python/tests examples/{python,exec} benchmarks .ci/checks/*.py
pytest -q -p no:cacheprovider python/tests
(script=$PWD/examples/python/train_ppo.py && cd "$work" && python "$script" 1 >/dev/null && test -s ppo.zip)

go test -count=1 -tags peers -run OSQP -v ./agent/classical

# The two examples are one law.
apt_install gcc libc6-dev
gcc -std=c99 -Wall -Wextra -Werror -pedantic examples/exec/controller.c -lm -o "$work/controller"
headway run brake-and-cut-in --controller "exec:python examples/exec/controller.py" --trace "$work/python.csv" >/dev/null
headway run brake-and-cut-in --controller "exec:$work/controller" --trace "$work/c.csv" >/dev/null
cmp "$work/python.csv" "$work/c.csv"

headway train --out "$work/run" --steps 1500 >/dev/null
python - "$work/run" <<'EOF'
import csv
import sys

import numpy as np
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

events = EventAccumulator(sys.argv[1]).Reload()
tags = {tag.split("/")[1]: tag for tag in events.Tags()["scalars"]}
with open(sys.argv[1] + "/curve.csv") as f:
    rows = list(csv.DictReader(f))
assert len(rows) >= 4 and tags.keys() == rows[0].keys(), tags
for name, tag in tags.items():
    want = [(int(row["updates"]), float(row[name])) for row in rows if row[name]]
    got = [(event.step, event.value) for event in events.Scalars(tag)]
    np.testing.assert_allclose(got, want, rtol=1e-6, err_msg=tag)
print(f"TensorBoard reads {len(tags)} curves, equal to curve.csv")
EOF
