find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(camelot_python STABLE_ABI NB_SUPPRESS_WARNINGS
  native/algebra.cpp native/counting.cpp native/finding.cpp native/graphs.cpp native/module.cpp
  native/tables.cpp)
camelot_configure_target(camelot_python)
target_link_libraries(camelot_python PRIVATE Camelot::camelot camelot_internal)
# Another module in the process may hold its own CUDA runtime.
target_link_options(camelot_python PRIVATE LINKER:--exclude-libs,ALL)
set(package ${CMAKE_CURRENT_BINARY_DIR}/camelot_sdk)
set_target_properties(camelot_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  set_target_properties(camelot_python PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS camelot_python LIBRARY DESTINATION camelot_sdk COMPONENT python)
  if(CAMELOT_BUILD_EXAMPLES)
    set_target_properties(camelot_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS camelot_command RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  endif()
  return()
endif()

# Links beside the module make this folder of the build importable.
file(GLOB sources CONFIGURE_DEPENDS camelot_sdk/*.py*)
file(MAKE_DIRECTORY ${package})
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()

if(CAMELOT_BUILD_TESTS AND CAMELOT_BUILD_EXAMPLES)
  set(pytest ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  add_test(NAME python COMMAND ${pytest} -m "not gpu and not data")
  add_test(NAME python_gpu COMMAND ${pytest} -m gpu)
  add_test(NAME python_data COMMAND ${pytest} -m data)
  set_tests_properties(python python_gpu python_data PROPERTIES ENVIRONMENT_MODIFICATION
    "PYTHONPATH=set:${CMAKE_CURRENT_BINARY_DIR};PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  set_tests_properties(python_gpu python_data PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped")
  set_tests_properties(python_gpu PROPERTIES LABELS gpu)
endif()
