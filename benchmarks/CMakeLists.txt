set(CAMELOT_JOIN_SOURCES OFF)  # So that no benchmark changes how another is compiled.

add_library(camelot_bench_support STATIC support/bench.cpp)
target_include_directories(camelot_bench_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(camelot_bench_support
  PUBLIC Camelot::camelot camelot_internal PRIVATE nlohmann_json::nlohmann_json)
camelot_configure_target(camelot_bench_support)

# The program bench_NAME. `./dev bench` runs every such program.
function(camelot_benchmark name)
  camelot_executable(bench_${name} ${ARGN})
  target_link_libraries(bench_${name} PRIVATE camelot_bench_support)
endfunction()

# One folder for each layer that has benchmarks.
file(GLOB layers CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(layer IN LISTS layers)
  cmake_path(GET layer PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
