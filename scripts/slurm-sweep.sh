#!/bin/bash
# Runs a sweep on Slurm as a job array, one shard to a task, and then merges the shards.
#
#   scripts/slurm-sweep.sh SPEC.json OUT.arrow SHARDS [SBATCH OPTION]...
#
# Run it from a folder that every node can see, in which `npx raycost` works. Shards and logs go to
# OUT.arrow.shards/. After a failure or a time limit, the same command computes only what is missing.
set -euo pipefail

case "${1:-}" in
  --shard)
    exec npx --no-install raycost sweep "$2" --out "$3.shards/$SLURM_ARRAY_TASK_ID-of-$4.arrow" \
      --shard "$SLURM_ARRAY_TASK_ID/$4"
    ;;
  --merge)
    files=()
    for ((index = 1; index <= $3; index++)); do files+=("$2.shards/$index-of-$3.arrow"); done
    exec npx --no-install raycost merge "${files[@]}" --out "$2"
    ;;
esac

if [[ $# -lt 3 || ! -f $1 || ! $3 =~ ^[1-9][0-9]*$ ]]; then
  echo "Usage: $0 SPEC.json OUT.arrow SHARDS [SBATCH OPTION]..." >&2
  exit 2
fi
spec=$1 out=$2 shards=$3
shift 3
mkdir -p -- "$out.shards"
logs=${out//%/%%}.shards

# Each task has a node to itself, since another job there would disturb its times.
array=$(sbatch --parsable --job-name=raycost --array="1-$shards" --exclusive --output="$logs/%a.log" "$@" \
  "$0" --shard "$spec" "$out" "$shards")

# The merge runs however the tasks end, so that its log names any shard that is missing.
merge=$(sbatch --parsable --job-name=raycost-merge --dependency="afterany:${array%%;*}" \
  --output="$logs/merge.log" "$@" "$0" --merge "$out" "$shards")

echo "Job array ${array%%;*} runs $shards shards, and job ${merge%%;*} then writes $out."
