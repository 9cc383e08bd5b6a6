// The `camelot` command. docs/command.md is its manual.
#include "commands.hpp"

int main(int argc, char** argv) {
  namespace cli = camelot::cli;
  cli::Common common;
  const auto run = [&] {
    cli::Commands commands(common);
    add_count_command(commands);
    add_find_command(commands);
    add_network_commands(commands);
    add_proof_commands(commands);
    add_job_commands(commands);
    add_info_command(commands);
    add_convert_command(commands);
    return commands.run(argc, argv);
  };
  return cli::run_program("camelot", run,
                          [&](const std::string& message) { common.report(message); });
}
