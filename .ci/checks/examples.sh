#!/usr/bin/env bash
# Runs the papers' examples, and holds their results to the targets in docs/papers.md.
set -euo pipefail
source .ci/lib.sh
apt_install jq

workdir

# check NAME CONDITION [FLAG...] runs an example, whose JSON must meet the jq condition.
check() {
	go build -o "$work/$1" "./examples/$1"
	"$work/$1" --json --plot "$work/$1.png" "${@:3}" >"$work/$1.json"
	test -s "$work/$1.png"
	if ! jq -e "def method(n): .methods[] | select(.name == n); .violations == 0 and ($2)" "$work/$1.json" >/dev/null; then
		cat "$work/$1.json"
		echo "examples/$1 must have no violation, and $2" >&2
		exit 1
	fi
}

check regression '.mse <= 0.002 and .mse < method("plain").mse and method("CAffNet-TF").mse <= 0.002 and method("penalty").violations > 0'
check solver '.gap_to_solver > -1e-4 and .gap_to_solver <= 0.008 and method("CAffNet, w = 0").violations == 0'
check unicycle '.collisions == 0 and method("CAffNet").arrivals >= 0.9 * .starts and method("penalty").violations > 0
	and method("given controller, learned w").violations == 0
	and method("given controller, learned w").mean_hindered_s < method("given controller, w = 0").mean_hindered_s'
check landmarks '.synthetic and (.constraints | length == 4 and all(.constraintnet.mse < 1 and .plain.violations > 0))' --faces 2000 --epochs 25
check nullspace 'method("given proposal, learned w").loss < 1.01 * .best_loss and method("given proposal, w = 0").loss > 2 * .best_loss'
