// The commands that count with no proof.
#include "answers.hpp"
#include "camelot/core/error.hpp"
#include "camelot/count/count.hpp"
#include "camelot/count/display.hpp"
#include "camelot/count/local.hpp"
#include "core/text.hpp"
#include "question.hpp"

namespace camelot::cli {
namespace {

int count_weights(const Arguments& arguments, const Context& context) {
  if (arguments.each || arguments.per)
    throw InvalidArgument("--each and --per need a graph, not --form");
  const FormCounter counter = asked_weights(arguments);
  if (context.device != Device::gpu)
    note_forecast({.seconds = counter.count_seconds(context)}, context);
  const Natural count = counter.count(context);
  Json json;
  json["count"] = to_string(count);
  return finish(arguments, json, line_of(count));
}

int run_count(const Arguments& arguments) {
  const Context context = arguments.device.context();
  if (!arguments.form.empty()) return count_weights(arguments, context);
  const AskedPattern asked(arguments);
  return answer_graphs(arguments, context, asked.is_directed(), [&](const Answer& answer) {
    const Pattern pattern = asked.in(answer.file());
    if (answer.first()) note_question(pattern, answer.graph());
    Json json;
    if (arguments.per) {
      const auto local_counts = *arguments.per == Per::vertex  ? vertex_counts
                                : answer.graph().is_directed() ? arc_counts
                                                               : edge_counts;
      const auto counts = local_counts(answer.graph(), pattern, context);
      put_pattern(json, pattern);
      return answer.print_table(
          json, *arguments.per, {"count"},
          [&](Table& table, std::size_t row) { table.add_count(counts[row]); });
    }
    const CountPlan plan(answer.graph(), pattern, context);
    note_forecast(plan.forecast(), context);
    const auto count = to_string(plan.count());
    if (arguments.json) {
      json["count"] = count;
      put_pattern(json, pattern);
    }
    answer.print(json, count);
  });
}

int run_cliques(const Arguments& arguments) {
  arguments.refuse("--directed --colours", "cliques");
  const Context context = arguments.device.cpu_context("the cliques of every size");
  return answer_graphs(arguments, context, false, [&](const Answer& answer) {
    Json json{{"counts", Json::object()}};
    std::vector<std::string> rows;
    for (const auto& count : clique_counts(answer.graph(), context)) {
      const auto size = rows.size() + 1;
      if (arguments.json) json["counts"][std::to_string(size)] = to_string(count);
      rows.push_back(detail::text("{}\t{}", size, to_string(count)));
    }
    answer.print(json, "", rows);
  });
}

void print_census(const Arguments& arguments, const Answer& answer,
                  const std::vector<CensusRow>& census) {
  const bool triads = answer.graph().is_directed() && arguments.size == 3;
  Json json;
  json["size"] = arguments.size;
  std::vector<std::string> rows;
  for (const auto& [pattern, count] : census) {
    const auto key = pattern_key(pattern);
    if (arguments.json) {
      json["counts"][key] = to_string(count);
      if (arguments.names || triads) json["names"][key] = common_name(pattern);
      if (arguments.names) json["edges"][key] = edge_text(pattern);
    } else {
      rows.push_back(detail::text("{}\t{}{}", key, to_string(count),
                                  arguments.names ? names_cells(pattern)
                                  : triads        ? '\t' + common_name(pattern)
                                                  : ""));
    }
  }
  answer.print(json, arguments.names ? detail::text("pattern\tcount{}", kNamesHeader) : "", rows);
}

int run_census(const Arguments& arguments) {
  arguments.refuse("--colours", "census");
  const Context context = arguments.device.context();
  return answer_graphs(arguments, context, false, [&](const Answer& answer) {
    const CensusPlan plan(answer.graph(), arguments.size, context);
    note_forecast(plan.forecast(), context);
    auto rows = plan.rows();
    if (arguments.connected) {
      std::erase_if(rows, [](const CensusRow& row) { return !is_connected(row.pattern); });
    }
    print_census(arguments, answer, rows);
    answer.save_chart([&](const std::string& title) { return census_svg(rows, title); });
  });
}

}  // namespace

void add_count_commands(Commands& commands) {
  Arguments& arguments = commands.arguments();
  auto count = commands.add("count", run_count, "Count a pattern's copies, with no proof");
  add_question(count, arguments);
  add_each(count, arguments);
  count.choice(
      "--per", {"vertex", "edge"}, [&](std::size_t i) { arguments.per = static_cast<Per>(i); },
      "A table of the copies that hold each vertex, or use each edge");

  auto cliques = commands.add("cliques", run_cliques, "Count the cliques of every size");
  add_graph(cliques, arguments);

  auto census = commands.add("census", run_census, "Count every induced pattern of one size");
  census.number("--size", arguments.size, "The patterns' vertices: 3 to 6, or 3 or 4 if directed",
                Need::required);
  census.flag("--connected", arguments.connected, "Show only the connected patterns");
  add_display(census, arguments);
  add_graph(census, arguments);
}

}  // namespace camelot::cli
