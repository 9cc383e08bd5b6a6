# Compiler settings shared by every target of this project.
function(camelot_configure_target target)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra;--expt-relaxed-constexpr;--extended-lambda>")
  if(CAMELOT_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
  endif()
  if(CAMELOT_CUDA)
    set_target_properties(${target} PROPERTIES
      CUDA_STANDARD 20
      CUDA_RUNTIME_LIBRARY None
      CUDA_ARCHITECTURES "${CAMELOT_CUDA_ARCHITECTURES}")
  endif()
endfunction()

# Precompiles the common headers, and any others given, for a target's C++ sources.
function(camelot_precompile target)
  if(CAMELOT_PRECOMPILE)
    foreach(header IN ITEMS ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp ${ARGN})
      string(REPLACE ">" "$<ANGLE-R>" header ${header})
      target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${header}>")
    endforeach()
  endif()
endfunction()

# A unity build joins the sources of each folder, so their local names must differ. A source that
# Highway compiles once for each instruction set stays alone.
function(camelot_join_sources target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    file(STRINGS ${source} vectorised REGEX "hwy/foreach_target")
    if(NOT vectorised AND source MATCHES "\\.cpp$")
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# Adds sources to a target, leaving out the .cu files in a build without CUDA.
function(camelot_sources target)
  set(sources ${ARGN})
  if(NOT CAMELOT_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  target_sources(${target} PRIVATE ${sources})
  if(CAMELOT_JOIN_SOURCES)
    camelot_join_sources(${target} ${sources})
  endif()
endfunction()

# A program that links the library.
function(camelot_executable target)
  add_executable(${target})
  camelot_sources(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE Camelot::camelot)
  camelot_configure_target(${target})
endfunction()
