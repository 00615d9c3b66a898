#!/usr/bin/env bash
# Runs a sweep on a real Slurm, with a requeued task, a failing one, more tasks than
# an array holds and awkward names, and compares its policies with a local sweep's.
set -euo pipefail
source .ci/lib.sh
if [[ ${1:-} != inside ]]; then
	MAX_ARRAY_SIZE=4 exec .ci/with-slurm.sh "$0" inside
fi

workdir
go build -o "$work/headway" ./cmd/headway
cd "$work"

cat >sweep.yaml <<'EOF'
name: it's a "$(touch hit)" sweep
seeds: 2
settings: {training.steps: 500, validation_episodes: 8}
variants:
  - {name: long, settings: {training.steps: 20000}}
  - {name: "a 'b' \"c\" $HOME `touch hit`", settings: {guard: clip}}
  - {name: diverges, settings: {training: {critic_rate: 1e6, hidden: [64, 64, 64, 64, 64, 64]}}}
EOF
# shellcheck disable=SC2016
out='it'\''s "$HOME" $(touch hit) 100%j'

exits 2 ./headway sweep sweep.yaml --out "$out" --slurm --partition nowhere 2>refusal
grep -i 'invalid partition' refusal

./headway sweep sweep.yaml --out "$out" --slurm --partition other --account lab --time 5 --jobs 2 --json | tee jobs.json
mapfile -t jobs < <(grep -oP '"\K\d+(?=")' jobs.json)
((${#jobs[@]} == 3)) # two arrays and the merge
scontrol show job "${jobs[1]}" >job.txt
# shellcheck disable=SC2016
for want in Partition=other Account=lab TimeLimit=00:05:00 ArrayTaskThrottle=2 'JobName=it'\''s a "$(touch hit)" sweep'; do
	grep -qF "$want" job.txt || fail "the job lacks $want"
done

long=$out/runs/long/seed-1
# shellcheck disable=SC2016
timeout 30 sh -c 'until ls "$0"/checkpoints/*.ckpt; do sleep 0.05; done 2>/dev/null' "$long"
scontrol requeue "${jobs[0]}_0"
timeout 300 sh -c 'while squeue -h | grep -q .; do sleep 0.5; done'
[[ $(grep -c '^Training into' "$long/train.log") == 2 ]] # it started twice,
[[ $(grep -c '^update 0/' "$long/train.log") == 1 ]]     # but only once from the beginning

cat "$out/slurm/merge.log"
grep -q '"finished": 4' "$out/summary.json"
grep -q 'training diverged' "$out/summary.json"
grep -qF "a 'b' \"\"c\"\" \$HOME \`touch hit\`" "$out/results.csv"
[[ -z $(find . -name hit) ]]

exits 1 ./headway sweep sweep.yaml --out local >/dev/null
for run in local/runs/*/seed-*; do
	cmp "$run/policy.json" "$out/${run#local/}/policy.json"
done
echo "Slurm and local policies are the same bytes"
