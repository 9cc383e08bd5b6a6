# The commands and the examples, run as a user would.
function(camelot_command_test name script device)
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh
                                $<TARGET_FILE_DIR:camelot_command> ${device})
  if(device STREQUAL gpu)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu)
  endif()
endfunction()

foreach(script IN ITEMS camelot certify classic queries questions)
  camelot_command_test(${script}_command ${script} cpu)
  camelot_command_test(${script}_command_gpu ${script} gpu)
endforeach()
camelot_command_test(defaults_command defaults cpu)
camelot_command_test(find_command find cpu)
add_test(NAME options_command COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/options_test.py
                                      $<TARGET_FILE_DIR:camelot_command>)
# The longest, so it starts first.
set_tests_properties(options_command PROPERTIES COST 100)

add_test(NAME checker COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/checker_test.py
                              $<TARGET_FILE_DIR:camelot_command>)
add_test(NAME sumcheck_model COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/sumcheck_model_test.py
                                     $<TARGET_FILE_DIR:camelot_command>)
set_tests_properties(sumcheck_model PROPERTIES SKIP_RETURN_CODE 77)

if(CAMELOT_MPI)
  camelot_executable(mpi_shards_test mpi_shards_test.cpp)
  target_link_libraries(mpi_shards_test PRIVATE Camelot::mpi camelot_internal)
  camelot_command_test(mpi_command mpi cpu)
  set_tests_properties(mpi_command PROPERTIES TIMEOUT 300)
endif()

add_test(NAME counting_example COMMAND example_counting)
set_tests_properties(counting_example PROPERTIES PASS_REGULAR_EXPRESSION "^10 induced six-cycles")
add_test(NAME clique_number_example
         COMMAND example_clique_number ${PROJECT_SOURCE_DIR}/tests/fixtures/version1/petersen.txt)
set_tests_properties(clique_number_example PROPERTIES PASS_REGULAR_EXPRESSION "clique number is 2")
foreach(example IN ITEMS error_correction fields matrices permanent polynomials)
  add_test(NAME ${example}_example COMMAND example_${example})
endforeach()
