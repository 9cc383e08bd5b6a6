camelot_benchmark(peel certifying.cpp plain_search.cpp)
# The baseline gets every instruction that this machine has.
set_source_files_properties(plain_search.cpp PROPERTIES COMPILE_OPTIONS -march=native)
camelot_benchmark(questions questions.cpp)
