#!/usr/bin/env bash
# Fits twenty random cars to their logs, exports each as C, and lets that drive the car.
set -euo pipefail
source .ci/lib.sh

apt_install gcc libc6-dev
workdir
go build -o "$work/headway" ./cmd/headway
PATH=$work:$PATH go test -count=1 -tags peers -run ExportDrivesThePlant -v ./cmd/internal/fit
