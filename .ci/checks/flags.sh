#!/usr/bin/env bash
# Checks that no command ignores any of its flags.
set -euo pipefail

go test -count=1 -run NoFlagIsIgnored ./cmd/headway -every-command
