#include "commands.hpp"

#include <algorithm>
#include <iostream>

#include "graph/read/lines.hpp"
#include "output.hpp"

namespace camelot::cli {
namespace {

void add_common(CommandLine& line, Common& common) {
  common.device.add_to(line);
  line.flag("--json", common.json, "Write the result as one JSON object");
  line.text("--format", common.format, "The graph file's format, if it is ambiguous");
  line.seconds(
      "--max-seconds", [&common](double limit) { common.max_seconds = limit; },
      "Refuse work that is forecast to take longer, and stop work that does");
}

}  // namespace

Commands::Commands(Common& common, const char* program)
    : common_(common), program_(program, "Exact subgraph counts that come with a proof.") {
  add_common(program_, common_);
}

int Commands::run(int argc, char** argv) {
  // Declaring every command's flags would take longer than counting in a small graph.
  for (auto& [name, line, declare] : commands_) {
    if (std::find(argv + 1, argv + argc, name) == argv + argc) continue;
    add_common(line, common_);
    declare(line);
  }
  if (!program_.parse(argc, argv)) return kDone;
  common_.given = program_.given_flags();
  if (common_.max_seconds) stop_after(*common_.max_seconds);
  return chosen_();
}

void Common::report(const std::string& error) const {
  if (json) std::cout << dumped({{"error", error}}) << '\n';
}

void Common::require_time(double seconds, std::string_view work) const {
  if (!max_seconds || seconds <= *max_seconds) return;
  throw ResourceError(
      detail::text("{} is forecast to take {}, which is past the limit of {} s", work,
                   time_text(seconds), *max_seconds),
      {{Setting::max_seconds, detail::text("{:.0f}", 1 + 3 * seconds), "to allow that"}});
}

void Common::refuse(std::string_view flags, std::string_view where) const {
  for (const auto& flag : given) {
    if (detail::is_among(flag, flags))
      throw InvalidArgument(detail::text("{} does not apply to {}", flag, where));
  }
}

}  // namespace camelot::cli
