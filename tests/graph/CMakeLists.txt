camelot_test(certificate certificate_test.cpp full_gpu_test.cpp job_test.cpp)
add_test(NAME full_gpu COMMAND certificate_tests --gpu [full])
set_tests_properties(full_gpu PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu RUN_SERIAL ON)

find_package(ZLIB REQUIRED)

camelot_test(graph CPU_ONLY count_test.cpp graph_test.cpp read_test.cpp)
target_link_libraries(graph_tests PRIVATE ZLIB::ZLIB)

camelot_test(schemes schemes_test.cpp)
target_link_libraries(schemes_tests PRIVATE hwy::hwy)
