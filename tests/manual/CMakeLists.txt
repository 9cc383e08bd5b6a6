camelot_test(manual snippets_test.cpp)
