# The oracles are quadratic, so unlike the assertions they are optimised.
add_library(camelot_polynomial_oracles STATIC ../support/polynomials.cpp)
target_link_libraries(camelot_polynomial_oracles PUBLIC camelot_test_support)
camelot_configure_target(camelot_polynomial_oracles)

find_package(hwy REQUIRED)
camelot_test(poly algorithms_test.cpp every_width_test.cpp limb_test.cpp long_operands_test.cpp
  poly_test.cpp series_and_roots_test.cpp)
target_link_libraries(poly_tests PRIVATE camelot_polynomial_oracles hwy::hwy ${GMP_LIBRARY})
