# The Python module, and the command if wanted, on a library that was installed from these same
# sources. So the library is compiled once for all the packages.
cmake_minimum_required(VERSION 3.25)
project(CamelotPython LANGUAGES CXX)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)

option(CAMELOT_BUILD_EXAMPLES "Build the camelot command too" ON)
set(CAMELOT_JOIN_SOURCES ON)
set(CMAKE_CXX_EXTENSIONS OFF)
include(GNUInstallDirs)
include(${root}/cmake/CamelotTargets.cmake)
find_package(Camelot ${SKBUILD_PROJECT_VERSION} EXACT REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(camelot_internal INTERFACE)
target_include_directories(camelot_internal INTERFACE ${root}/lib
  $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(camelot_internal INTERFACE
  CAMELOT_WITH_CUDA=$<BOOL:${Camelot_WITH_CUDA}>)

if(CAMELOT_BUILD_EXAMPLES)
  add_subdirectory(${root}/tools tools)
endif()
add_subdirectory(${root}/python python)

if(CAMELOT_NOTICES)
  # nanobind and the hash table within it are compiled into the module.
  find_package(Python REQUIRED COMPONENTS Interpreter)
  execute_process(COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/notices.py ${CAMELOT_NOTICES}
                  --nanobind COMMAND_ERROR_IS_FATAL ANY)
  install(DIRECTORY ${CAMELOT_NOTICES}/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses COMPONENT python)
endif()
