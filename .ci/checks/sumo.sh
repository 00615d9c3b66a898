#!/usr/bin/env bash
# Checks sumo-acc against SUMO's own ACC model.
set -euo pipefail
source .ci/lib.sh

apt_install sumo
go test -count=1 -tags peers -run SUMO -v ./agent/classical
