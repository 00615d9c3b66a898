#!/usr/bin/env bash
# sweep.sh HEADWAY [STEPS] [ROUNDS] times four single-threaded runs in a row, and then
# the same four as a sweep, in alternation.
set -euo pipefail
headway=$1 steps=${2:-10000} rounds=${3:-3}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
echo "{seeds: 4, settings: {training.steps: $steps}}" >"$work/sweep.yaml"

for round in $(seq "$rounds"); do
	start=$EPOCHREALTIME
	for seed in 1 2 3 4; do
		"$headway" train --steps "$steps" --seed $seed --threads 1 --out "$work/$round-$seed" &>/dev/null
	done
	middle=$EPOCHREALTIME
	"$headway" sweep "$work/sweep.yaml" --out "$work/$round" &>/dev/null
	awk -v a="$start" -v b="$middle" -v c="$EPOCHREALTIME" \
		'BEGIN { printf "in a row %.2f s, sweep %.2f s, ratio %.2f\n", b - a, c - b, (b - a) / (c - b) }'
done
