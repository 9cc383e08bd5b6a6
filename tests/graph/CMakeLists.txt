find_package(ZLIB REQUIRED)

camelot_test(graph CPU_ONLY DATA
  attributes_test.cpp declarations_test.cpp dot_test.cpp edge_colours_test.cpp
  exchange_test.cpp graph_test.cpp layouts_test.cpp read_test.cpp table_test.cpp
  weights_test.cpp write_test.cpp pieces_test.cpp stream_test.cpp)
target_link_libraries(graph_tests PRIVATE ZLIB::ZLIB)

if(CAMELOT_BUILD_EXAMPLES)
  add_test(NAME graph_files_command COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/files_test.sh
                                            $<TARGET_FILE_DIR:camelot_command>)
endif()
