#!/usr/bin/env bash
# Plays a config as a Slurm job array, then joins the shards into OUT/joined.
#
#   bash slurm.sh CONFIG OUT SHARDS [sbatch options for each shard...]
#
# The config needs a seed, and OUT must be on a file system that all nodes share. TOURNOI names
# the program if it is not `tournoi`. Submitting again resumes whatever is unfinished.
set -euo pipefail

if (($# < 3)); then
    echo "usage: bash slurm.sh CONFIG OUT SHARDS [sbatch options...]" >&2
    exit 2
fi
export TOURNOI=${TOURNOI:-tournoi} TOURNOI_CONFIG=$1 TOURNOI_OUT=$2 TOURNOI_SHARDS=$3
shift 3

"$TOURNOI" check "$TOURNOI_CONFIG" --shards "$TOURNOI_SHARDS"

# The join is one small job: it takes the site's options, but none that size or number the shards.
join_options=()
skip=false
for option in "$@"; do
    case $option in
    --array* | -a* | --gres* | --gpus* | -G* | --*-per-gpu* | --cpus-per-task* | -c* | --ntasks* | -n* | --nodes* | -N* | --exclusive*) skip=true ;;
    -*) skip=false ;;
    esac
    $skip || join_options+=("$option")
done

mkdir -p "$TOURNOI_OUT"

array=$(sbatch --parsable --job-name=tournoi --export=ALL --array="1-$TOURNOI_SHARDS" \
    --output="$TOURNOI_OUT/log-%a.txt" "$@" <<'JOB'
#!/bin/sh
exec "$TOURNOI" run "$TOURNOI_CONFIG" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$SLURM_ARRAY_TASK_ID/$TOURNOI_SHARDS" --out "$TOURNOI_OUT/shard-$SLURM_ARRAY_TASK_ID"
JOB
)

# `afterany`, so that a failed shard is named in the log instead of leaving this job pending.
join=$(sbatch --parsable --job-name=tournoi-join --export=ALL ${join_options[@]+"${join_options[@]}"} \
    --dependency="afterany:${array%%;*}" \
    --output="$TOURNOI_OUT/log-join.txt" <<'JOB'
#!/bin/sh
exec "$TOURNOI" report "$TOURNOI_OUT"/shard-* --out "$TOURNOI_OUT/joined"
JOB
)

echo "Submitted array $array and join $join. The standings will be in $TOURNOI_OUT/log-join.txt."
