# shellcheck shell=bash
# What the CI scripts share: installing programs on a bare Debian machine, and failing.

tools=${HEADWAY_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/headway-ci}

# apt_install PACKAGE... installs those that are missing.
apt_install() {
	local missing=() name
	for name; do
		[[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
	done
	((${#missing[@]})) || return 0
	apt-get update -qq >&2
	DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_env NAME PACKAGE... prints the directory of an environment with those
# packages from conda-forge, which it creates on first use.
conda_env() {
	local dir=$tools/$1
	shift
	if [[ $(cat "$dir/.packages" 2>/dev/null) != "$*" ]]; then
		rm -rf "$dir"
		micromamba create -q -y -p "$dir" -c conda-forge "$@" >&2 || return
		echo "$*" >"$dir/.packages"
	fi
	echo "$dir"
}

# workdir makes the directory $work, which is removed when the script ends.
workdir() {
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
}

fail() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# exits STATUS COMMAND... requires that very status, so that bad input cannot pass for a failed test.
exits() {
	local status=0
	"${@:2}" || status=$?
	((status == $1)) || fail "${*:2} exited with $status, not $1"
}
