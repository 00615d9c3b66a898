#!/usr/bin/env bash
# Drives the large sets of cut-ins, and searches for a collision under both presets.
set -euo pipefail
source .ci/lib.sh
apt_install jq

go test ./scenarios -run CutIns -v -cut-ins | grep -E 'cutins_test.go|^(---|ok|FAIL)|^\s+[0-9]+: '

workdir
go build -o "$work" ./cmd/headway
for preset in default realistic; do
	"$work/headway" falsify --preset $preset --controller full-throttle --steps 2400000 --out "$work" --json |
		jq -e '.collision == false and .min_gap_m > 0.45 and .min_guaranteed_gap_m > 1.9999'
done
