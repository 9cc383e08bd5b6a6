camelot_test(count DATA count_test.cpp find_test.cpp large_test.cpp local_test.cpp published_test.cpp query_test.cpp)
target_link_libraries(count_tests PRIVATE hwy::hwy)
add_subdirectory(questions)
