# One file for each group of subcommands, and for what they share.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
# camelot-mpi has those that count.
add_library(camelot_subcommands STATIC)
camelot_sources(camelot_subcommands ${sources})
camelot_configure_target(camelot_subcommands)
target_link_libraries(camelot_subcommands PUBLIC camelot_cli PRIVATE nlohmann_json::nlohmann_json)
camelot_precompile(camelot_subcommands <nlohmann/json.hpp> <camelot/camelot.hpp>)
camelot_command(camelot_command camelot main.cpp)
target_link_libraries(camelot_command PRIVATE camelot_subcommands)
# A table can have a billion cells, and a file as many graphs.
set_source_files_properties(answers.cpp find_command.cpp table.cpp
  PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
