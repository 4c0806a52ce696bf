#!/bin/bash
# The committed models are what their generator writes.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

"$(dirname "$1")/tools/models" "$folder"
for model in "$folder"/*.obj models/*.obj; do
    name=$(basename "$model")
    cmp "$folder/$name" "models/$name" || { echo "models/$name is out of date: run make models"; exit 1; }
done
