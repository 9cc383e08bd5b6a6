// The command that counts given patterns, with no proof.
#include "askings.hpp"

namespace camelot::cli {
namespace {

void add_count(CommandLine& line, CountArguments& arguments) {
  add_question(line, arguments);
  arguments.answer.add_to(line);
  arguments.answer.add_sharing(line);
  arguments.add_counted(line);
}

int count_form(const CountArguments& arguments, const Context& context) {
  if (arguments.answer.each || arguments.per != Per::graph)
    throw InvalidArgument("--each and --per need a graph, not --form");
  arguments.refuse("--explain --method --maps --homomorphisms --weights --job --save-every --gpus",
                   "--form");
  const FormCounter counter = asked_weights(arguments);
  if (context.device != Device::gpu)
    admit(arguments, {.seconds = counter.count_seconds(context)}, context);
  const Natural count = counter.count(context);
  return finish(arguments, {{"count", to_string(count)}}, line_of(count));
}

void print_counts(const CountArguments& arguments, const std::vector<std::string>& names,
                  const Answer& answer, const Query& query, const Counts& counts, std::size_t row) {
  const bool several = names.size() > 1, total = query.per == Per::graph;
  Json json;
  if (query.counted != Counted::copies)
    json["counted"] = query.counted == Counted::maps ? "maps" : "homomorphisms";
  if (!arguments.read.weights.empty()) json["weighted"] = true;
  std::string lines;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (total)
      lines.append(column == 0             ? ""
                   : arguments.answer.each ? "\t"
                                           : "\n")
          .append(counts.text(row, column));
    if (!arguments.json) continue;
    Json& own = several ? json["patterns"][column] : json;
    if (total) own["count"] = counts.text(row, column);
    put_pattern(own, query.patterns[column]);
  }
  if (total) return answer.print(json, lines);
  answer.print_table(json, query.per, several ? names : std::vector<std::string>{"count"}, counts,
                     row);
}

int run_count(const CountArguments& arguments) {
  const Context context = arguments.device.context();
  if (arguments.sharing != nullptr) arguments.refuse("--form", "a count that ranks share");
  if (!arguments.form.empty()) return count_form(arguments, context);
  return answer_query(arguments, arguments.answer, context, count_asking(arguments));
}

}  // namespace

void CountArguments::add_counted(CommandLine& line) {
  line.choice(
      "--per", {"vertex", "edge"},
      [this](std::size_t i) { per = i == 0 ? Per::vertex : Per::edge; },
      "A table of the copies that hold each vertex, or use each edge");
  line.flag("--maps", maps, "Count one-to-one maps, not copies");
  line.flag("--homomorphisms", homomorphisms, "Count all maps that keep edges");
  line.text("--weights", read.weights,
            "Sum the product of each copy's edge weights, from this column or attribute");
}

Asking count_asking(const CountArguments& arguments) {
  if (arguments.homomorphisms) arguments.refuse("--maps --induced", "--homomorphisms");
  const auto asked = std::make_shared<const AskedPatterns>(arguments);
  const auto query = [&arguments, asked](const Answer& answer) {
    Query made{
        asked->in(answer.file()),
        arguments.per == Per::edge && answer.graph().is_directed() ? Per::arc : arguments.per,
        false,
        arguments.homomorphisms ? Counted::homomorphisms
        : arguments.maps        ? Counted::maps
                                : Counted::copies};
    const auto counted = detail::text("{}{}", arguments.read.weights.empty() ? "" : "weighted ",
                                      arguments.homomorphisms ? "homomorphisms"
                                      : arguments.maps        ? "one-to-one maps"
                                                              : "copies");
    note_questions(made.patterns, answer.graph(), counted);
    return made;
  };
  return {asked->is_directed(), true, query, [&arguments, asked](const auto&... found) {
            print_counts(arguments, asked->names(), found...);
          }};
}

void add_count_command(Commands& commands) {
  commands.add("count", add_count, run_count, "Count the copies of some patterns, with no proof");
}

}  // namespace camelot::cli
