find_package(Catch2 REQUIRED)
set(CAMELOT_PRECOMPILE ON)  # For everyone who builds the tests: Catch2 is slow to parse.

add_library(camelot_test_support STATIC support/main.cpp)
target_compile_options(camelot_test_support PRIVATE -O0)  # It holds Catch2, which is slow to optimise.
target_compile_definitions(camelot_test_support PUBLIC
  CAMELOT_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_include_directories(camelot_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(camelot_test_support PUBLIC Camelot::camelot camelot_internal Catch2::Catch2)

function(camelot_test_program target)
  camelot_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE camelot_test_support)
  # Optimising assertions takes longer than running them.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
endfunction()

# A program with no cases, whose precompiled headers all the others share.
file(CONFIGURE OUTPUT no_cases.cpp CONTENT "")
camelot_test_program(camelot_test_headers ${CMAKE_CURRENT_BINARY_DIR}/no_cases.cpp)
camelot_precompile(camelot_test_headers <support/test.hpp> <camelot/camelot.hpp>)

# One Catch2 program, run as up to three tests. The last two show as skipped where they cannot run.
#   NAME       on the CPU.
#   NAME_gpu   the cases tagged [device] or [gpu], on the GPU. A program with none says CPU_ONLY.
#   NAME_data  the cases tagged [data], which read CAMELOT_TEST_DATA. A program with some says DATA.
function(camelot_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CPU_ONLY;DATA" "" "")
  camelot_test_program(${name}_tests ${arg_UNPARSED_ARGUMENTS})
  target_precompile_headers(${name}_tests REUSE_FROM camelot_test_headers)
  if(arg_DATA)
    add_test(NAME ${name} COMMAND ${name}_tests "~[data]~[.]")
    add_test(NAME ${name}_data COMMAND ${name}_tests --data)
    set_tests_properties(${name}_data PROPERTIES SKIP_RETURN_CODE 77)
  else()
    add_test(NAME ${name} COMMAND ${name}_tests)
  endif()
  if(NOT arg_CPU_ONLY)
    add_test(NAME ${name}_gpu COMMAND ${name}_tests --gpu)
    set_tests_properties(${name}_gpu PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu)
  endif()
endfunction()

foreach(layer IN LISTS camelot_layers ITEMS manual)
  add_subdirectory(${layer})
endforeach()
if(CAMELOT_BUILD_EXAMPLES)
  add_subdirectory(command)
  add_subdirectory(cluster)
  if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(package)
  endif()
endif()
