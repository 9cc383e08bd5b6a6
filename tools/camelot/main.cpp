// The `camelot` command. docs/command.md is its manual.
#include <iostream>

#include "commands.hpp"
#include "graph/read/lines.hpp"
#include "output.hpp"

namespace camelot::cli {
namespace {

void add_common(CommandLine& line, Arguments& arguments) {
  arguments.device.add_to(line);
  line.flag("--json", arguments.json, "Write the result as one JSON object");
  line.text("--format", arguments.format, "The graph file's format, if it is ambiguous");
}

}  // namespace

Commands::Commands(Arguments& arguments)
    : arguments_(arguments), program_("camelot", "Exact subgraph counts that come with a proof.") {
  add_common(program_, arguments_);
}

CommandLine Commands::add(const char* name, int (*action)(const Arguments&), const char* help) {
  auto line =
      program_.subcommand(name, help, chosen_, [this, action] { return action(arguments_); });
  add_common(line, arguments_);
  return line;
}

int Commands::run(int argc, char** argv) {
  if (!program_.parse(argc, argv)) return kDone;
  arguments_.given = program_.given_flags();
  return chosen_();
}

void Arguments::refuse(std::string_view flags, std::string_view where) const {
  for (const auto& flag : given) {
    if (detail::is_among(flag, flags))
      throw InvalidArgument(detail::text("{} does not apply to {}", flag, where));
  }
}

}  // namespace camelot::cli

int main(int argc, char** argv) {
  namespace cli = camelot::cli;
  cli::Arguments arguments;
  const auto run = [&] {
    cli::Commands commands(arguments);
    add_count_commands(commands);
    add_network_commands(commands);
    add_proof_commands(commands);
    return commands.run(argc, argv);
  };
  return cli::run_program("camelot", run, [&](const std::string& message) {
    if (arguments.json) std::cout << cli::dumped({{"error", message}}) << '\n';
  });
}
