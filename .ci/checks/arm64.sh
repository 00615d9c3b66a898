#!/usr/bin/env bash
# Checks the NEON kernels under emulation, and the plain Go ones.
set -euo pipefail
source .ci/lib.sh

apt_install qemu-user
GOARCH=arm64 go vet ./nn/internal/kernel
GOARCH=arm64 go test -exec qemu-aarch64 -v ./nn/internal/kernel | grep -E 'FAIL|_test.go|PASS: TestProductMatchesGonum/NEON'
GOARCH=arm64 go test -exec qemu-aarch64 -run 'ResumeIsExact' ./td3
GOARCH=arm64 go test -exec qemu-aarch64 -short -run EveryTile ./nn
go test -tags purego ./nn ./nn/internal/kernel ./td3
