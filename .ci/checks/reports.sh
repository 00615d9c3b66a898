#!/usr/bin/env bash
# Opens each kind of report in Chromium, and reads a PDF plot back with Poppler.
set -euo pipefail
source .ci/lib.sh

apt_install chromium poppler-utils

workdir
go build -o "$work/" ./cmd/headway
cd "$work"

name='<script>alert(1)</script>'
cat >hostile.yaml <<-EOF
	name: $name
	duration: 20
	ego: {speed: 25}
	lead: {gap: 42, speed: 25}
	events: [{at: 5, accel: -6}]
	expect: {max_decel: 1}
EOF
exits 1 ./headway test iso15622 hostile.yaml --report test.html >/dev/null
./headway compare default idm linear --episodes 20 --report compare.html >/dev/null
printf 'seeds: 2\nsettings: {training: {steps: 500}}\n' >study.yaml
./headway sweep study.yaml --out study >/dev/null 2>&1
cp study/report.html sweep.html
cp study/runs/*/seed-1/report.html train.html

# shows PAGE TEXT...: Chromium, with no network, prints the page with these texts in this order.
shows() {
	local page=$1 rest text
	shift
	chromium --headless --no-sandbox --disable-gpu --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
		--user-data-dir="$work/profile" --no-pdf-header-footer --print-to-pdf=page.pdf "file://$work/$page" >/dev/null 2>&1
	rest=$(pdftotext -raw page.pdf - | tr '\n' ' ')
	for text; do
		[[ $rest == *"$text"* ]] || fail "$page does not show '$text' where it should"
		rest=${rest#*"$text"}
	done
}
shows test.html Failures "$name" max_decel: "Time (s)" "By file" Passed
shows compare.html Comparison "lower is better" "episodes with a collision" Differences
shows train.html "Training run" "Training time (s)" "closest safe gap" "Time (s)" Settings
shows sweep.html Scores "Environment steps" "Training time (s)"

./headway run hostile.yaml --plot plot.pdf >/dev/null
pdftotext plot.pdf plot.txt
grep -qF "$name" plot.txt && grep -qF "(m/s²)" plot.txt || fail "the PDF's text is garbled"
echo "reports: ok"
