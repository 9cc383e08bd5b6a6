find_library(GMP_LIBRARY gmp REQUIRED)

camelot_test(field DATA dynamic_field_test.cpp limbs_test.cpp natural_test.cpp wide_products_test.cpp zp_test.cpp)
target_link_libraries(field_tests PRIVATE ${GMP_LIBRARY})
# It has 64 instantiations of the whole arithmetic.
set_source_files_properties(limbs_test.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

if(CAMELOT_CUDA)
  # Without the project's own nvcc flags, as a user would build it.
  add_library(field_user_kernels OBJECT user_kernels.cu)
  target_include_directories(field_user_kernels PRIVATE ..)
  target_link_libraries(field_user_kernels PRIVATE Camelot::camelot)
  target_compile_options(field_user_kernels PRIVATE -Werror=all-warnings)
  set_target_properties(field_user_kernels PROPERTIES
    CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY None CUDA_ARCHITECTURES "${CAMELOT_CUDA_ARCHITECTURES}")
  target_link_libraries(field_tests PRIVATE field_user_kernels)

  option(CAMELOT_TEST_EVERY_KERNEL "Test Zp's device code at all 16 widths (slow to compile)" OFF)
  if(CAMELOT_TEST_EVERY_KERNEL)
    target_sources(field_tests PRIVATE limb_kernels.cu)
    set_property(SOURCE limbs_test.cpp PROPERTY COMPILE_DEFINITIONS CAMELOT_TEST_EVERY_KERNEL)
  endif()
endif()

add_test(NAME field_bad_modulus
  COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -DCAMELOT_EXPECT_ERRORS
          -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/bad_modulus.cpp)
string(REPEAT "error: [^\n]*the modulus P must be an odd prime.*" 7 seven_errors)
string(REPEAT "error: [^\n]*written with two integer types.*" 3 three_errors)
set_tests_properties(field_bad_modulus PROPERTIES
  PASS_REGULAR_EXPRESSION "${seven_errors}${three_errors}")
