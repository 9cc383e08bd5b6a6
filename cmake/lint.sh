#!/usr/bin/env bash
# Runs clang-tidy on the given sources, from the top of the checkout. It passes the flags itself,
# because clang cannot use nvcc's.
set -euo pipefail

flags=(-std=c++20 -Iinclude -Ilib -w
  -DCAMELOT_WITH_CUDA=1 '-DCAMELOT_VERSION="0"'
  -DHWY_COMPILE_ONLY_STATIC -DOMPI_SKIP_MPICXX '-DCAMELOT_FIXTURES=""')
for folder in $(mpicxx --showme:incdirs) $(pkg-config --cflags-only-I igraph); do
  flags+=(-isystem "${folder#-I}")
done

precompiled=$(mktemp)
trap 'rm -f "$precompiled"' EXIT
clang++-22 -std=c++20 -fpch-instantiate-templates cmake/precompiled.hpp -o "$precompiled"

status=0
for file in "$@"; do
  language=(-include-pch "$precompiled")
  if [[ $file == *.cu ]]; then
    toolkit=$(dirname "$(dirname "$(readlink -f "$(command -v nvcc)")")")
    language=(-xcuda --cuda-host-only -nocudalib "--cuda-path=$toolkit"
      -isystem "$toolkit/include/cccl" -D__CUDA_ARCH_LIST__=800)
  fi
  clang-tidy-22 --quiet "$file" -- "-I${file%%/*}" "${flags[@]}" "${language[@]}" || status=1
done
exit "$status"
