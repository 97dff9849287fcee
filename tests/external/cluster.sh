#!/usr/bin/env bash
# Runs a command beside a one-node Slurm cluster whose state is in a scratch folder.
# Start it under `unshare -n`, because the daemons listen on every address.
set -euo pipefail

state=$(mktemp -d)
chmod 755 "$state"
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null; wait; rm -rf "$state"' EXIT

ip link set lo up
# With only 127.0.0.1, the daemons cannot resolve any address.
ip addr add 127.0.0.2/8 dev lo

host=$(hostname -s)
export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/saved
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MailProg=/bin/true
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=n1 NodeHostname=$host NodeAddr=127.0.0.1 CPUs=4
PartitionName=short Nodes=n1 State=UP
CONF
mkdir "$state/saved" "$state/spool"

await() {
  for _ in $(seq 300); do
    eval "$1" && return
    sleep 0.2
  done
  cat "$state"/*.log >&2
  return 1
}

mungekey -c -k "$state/key"
munged -F -f --socket "$state/munge.socket" --key-file "$state/key" --pid-file "$state/munge.pid" \
  --seed-file "$state/munge.seed" >"$state/munged.log" 2>&1 &
daemons+=($!)
await '[ -S "$state/munge.socket" ]'
slurmctld -D >"$state/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N n1 >"$state/slurmd.log" 2>&1 &
daemons+=($!)
await '[ "$(sinfo -h -o %T 2>/dev/null)" = idle ]'

"$@"
