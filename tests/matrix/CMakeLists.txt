camelot_test(matrix elimination_test.cpp powers_test.cpp product_test.cpp yates_test.cpp)
target_link_libraries(matrix_tests PRIVATE hwy::hwy ${GMP_LIBRARY})
