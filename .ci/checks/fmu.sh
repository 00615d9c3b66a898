#!/usr/bin/env bash
# Has FMPy validate the exported FMUs, build one from its sources, and simulate them
# against the Go code.
set -euo pipefail
source .ci/lib.sh

apt_install gcc libc6-dev
python=$(conda_env fmpy python=3.12 fmpy)/bin/python
workdir
go build -o "$work/headway" ./cmd/headway

"$work/headway" export --format fmu --out "$work/acc.fmu" --vectors "$work/acc.csv"
"$python" .ci/checks/export_fmu.py "$work/acc.fmu" "$work/acc.csv"

CC=none "$work/headway" export --shield-only --preset realistic --format fmu --out "$work/shield.fmu" --vectors "$work/shield.csv"
"$python" .ci/checks/export_fmu.py "$work/shield.fmu" "$work/shield.csv"
