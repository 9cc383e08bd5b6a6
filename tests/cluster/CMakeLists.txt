# The ways onto a cluster: submit.sh against a mock of Slurm, and the end of an MPI run that fails.
set(scripts slurm)
if(CAMELOT_MPI)
  list(APPEND scripts mpi_abort)
endif()
foreach(script IN LISTS scripts)
  add_test(NAME ${script} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh
                                  $<TARGET_FILE_DIR:camelot_command>)
endforeach()

if(CAMELOT_MPI)
  camelot_executable(shared_count_test shared_count_test.cpp)
  target_include_directories(shared_count_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(shared_count_test PRIVATE -Og)
  target_link_libraries(shared_count_test PRIVATE Camelot::mpi camelot_internal)
  add_test(NAME shared_count COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/shared_count_test.sh
                                     $<TARGET_FILE_DIR:camelot_command>)
  set_tests_properties(shared_count PROPERTIES TIMEOUT 300)
endif()
