camelot_test(peel peel_test.cpp model.cpp)
target_link_libraries(peel_tests PRIVATE hwy::hwy)
# The model lists every map, so it repays optimising.
set_source_files_properties(model.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
