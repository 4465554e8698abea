#!/bin/bash
# Runs a sweep on Slurm as a job array, one shard to a task, and then merges the shards.
#
#   scripts/slurm-sweep.sh SPEC.json OUT.arrow SHARDS [SBATCH OPTION]...
#
# Run it from a folder that every node can see, in which raycost is installed. Shards and logs go to
# OUT.arrow.shards/. After a failure or a time limit, the same command computes only what is missing.
set -euo pipefail

# Slurm runs a copy of this script for each job.
if [[ ${1:-} == --shard || ${1:-} == --merge ]]; then
  job=$1 cli=$2 spec=$3 out=$4 shards=$5
  if [[ $job == --shard ]]; then
    index=$SLURM_ARRAY_TASK_ID
    exec node "$cli" sweep "$spec" --shard "$index/$shards" --out "$out.shards/$index-of-$shards.arrow"
  fi
  files=()
  for ((index = 1; index <= shards; index++)); do files+=("$out.shards/$index-of-$shards.arrow"); done
  exec node "$cli" merge "${files[@]}" --out "$out"
fi

if [[ $# -lt 3 || ! -f $1 || ! $3 =~ ^[1-9][0-9]*$ ]]; then
  echo "Usage: $0 SPEC.json OUT.arrow SHARDS [SBATCH OPTION]..." >&2
  exit 2
fi
spec=$1 out=$2 shards=$3
shift 3
# Jobs start node themselves: a sweep under npx can outlive scancel.
cli=$(node -p 'path.resolve(require.resolve("raycost/package.json"), "../dist/cli.js")')
mkdir -p -- "$out.shards"
logs=${out//%/%%}.shards

# Each task has a node to itself, since another job there would disturb its times.
array=$(sbatch --parsable --job-name=raycost --array="1-$shards" --exclusive --output="$logs/%a.log" "$@" \
  "$0" --shard "$cli" "$spec" "$out" "$shards")

# The merge runs however the tasks end, so that its log names any shard that is missing.
merge=$(sbatch --parsable --job-name=raycost-merge --dependency="afterany:${array%%;*}" \
  --output="$logs/merge.log" "$@" "$0" --merge "$cli" "$spec" "$out" "$shards")

echo "Job array ${array%%;*} runs $shards shards, and job ${merge%%;*} then writes $out."
