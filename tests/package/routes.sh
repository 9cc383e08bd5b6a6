#!/usr/bin/env bash
# Installs the last commit from a fresh clone, by the manual's own commands and by pip's defaults.
# Each installation then certifies and verifies a graph, with the clone gone.
set -euo pipefail
source=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Every build is a Ninja folder directly in its clone, so that a compiler cache sees the same paths.
export CMAKE_GENERATOR=Ninja SKBUILD_BUILD_DIR=build-wheel TMPDIR=$work CCACHE_BASEDIR=$work

graph=${CAMELOT_TEST_DATA:-}/graphs/karate.mtx pattern=K4 count=11
[[ -f $graph ]] || graph=$source/tests/fixtures/version1/petersen.txt pattern=C5 count=12

check_command() {
  [[ $("$1" certify "$graph" --pattern $pattern -o made.cert) == "$count" ]]
  [[ $("$1" verify "$graph" made.cert --pattern $pattern) == "$count" ]]
}

git clone -q "$source" clone
commands=$(sed -n '/^cmake -S \. /,/^cmake --install/p' clone/docs/getting-started.md)
(cd clone && HOME=$work bash -exc "$commands" >../cmake.log) || { tail -n 40 cmake.log && exit 1; }
rm -rf clone
check_command camelot/bin/camelot

/usr/bin/python3 -m venv venv
venv/bin/pip install -q --no-compile "git+file://$source"
check_command venv/bin/camelot
venv/bin/python - "$graph" $pattern $count <<'PYTHON'
import sys, camelot_sdk as camelot
graph, pattern, count = sys.argv[1:]
assert camelot.verify(graph, pattern, camelot.certify(graph, pattern)).count == int(count)
PYTHON
echo "Both routes install and work."
