# Finds the libraries that Camelot links, and notes the files that an installed copy will need.

find_package(Threads REQUIRED)
find_package(TBB 2021.5 REQUIRED)
find_package(hwy REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
find_package(fmt REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED)
# Debian's package has no file for CMake.
find_path(CAMELOT_UTF8PROC_HEADERS utf8proc.h REQUIRED)
find_library(CAMELOT_UTF8PROC_LIBRARY utf8proc REQUIRED)
add_library(camelot_utf8proc UNKNOWN IMPORTED GLOBAL)
set_target_properties(camelot_utf8proc PROPERTIES
  IMPORTED_LOCATION ${CAMELOT_UTF8PROC_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${CAMELOT_UTF8PROC_HEADERS})
set(camelot_dependencies TBB::tbb hwy::hwy OpenSSL::Crypto ZLIB::ZLIB EXPAT::EXPAT camelot_utf8proc)

# A shared library goes by the name that the loader uses, which its run-time package holds.
foreach(dependency IN LISTS camelot_dependencies)
  get_target_property(imported ${dependency} IMPORTED)
  if(NOT imported)
    continue()  # An enclosing project builds it.
  endif()
  get_target_property(file ${dependency} LOCATION)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${file} OUTPUT_VARIABLE headers)
  if(headers MATCHES "SONAME +([^\n]+)")
    cmake_path(REPLACE_FILENAME file ${CMAKE_MATCH_1})
  endif()
  list(APPEND camelot_dependency_files ${file})
endforeach()
