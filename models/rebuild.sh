#!/usr/bin/env bash
# Rebuilds datasets/ and models/ from seeded random games.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --release
tournoi=${CARGO_TARGET_DIR:-target}/release/tournoi

for config in datasets/*.toml; do
    name=$(basename "$config" .toml)
    "$tournoi" generate "$config" --out "datasets/$name.csv"
    # Stored runs name these models by checksum, and today's solver would not give the SVM's again.
    # Add `svm` here only when the features change.
    for kind in tree naive-bayes knn; do
        "$tournoi" train "datasets/$name.csv" --model "$kind" --holdout 0 --out "models/$name-$kind.json"
    done
done

lessons=$(mktemp)
"$tournoi" generate teacher --teacher perfect --out "$lessons"
"$tournoi" train "$lessons" --model tree --holdout 0 --out models/three-pebbles-3-pupil.json
rm "$lessons"

# Cargo does not notice new files in an embedded folder.
touch src/util/bundle.rs
