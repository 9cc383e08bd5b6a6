#!/usr/bin/env bash
# Usage: conda.sh FOLDER. Builds and tests the recipe's packages, into the channel FOLDER/conda.
set -euo pipefail
folder=$1

micromamba create -qy -p "$folder/rattler" --override-channels -c conda-forge rattler-build
rm -rf "$folder/conda"
# With no id, the folders of each build have the same names, so a compiler cache knows them again.
"$folder/rattler/bin/rattler-build" build --recipe "$(dirname "$0")" -c conda-forge \
  --output-dir "$folder/conda" --no-build-id --log-style plain
chmod -R a+rX "$folder/conda"  # rattler-build leaves each package to its owner alone.
