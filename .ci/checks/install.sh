#!/usr/bin/env bash
# Installs from a clone as the README says, trains outside it with the default
# settings, and builds for the other systems.
set -euo pipefail
source .ci/lib.sh
apt_install git jq binutils

workdir
git clone -q "file://$PWD" "$work/clone"
(cd "$work/clone" && CGO_ENABLED=0 GOBIN=$work/bin go install ./cmd/...)
rm -rf "$work/clone"

# Only headway-fmu may need a C library.
readelf -l "$work/bin/headway" >"$work/segments"
exits 1 grep interpreter "$work/segments"

(
	cd "$work"
	bin/headway train --json 2>train.log | jq -e '.training_collisions == 0 and .eval.collisions == 0'
	bin/headway eval --controller runs/1 --json | jq -e --slurpfile run runs/1/summary.json '.tracking == $run[0].eval.tracking'
	bin/headway test | tail -n 1
)

for target in darwin/arm64 windows/amd64 linux/arm64; do
	CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} go build -trimpath ./cmd/...
done
