#!/usr/bin/env bash
# Usage: wheel.sh FOLDER. Links the library of the channel FOLDER/conda into a manylinux wheel.
set -euo pipefail
folder=$1 source=$(realpath "$(dirname "$0")/..")
work=$folder/wheel
tools=$work/tools

rm -rf "$work" "$folder"/*.whl
micromamba create -qy -p "$tools" --override-channels -c "$folder/conda" -c conda-forge \
  -f "$source/packaging/wheel-tools.txt"
within() { micromamba run -p "$tools" "$@"; }
within pip install -q auditwheel lief patchelf

within python "$source/packaging/notices.py" "$work/notices" --conda "$tools" tbb libhwy openssl \
  libutf8proc
cp -r "$tools"/share/doc/Camelot/bundled/* "$work/notices"
cp -r "$tools/share/licenses/gcc" "$work/notices"

# C++20 needs a newer libstdc++ than such systems have, so each program holds one of its own.
LDFLAGS='-static-libstdc++ -Wl,--exclude-libs,ALL' CMAKE_PREFIX_PATH=$tools \
  within pip wheel -v --no-deps --wheel-dir "$work" "$source" -Ccmake.source-dir=packaging \
  "-Cbuild-dir=$work/build" "-Ccmake.define.CAMELOT_NOTICES=$work/notices"

within python "$source/packaging/loosen_highway.py" "$tools/lib/libhwy.so"
within auditwheel repair --plat manylinux_2_28_x86_64 --only-plat --wheel-dir "$folder" "$work"/*.whl
within auditwheel show "$folder"/*.whl
