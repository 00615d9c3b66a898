#!/usr/bin/env bash
# Remakes the pictures in this directory, with the embedded policy. It needs no display.
set -euo pipefail
images=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(cd "$images/../.." && go build -o "$work/" ./cmd/headway ./cmd/headway-view)
cd "$work"

cat >demo.yaml <<EOF
duration: 11.5
ego: {speed: 20, set_speed: 30}
lead: {gap: 34, speed: 20}
events:
  - {at: 2, accel: -7, until_speed: 9}
  - {at: 8, cut_in: {gap: 4, speed: 10}}
EOF
./headway run demo.yaml --trace "learned policy.csv" >/dev/null
./headway run demo.yaml --trace "full throttle.csv" --controller full-throttle >/dev/null
./headway run demo.yaml --trace "off/full throttle.csv" --controller full-throttle --shield off >/dev/null
./headway video "learned policy.csv" "full throttle.csv" "off/full throttle.csv" --side-by-side --fps 14 \
	--title "Whatever the controller asks for, the shield has the last word" --out "$images/headway.gif"
(($(wc -c <"$images/headway.gif") < 1500000)) || { echo "headway.gif is over 1.5 MB" >&2; exit 1; }

./headway-view --at 19 --screenshot "$images/viewer.png"
./headway run brake-and-cut-in --plot "$images/episode.svg" >/dev/null
./headway plot policy --out "$images/policy.svg"
