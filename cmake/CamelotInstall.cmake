# Install rules, the package file and CPack.

include(CMakePackageConfigHelpers)
set(camelot_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Camelot)

install(TARGETS camelot EXPORT CamelotTargets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/camelot TYPE INCLUDE PATTERN mpi*.hpp EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(EXPORT CamelotTargets NAMESPACE Camelot:: DESTINATION ${camelot_package_dir})
if(CAMELOT_CUDA)
  get_target_property(camelot_runtime CUDA::cudart_static LOCATION)
  file(REAL_PATH ${camelot_runtime} camelot_runtime)
  install(FILES ${camelot_runtime} DESTINATION ${CMAKE_INSTALL_LIBDIR}/camelot)
endif()
if(CAMELOT_MPI)
  install(TARGETS camelot_mpi EXPORT CamelotMpiTargets)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/camelot TYPE INCLUDE
          FILES_MATCHING PATTERN mpi*.hpp)
  install(EXPORT CamelotMpiTargets NAMESPACE Camelot:: DESTINATION ${camelot_package_dir})
endif()

list(JOIN camelot_dependency_files "\" \"" camelot_dependency_items)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/CamelotConfig.cmake.in CamelotConfig.cmake
                              INSTALL_DESTINATION ${camelot_package_dir})
# A later release keeps every earlier program working.
write_basic_package_version_file(CamelotConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/CamelotConfig.cmake
              ${PROJECT_BINARY_DIR}/CamelotConfigVersion.cmake DESTINATION ${camelot_package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  include(CPack)
endif()
