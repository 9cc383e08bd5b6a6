# The private headers, for the library and for its own tests and benchmarks.
add_library(camelot_internal INTERFACE)
target_include_directories(camelot_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}
  $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(camelot_internal INTERFACE CAMELOT_WITH_CUDA=$<BOOL:${CAMELOT_CUDA}>)

add_library(camelot STATIC)
add_library(Camelot::camelot ALIAS camelot)
camelot_configure_target(camelot)
set_target_properties(camelot PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(camelot PUBLIC cxx_std_20)
target_compile_options(camelot PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
target_include_directories(camelot
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE $<TARGET_PROPERTY:camelot_internal,INTERFACE_INCLUDE_DIRECTORIES>)
# Only its headers are used, so an installed copy does not depend on it.
target_include_directories(camelot SYSTEM PRIVATE
  $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(camelot PRIVATE
  $<TARGET_PROPERTY:camelot_internal,INTERFACE_COMPILE_DEFINITIONS>
  CAMELOT_VERSION="${PROJECT_VERSION}")
# Highway compiles each vector routine for AVX-512, AVX2 and one baseline only, or for NEON. SVE's
# vectors have no size, so they cannot be members of a class.
set(unwanted HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)
if(hwy_VERSION VERSION_GREATER 1.0.3)
  string(APPEND unwanted "|(HWY_AVX3-1)")  # The later kinds of AVX-512 have the lower bits.
endif()
target_compile_definitions(camelot PRIVATE "HWY_DISABLED_TARGETS=(${unwanted})")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # NEON is always there. The second macro stops Highway from marking functions for dispatch, with
  # which g++ cannot make arrays of vectors.
  target_compile_definitions(camelot PRIVATE HWY_COMPILE_ONLY_STATIC TOOLCHAIN_MISS_SYS_AUXV_H)
endif()
if(CAMELOT_CUDA)
  list(APPEND camelot_dependencies CUDA::cudart_static)
endif()
target_link_libraries(camelot PRIVATE
  "$<BUILD_INTERFACE:${camelot_dependencies}>" $<INSTALL_INTERFACE:Camelot::dependencies>
  Threads::Threads)
camelot_precompile(camelot)

foreach(layer IN LISTS camelot_layers)
  add_subdirectory(${layer})
endforeach()
