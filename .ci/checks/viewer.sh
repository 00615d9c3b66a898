#!/usr/bin/env bash
# Opens the real window under Xvfb and software GL, works it with real keys and the
# mouse, and checks what they do. Builds the viewer for the other systems too.
set -euo pipefail
source .ci/lib.sh

apt_install gcc pkg-config libgl1-mesa-dev libgl1-mesa-dri libx11-dev libxcursor-dev libxrandr-dev \
	libxinerama-dev libxi-dev libxxf86vm-dev xvfb xdotool x11-apps x11-utils netpbm

work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$work"' EXIT

CGO_ENABLED=1 go build -tags viewer -o "$work/" ./cmd/headway ./cmd/headway-view
go build -o "$work/windowless" ./cmd/headway-view
CGO_ENABLED=0 GOOS=windows go build -o "$work/" ./cmd/headway-view
grep -qa hajimehoshi/ebiten "$work/headway-view.exe" || fail "the Windows build has no window"
cd "$work"

# refuses TEXT COMMAND...: the command exits with 2, and says the text.
refuses() {
	local text=$1 status=0
	shift
	"$@" 2>refusal || status=$?
	[[ $status == 2 ]] && grep -qF -e "$text" refusal || fail "$* exited with $status: $(cat refusal)"
}
refuses "go install -tags viewer" ./windowless
refuses --video env -u DISPLAY ./headway-view
[[ $(wc -l <refusal) == 1 ]] || fail "no display takes more than one line to say"

# eventually WHAT COMMAND...: the command succeeds within 20 s.
eventually() {
	local what=$1 end=$((SECONDS + 20))
	shift
	until "$@"; do
		((SECONDS < end)) || fail "$what; the title is: $(xdotool getwindowname "${window:-0}" 2>&1)"
		sleep 0.1
	done
}

# With no auto-repeat (-r), a key that a busy machine releases late still counts once.
Xvfb -r -displayfd 3 -screen 0 1920x1080x24 -nolisten tcp -noreset 3>display 2>/dev/null &
eventually "Xvfb did not start" test -s display
DISPLAY=:$(<display)
export DISPLAY LIBGL_ALWAYS_SOFTWARE=1

found() { window=$(xdotool search --onlyvisible --name ' - Headway$' 2>/dev/null); }
open() {
	./headway-view "$@" >stats &
	viewer=$!
	eventually "no window opened" found
	xdotool windowfocus --sync "$window"
}
# Ebiten reads most keys once a frame, so each is held for a few.
press() { for key; do xdotool keydown "$key" sleep 0.12 keyup "$key" sleep 0.12; done; }
titled() { [[ $(xdotool getwindowname "$window") =~ $1 ]]; }
expect() { eventually "expected a title like '$1'" titled "$1"; }
quit() { press q && wait "$viewer"; }

# looks_like ARG...: the window has the very pixels of a screenshot with these arguments.
looks_like() {
	./windowless --screenshot expected.png "$@"
	eventually "the window differs from: headway-view $*" same_pixels
}
same_pixels() { cmp -s <(pngtopnm expected.png) <(xwd -silent -nobdrs -id "$window" | xwdtopnm 2>/dev/null | pnmdepth 255); }
other_pixels() { ! same_pixels; }

cat >first.yaml <<-EOF
	name: <script>
	duration: 20
	ego: {speed: 25}
	lead: {gap: 42, speed: 25}
	events: [{at: 5, accel: -6}]
EOF
sed 's/<script>/second/' first.yaml >second.yaml

open first.yaml second.yaml --at 2
expect '^<script> \(paused at 2.0 s\)'
looks_like first.yaml second.yaml --at 2
press e Right Right Left
expect 'paused at 5.1 s'
looks_like first.yaml second.yaml --at 5.1
press h
eventually "the help did not show" other_pixels
press Escape
eventually "the help did not close" same_pixels
xdotool mousemove --window "$window" 300 667 mousedown 1 sleep 0.3 mousemove --window "$window" 698 400 sleep 0.3 mouseup 1
expect 'paused at 10.0 s'
press n
expect '^second \(paused at 0.0 s\)'
press space
expect '^second - '
press p space Home
expect '^<script> \(paused at 0.0 s\)'
xdotool windowsize --sync "$window" 900 700
looks_like first.yaml second.yaml --at 0 --size 900x700

# Floor the throttle, and slam on the lead's brakes: only the shield saves the car.
press d f plus plus plus
expect '^Try to crash it'
xdotool keydown Down sleep 2 keyup Down
press s
eventually "the drive was not saved" test -s drive-1.csv
quit
grep -q 'accel: -10' drive-1.yaml || fail "the key did not brake the lead: $(cat drive-1.yaml)"
awk -F, 'NR > 1 { near += $5 < 2; floored += $8 == 4 } END { exit near || !floored }' drive-1.csv || fail "the floored car came too close"
./headway test drive-1.yaml --controller full-throttle >/dev/null
exits 1 ./headway test drive-1.yaml --controller full-throttle --shield off >/dev/null

# Timings vary too much between machines to pass or fail on; docs/figures.md has them.
sed 's/duration: 20/duration: 3600/; s/accel: -6/swing: {amplitude: 5, period: 30}/' first.yaml >hour.yaml
for name in first hour; do
	./headway run $name.yaml --trace $name.csv >/dev/null
	open $name.csv --stats
	sleep 3
	quit
	echo "$name.csv: $(<stats)"
done

# On a screen of twice the density, the picture has twice the pixels.
xprop -root -format RESOURCE_MANAGER 8s -set RESOURCE_MANAGER 'Xft.dpi: 192'
open first.yaml --at 6 --size 640x360
looks_like first.yaml --at 6 --size 1280x720
quit
echo "viewer: ok"
