camelot_test(counter DATA certificate_test.cpp certified_query_test.cpp forgery_test.cpp
             full_gpu_test.cpp sumcheck_test.cpp)
add_test(NAME full_gpu COMMAND counter_tests --gpu [full])
set_tests_properties(full_gpu PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu RUN_SERIAL ON)
