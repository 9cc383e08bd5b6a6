# One file for each group of subcommands, and for what they share.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
camelot_command(camelot_command camelot ${sources})
target_link_libraries(camelot_command PRIVATE nlohmann_json::nlohmann_json)
camelot_precompile(camelot_command <nlohmann/json.hpp> <camelot/camelot.hpp>)
# A table can have a billion cells, and a file as many graphs.
set_source_files_properties(answers.cpp find_command.cpp table.cpp
  PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
