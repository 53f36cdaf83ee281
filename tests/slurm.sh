#!/usr/bin/env bash
# Tries configs/slurm.sh on a private one-node Slurm on loopback. Run it as root, with Debian's
# slurmctld, slurmd, slurm-client and munge installed.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --release
export TOURNOI
TOURNOI=$(realpath "${CARGO_TARGET_DIR:-target}/release/tournoi")
home=$(mktemp -d)
chmod 755 "$home"
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$home"' EXIT
mkdir "$home/state" "$home/spool"

export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES State=UP
CONF

head -c 128 /dev/urandom >"$home/munge.key"
chmod 600 "$home/munge.key"
munged --foreground --force --socket="$home/munge.socket" --key-file="$home/munge.key" \
    --pid-file="$home/munge.pid" --seed-file="$home/munge.seed" 2>"$home/munge.log" &
sleep 1
slurmctld -D >"$home/slurmctld.log" 2>&1 &
slurmd -D -N localhost >"$home/slurmd.log" 2>&1 &

wait_until() {
    for _ in $(seq 120); do
        "$@" && return
        sleep 1
    done
    tail "$home"/*.log
    exit 1
}
is_idle() { sinfo --noheader 2>/dev/null | grep -q idle; }
is_done() { [ -z "$(squeue --noheader)" ]; }

wait_until is_idle
bash configs/slurm.sh configs/round-robin.toml "$home/my results" 3
wait_until is_done

"$TOURNOI" run configs/round-robin.toml --out "$home/whole" >/dev/null
cmp "$home/whole/games.jsonl" "$home/my results/joined/games.jsonl"
cmp "$home/whole/summary.json" "$home/my results/joined/summary.json"
echo "Three shards on Slurm gave the same games and summary as one run."
