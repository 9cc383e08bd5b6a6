find_package(CLI11 REQUIRED)

# The commands only parse and print, so optimising them would gain nothing and slow the build.
add_library(camelot_cli STATIC support/command_line.cpp support/program.cpp)
target_include_directories(camelot_cli PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(camelot_cli PUBLIC -O0)
target_link_libraries(camelot_cli PUBLIC Camelot::camelot camelot_internal PRIVATE CLI11::CLI11)
camelot_configure_target(camelot_cli)

# An installed command.
function(camelot_command target name)
  camelot_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE camelot_cli)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
  install(TARGETS ${target})
endfunction()

add_subdirectory(camelot)
camelot_command(camelot_classic_command camelot-classic classic/main.cpp)
if(CAMELOT_MPI)
  camelot_command(camelot_mpi_command camelot-mpi mpi/counting.cpp mpi/main.cpp)
  target_link_libraries(camelot_mpi_command PRIVATE camelot_subcommands Camelot::mpi)
  # On clusters, MPI is often outside the loader's own path.
  set_target_properties(camelot_mpi_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
install(PROGRAMS checker/check_certificate.py DESTINATION ${CMAKE_INSTALL_DATADIR}/camelot)
install(PROGRAMS slurm/submit.sh DESTINATION ${CMAKE_INSTALL_DATADIR}/camelot/slurm)
