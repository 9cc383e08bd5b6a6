# For rattler-build, with conda-forge. `./dev package` builds it.
context:
  version: 0.2.0

recipe:
  name: camelot
  version: ${{ version }}

source:
  path: ..

about:
  summary: Exact subgraph counts that come with a proof, and the algebra beneath them

outputs:
  - package:
      name: libcamelot
    build:
      script:
        env:
          ARCHITECTURES: ${{ env.get("CAMELOT_CUDA_ARCHITECTURES", default="") }}
          CCACHE_DIR: ${{ env.get("CCACHE_DIR", default="") }}
          CMAKE_CXX_COMPILER_LAUNCHER: ${{ env.get("CMAKE_CXX_COMPILER_LAUNCHER", default="") }}
          CMAKE_CUDA_COMPILER_LAUNCHER: ${{ env.get("CMAKE_CUDA_COMPILER_LAUNCHER", default="") }}
        content:
          # oneTBB brings GNU libiconv with it, whose header would hide the C library's own.
          - rm -f $PREFIX/include/iconv.h
          - >-
            cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DCAMELOT_CUDA=ON
            -DCAMELOT_MPI=OFF ${ARCHITECTURES:+"-DCAMELOT_CUDA_ARCHITECTURES=$ARCHITECTURES"}
          - ninja -C build -j $CPU_COUNT -k 0 camelot_command camelot_classic_command
          - cmake --install build --strip
          - >-
            python packaging/notices.py $PREFIX/share/doc/Camelot/bundled
            --conda $PREFIX cli11 fmt nlohmann_json
            --conda $BUILD_PREFIX cuda-cccl_linux-64 cuda-cudart-static_linux-64
    requirements:
      build:
        - ${{ compiler("cxx") }}
        - ${{ stdlib("c") }}
        - cuda-nvcc ${{ cuda_version }}.*
        - cmake >=3.25
        - ninja
        - python >=3.12
      host:
        - cli11
        - expat
        - fmt 10.*
        - libhwy
        - libutf8proc
        - nlohmann_json
        - openssl 3.*
        - tbb-devel 2021.7.*  # The last that runs on the C++ library of manylinux_2_28.
        - zlib
      ignore_run_exports:
        # Camelot takes only headers from the first two, and CUDA's runtime is static.
        from_package: [cli11, fmt, cuda-nvcc, cuda-nvcc_linux-64]
    tests:
      - files:
          source: [tests/package/user/, tests/fixtures/version1/petersen.txt]
        requirements:
          run: [cxx-compiler, cmake, ninja]
        script:
          - test "$(camelot --version)" = "camelot ${{ version }}"
          - camelot-classic --help
          - cmake -S tests/package/user -B user -G Ninja
          - cmake --build user
          - test "$(user/prove tests/fixtures/version1/petersen.txt C5)" = 12
    about:
      license: MIT AND BSD-3-Clause AND Apache-2.0 AND LicenseRef-NVIDIA-End-User-License-Agreement
      license_file: LICENSE

  - package:
      name: camelot-sdk
    build:
      python:
        version_independent: true
      script:
        env:
          CCACHE_DIR: ${{ env.get("CCACHE_DIR", default="") }}
          CMAKE_CXX_COMPILER_LAUNCHER: ${{ env.get("CMAKE_CXX_COMPILER_LAUNCHER", default="") }}
        content:
          # pip fetches nanobind and scikit-build-core, of which conda-forge may have older versions.
          - unset PIP_NO_INDEX PIP_NO_DEPENDENCIES PIP_NO_BUILD_ISOLATION
          - >-
            CMAKE_BUILD_PARALLEL_LEVEL=$CPU_COUNT $PYTHON -m pip install . -v --no-deps
            -Ccmake.source-dir=packaging -Cbuild-dir=build -Cbuild.targets=camelot_python
            -Ccmake.define.CAMELOT_BUILD_EXAMPLES=OFF -Ccmake.define.CAMELOT_NOTICES=$PWD/notices
    requirements:
      build:
        - ${{ compiler("cxx") }}
        - ${{ stdlib("c") }}
        - cmake >=3.25
        - ninja
      host:
        - ${{ pin_subpackage("libcamelot", exact=True) }}
        - fmt 10.*
        - nlohmann_json
        - pip
        - python 3.12.*
        - python-abi3 3.12.*
      run:
        - ${{ pin_subpackage("libcamelot", exact=True) }}
        - libexpat
        - libhwy
        - libutf8proc
        - libzlib
        - numpy >=1.24
        - openssl
        - pandas >=2.0
        - python >=3.12
        - tbb
        - tqdm >=4.60
      ignore_run_exports:
        from_package: [fmt]
    tests:
      - python:
          imports: [camelot_sdk]
          python_version: ["3.12.*", "3.14.*"]
      - script:
          - python -c 'import camelot_sdk as c; assert c.count([(0, 1), (1, 2), (0, 2)], "P3") == 3'
    about:
      license: MIT AND BSD-3-Clause AND Apache-2.0 AND LicenseRef-NVIDIA-End-User-License-Agreement
      license_file: LICENSE
