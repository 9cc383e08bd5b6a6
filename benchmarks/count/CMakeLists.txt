find_package(PkgConfig REQUIRED)
pkg_check_modules(igraph REQUIRED IMPORTED_TARGET igraph)

camelot_benchmark(count count_bench.cpp count_peers.cpp)
camelot_benchmark(terms terms.cpp count_peers.cpp)
target_link_libraries(bench_count PRIVATE PkgConfig::igraph)
target_link_libraries(bench_terms PRIVATE PkgConfig::igraph)
# The plain counter gets every instruction that this machine has.
set_source_files_properties(count_peers.cpp PROPERTIES COMPILE_OPTIONS -march=native)

camelot_benchmark(finding finding.cpp)
camelot_benchmark(count_devices devices.cpp)
camelot_benchmark(count_stopping stopping.cpp)
camelot_benchmark(count_large large.cpp)
