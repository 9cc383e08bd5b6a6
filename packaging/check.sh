#!/usr/bin/env bash
# Usage: check.sh FOLDER. Installs the packages of FOLDER afresh, outside the checkout, and uses them.
set -euo pipefail
folder=$1 source=$(realpath "$(dirname "$0")/..")
consumer=${CAMELOT_TEST_DATA:-/nonexistent}/consumer
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

create() { micromamba create -qy -p "$work/$1" --override-channels -c conda-forge "${@:2}"; }

# run_tests ENVIRONMENT [FILE]. The manual's tests use the command, and run the consumer's tour.
run_tests() {
  PATH=$work/$1/bin:$PATH python -B -m pytest -q -p no:cacheprovider "$source/python/tests/${2:-}"
}

for version in 3.12 3.14; do
  create "python$version" "python=$version"
  "python$version/bin/python" -m venv "wheel$version"
  "wheel$version/bin/pip" install -q --no-compile "$folder"/*.whl igraph networkx pytest scipy
  [[ $version == 3.12 ]] || "wheel$version/bin/pip" install -q --no-compile pyarrow
  run_tests "wheel$version"
done

create conda -c "$folder/conda" camelot-sdk networkx pytest
run_tests conda test_manual.py

if [[ -d $consumer ]]; then
  create library -c "$folder/conda" libcamelot cxx-compiler cmake ninja
  micromamba run -p "$work/library" cmake -S "$consumer" -B out -G Ninja
  micromamba run -p "$work/library" cmake --build out
  [[ $(out/counting "$source/tests/fixtures/version1/petersen.txt" C5) == 12 ]]
  out/algebra
  out/wide
fi
echo "The packages install and work."
