camelot_test(scheme schemes_test.cpp)
target_link_libraries(scheme_tests PRIVATE hwy::hwy)
