#!/usr/bin/env bash
# The tests must notice every slip in the proof, and the usual ones in TD3.
set -euo pipefail

go run ./internal/mutate -all safety/internal/proof/proof.go safety/internal/proof/testdata/mutants.txt
go run ./internal/mutate -run StageByStage td3/update.go td3/testdata/mutants.txt
