#!/usr/bin/env bash
# Usage: check.sh WAY SOURCE BUILD. Runs the main job from a project outside the checkout.
set -euo pipefail
way=$1 source=$2 build=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The complete graph on 7 vertices has 7 * 60 six-cycles.
for u in {1..7}; do for ((v = 1; v < u; v++)); do echo "$u $v"; done; done >k7.txt

# build_project FOLDER [CMAKE OPTIONS...]
build_project() {
  rm -rf out project
  cp -r --no-preserve=mode "$1" project
  cmake -S project -B out -G Ninja --log-level=WARNING "${@:2}"
  cmake --build out -j "$(nproc)"
}

run_main_job() {
  build_project "$source/tests/package/user" "$@"
  [[ $(out/prove k7.txt C6) == 420 ]]
}

case $way in
  moved_prefix)
    cmake --install "$build" --prefix "$work/first" >/dev/null
    mv first second
    run_main_job "-DCMAKE_PREFIX_PATH=$work/second"
    [[ $(second/bin/camelot count k7.txt --pattern C6) == 420 ]]
    if [[ -d ${CAMELOT_TEST_DATA:-/nonexistent}/consumer ]]; then
      build_project "$CAMELOT_TEST_DATA/consumer" "-DCMAKE_PREFIX_PATH=$work/second"
      [[ $(out/counting k7.txt C6) == 420 ]]
      out/algebra
      out/wide
    fi
    ;;
  archive)
    cpack --config "$build/CPackConfig.cmake" -B "$work" >/dev/null
    mkdir unpacked
    tar -xzf Camelot-*.tar.gz -C unpacked --strip-components=1
    run_main_job "-DCMAKE_PREFIX_PATH=$work/unpacked"
    ;;
  fetch_content)
    commit=$(git -C "$source" rev-parse HEAD) || exit 77
    run_main_job "-DCAMELOT_URL=file://$source" "-DCAMELOT_COMMIT=$commit" -DCAMELOT_CUDA=OFF
    ;;
  headers)
    # The MPI component's header needs MPI's.
    read -ra mpi < <(mpicxx --showme:incdirs | sed 's/[^ ]*/-isystem &/g')
    while read -r header; do
      echo "#include <$header>" >alone.cpp
      for compiler in g++ clang++; do
        "$compiler" -std=c++20 -Wall -Wextra -Wpedantic -Werror -fsyntax-only \
          -I "$source/include" "${mpi[@]}" -DOMPI_SKIP_MPICXX alone.cpp
      done
    done < <(find "$source/include" -name '*.hpp' -printf '%P\n')
    # Two types of one name would link without a word, and share one destructor between them.
    find "$source/lib" -name '*.hpp' ! -name '*-inl.hpp' -printf '#include "%P"\n' >together.cpp
    g++ -std=c++20 -fsyntax-only -I "$source/include" -I "$source/lib" -DCAMELOT_WITH_CUDA=1 \
      together.cpp
    ;;
  *) exit 2 ;;
esac
