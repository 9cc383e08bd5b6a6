#!/usr/bin/env bash
# Runs clang-tidy on the given sources, from the top of the checkout. A folder stands for its .cpp
# files, joined as the build joins them. It passes the flags itself, because clang cannot use nvcc's.
set -euo pipefail

flags=(-std=c++20 -Iinclude -Ilib -w
  -DCAMELOT_WITH_CUDA=1 '-DCAMELOT_VERSION="0"'
  -DHWY_COMPILE_ONLY_STATIC -DOMPI_SKIP_MPICXX '-DCAMELOT_FIXTURES=""')
for folder in $(mpicxx --showme:incdirs) $(pkg-config --cflags-only-I igraph); do
  flags+=(-isystem "${folder#-I}")
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
precompiled=$work/precompiled
clang++-22 -std=c++20 -fpch-instantiate-templates cmake/precompiled.hpp -o "$precompiled"

files=()
for given in "$@"; do
  [[ -d $given ]] || { files+=("$given") && continue; }
  joined=$work/${given//\//_}.cpp
  for file in "$given"/*.cpp; do
    if grep -q hwy/foreach_target "$file"; then
      files+=("$file")
    else
      echo "#include \"$PWD/$file\"  // NOLINT(bugprone-suspicious-include)" >>"$joined"
    fi
  done
  [[ ! -f $joined ]] || files+=("$joined")
done

status=0
for file in "${files[@]}"; do
  language=(-include-pch "$precompiled")
  if [[ $file == *.cu ]]; then
    toolkit=$(dirname "$(dirname "$(readlink -f "$(command -v nvcc)")")")
    language=(-xcuda --cuda-host-only -nocudalib "--cuda-path=$toolkit"
      -isystem "$toolkit/include/cccl" -D__CUDA_ARCH_LIST__=800)
  fi
  top=${file#"$work"/}
  clang-tidy-22 --quiet --config-file=.clang-tidy "$file" -- "-I${top%%[/_]*}" "${flags[@]}" "${language[@]}" || status=1
done
exit "$status"
