#!/usr/bin/env bash
# with-slurm.sh COMMAND... runs COMMAND beside a private one-node Slurm, made of
# Debian's packages, which listens on loopback only and ends with it. Run as root.
# Its partitions are "main" and "other", and an array holds MAX_ARRAY_SIZE tasks.
set -euo pipefail
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/lib.sh"
apt_install slurmctld slurmd slurm-client munge

dir=$(mktemp -d)
chmod 755 "$dir"
export SLURM_CONF=$dir/slurm.conf
daemons=()
stop() {
	local status=$?
	((status == 0)) || tail -n 15 "$dir"/*.log >&2
	timeout 10 sh -c 'scancel --me; while squeue -h | grep -q .; do sleep 0.5; done' || true
	kill "${daemons[@]}" || true
	wait
	rm -rf "$dir"
}
trap stop EXIT

cat >"$SLURM_CONF" <<EOF
ClusterName=headway
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$dir/munge.socket,cred_expire=10
SlurmUser=root
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MaxArraySize=${MAX_ARRAY_SIZE:-1001}
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=main Nodes=node Default=YES
PartitionName=other Nodes=node
EOF

# await COMMAND... retries for 20 s.
await() {
	for _ in $(seq 100); do
		"$@" && return
		sleep 0.2
	done
	echo "Slurm did not start" >&2
	return 1
}
is_idle() { [[ $(sinfo -h -p main -o %T 2>/dev/null) == idle ]]; }

/usr/sbin/mungekey --create --keyfile "$dir/munge.key"
/usr/sbin/munged --foreground --key-file "$dir/munge.key" --socket "$dir/munge.socket" \
	--pid-file "$dir/munge.pid" --seed-file "$dir/munge.seed" &>"$dir/munged.log" &
daemons+=($!)
await test -S "$dir/munge.socket"
/usr/sbin/slurmctld -D &>"$dir/slurmctld.log" &
daemons+=($!)
/usr/sbin/slurmd -D -N node &>"$dir/slurmd.log" &
daemons+=($!)
await is_idle

"$@"
