#!/usr/bin/env bash
# Builds the C export with gcc and runs the ONNX export in onnxruntime, and compares
# both with the Go code over every built-in scenario. Builds the Go policy for wasm.
set -euo pipefail
source .ci/lib.sh

apt_install gcc libc6-dev
python=$(conda_env onnx python=3.12 onnxruntime onnx numpy)/bin/python
workdir
go build -o "$work/headway" ./cmd/headway
GOOS=js GOARCH=wasm go build ./agent/policy

# The barriers' layer shows most in a policy that has hardly learned.
"$work/headway" train --guard caffnet --steps 500 --out "$work/caffnet" >/dev/null 2>&1

for run in default:default paper:default realistic:default "default:$work/caffnet"; do
	preset=${run%%:*} policy=${run#*:}
	echo "preset $preset, policy ${policy##*/}"
	"$work/headway" export "$policy" --preset "$preset" --format c --out "$work/c" --vectors "$work/c.csv"
	gcc -std=c99 -Wall -Wextra -Werror -pedantic -O2 "$work"/c/*.c -lm -o "$work/test"
	"$work/test" "$work/c.csv"

	"$work/headway" export "$policy" --preset "$preset" --format onnx --out "$work/policy.onnx" --vectors "$work/onnx.csv"
	"$python" .ci/checks/export_onnx.py "$work/policy.onnx" "$work/onnx.csv"
done
