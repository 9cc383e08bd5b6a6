#!/usr/bin/env bash
# Usage: check.sh WAY SOURCE BUILD. Runs the main job from a project outside the checkout.
set -euo pipefail
way=$1 source=$2 build=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The complete graph on 7 vertices has 7 * 60 six-cycles.
for u in {1..7}; do for ((v = 1; v < u; v++)); do echo "$u $v"; done; done >k7.txt

# [generator=NAME] build_project FOLDER [CMAKE OPTIONS...]
build_project() {
  rm -rf out project
  cp -r --no-preserve=mode "$1" project
  cmake -S project -B out -G "${generator:-Ninja}" --log-level=WARNING "${@:2}"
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
      # That project's CMakeLists.txt leaves this program out.
      printf '%s\n' 'add_executable(linear linear.cpp)' \
        'target_link_libraries(linear PRIVATE Camelot::camelot)' >>project/CMakeLists.txt
      cmake --build out
      out/linear
    fi
    ;;
  archive)
    cpack --config "$build/CPackConfig.cmake" -B "$work" >/dev/null
    mkdir unpacked
    tar -xzf Camelot-*.tar.gz -C unpacked --strip-components=1
    # As on a machine with no development package and no CUDA Toolkit.
    run_main_job "-DCMAKE_PREFIX_PATH=$work/unpacked" --no-warn-unused-cli \
      -DCMAKE_DISABLE_FIND_PACKAGE_{TBB,hwy,OpenSSL,ZLIB,EXPAT,fmt,CUDAToolkit}=ON
    if grep -E 'LINK_LIBRARIES.*\.so( |$)' out/build.ninja; then exit 1; fi
    ;;
  fetch_content)
    commit=$(git -C "$source" rev-parse HEAD) || exit 77
    # routes.sh builds every source as users do, so this can take the quickest way.
    generator='Unix Makefiles'
    run_main_job "-DCAMELOT_URL=file://$source" "-DCAMELOT_COMMIT=$commit" -DCAMELOT_CUDA=OFF \
      -DCAMELOT_PRECOMPILE=ON -DCMAKE_CXX_FLAGS=-DHWY_COMPILE_ONLY_STATIC
    ;;
  headers)
    # The MPI component's header needs MPI's.
    read -ra mpi < <(mpicxx --showme:incdirs | sed 's/[^ ]*/-isystem &/g')
    flags=(-std=c++20 -fsyntax-only -I "$source/include" "${mpi[@]}" -DOMPI_SKIP_MPICXX)
    strict=(-Wall -Wextra -Wpedantic -Werror)
    find "$source/include" -name '*.hpp' -printf '#include <%P>\n' >all.cpp
    split -l 1 --additional-suffix=.cpp all.cpp alone_
    g++ "${flags[@]}" "${strict[@]}" alone_*.cpp
    clang++ "${flags[@]}" "${strict[@]}" all.cpp
    # Two types of one name would link without a word, and share one destructor between them.
    find "$source/lib" -name '*.hpp' ! -name '*-inl.hpp' -printf '#include "%P"\n' >>all.cpp
    g++ "${flags[@]}" -I "$source/lib" -DCAMELOT_WITH_CUDA=1 all.cpp
    ;;
  layers)
    mkdir -p lib/poly
    check_include() {
      echo "#include $1" >lib/poly/a.cpp
      cmake "-Droot=$work" -P "$source/cmake/check_layers.cmake" 2>&1
    }
    check_include '"field/a.hpp"'
    for up in '"code/a.hpp"' '<camelot/graph/a.hpp>' '"core/../job/a.hpp"' '"camelot/camelot.hpp"'; do
      if said=$(check_include "$up"); then exit 1; fi
      [[ $said == *"points up the layers"* ]]
    done
    ;;
  old_nvcc)
    printf '#!/bin/sh\necho "Cuda compilation tools, release 11.8, V11.8.89"\n' >nvcc
    chmod +x nvcc
    said=$(CUDACXX=$work/nvcc cmake -S "$source" -B out -G Ninja -DCAMELOT_MPI=OFF 2>&1)
    [[ $said == *"Building for the CPU only"*11.8* ]]
    grep -q CAMELOT_CUDA:BOOL=OFF out/CMakeCache.txt
    ;;
  *) exit 2 ;;
esac
