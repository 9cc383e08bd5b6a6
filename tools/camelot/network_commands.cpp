// The commands that describe a whole network: its cliques, its census, its orbits and its motifs.
#include <algorithm>

#include "askings.hpp"
#include "camelot/count/count.hpp"
#include "camelot/count/display.hpp"
#include "camelot/count/find.hpp"
#include "camelot/count/orbits.hpp"
#include "count/analysis/drawing.hpp"
#include "graph/graph_access.hpp"
#include "sharing.hpp"

namespace camelot::cli {
namespace {

struct NetworkArguments : GraphArguments {
  AnswerFlags answer;
  unsigned size = 0;

  void add_graph(CommandLine& line) {
    line.text("GRAPH", input, "A graph file, or - for standard input", Need::required);
    add_reading(line, *this);
  }
};

struct CliqueArguments : NetworkArguments {
  bool largest = false;
};

struct OrbitArguments : NetworkArguments {
  bool edges = false;
};

// For a command that has a row for each pattern.
struct PatternArguments : NetworkArguments {
  bool names = false;
  std::string svg;
  Replace replace = Replace::own_kind;

  void add_to(CommandLine& line) {
    line.number("--size", size, "The patterns' vertices: 3 to 6, or 3 or 4 if directed",
                Need::required);
    line.flag("--names", names, "Add columns of each pattern's common name and edges");
    line.text("--svg", svg, "Also write a chart that draws each pattern, to this file");
    add_force(line, replace);
    add_graph(line);
    answer.add_to(line);
  }
  void check_chart() const {
    refuse("--edge-colours", "a census or motifs");
    if (answer.explain) refuse("--svg --names", "--explain");
    if (svg.empty()) return refuse("--force", "a command that writes no file");
    if (answer.each) throw InvalidArgument("--svg draws one graph, so it cannot go with --each");
    require_writable(svg, detail::kChartFile, replace, {input, colours});
  }
  template <class Draw, class Rows>
  void save_chart(const Draw& draw, const Rows& rows) const {
    if (svg.empty()) return;
    const auto title =
        detail::text("Patterns of {} vertices{}{}", size, input == "-" ? "" : " in ",
                     input == "-" ? "" : std::filesystem::path(input).filename().string());
    detail::kChartFile.write(svg, draw(rows, title), replace);
  }
};

struct CensusArguments : PatternArguments {
  bool connected = false;
};

struct MotifArguments : PatternArguments {
  MotifOptions motifs;
};

// The columns that --names adds, each after a tab.
constexpr const char* kNamesHeader = "\tname\tedges";
std::string names_cells(const Pattern& pattern) {
  return detail::text("\t{}\t{}", common_name(pattern), edge_text(pattern));
}

void add_cliques(CommandLine& line, CliqueArguments& arguments) {
  line.flag("--largest", arguments.largest, "Name the vertices of one largest clique");
  arguments.add_graph(line);
  arguments.answer.add_each(line);
  arguments.answer.add_job(line);
}

void print_largest(const CliqueArguments& arguments, const Answer& answer, const Context& context) {
  std::vector<std::string> names;
  for (const Vertex v : largest_clique(answer.graph(), context)) {
    const auto name = answer.file().names[v];
    names.push_back(arguments.json ? name : table_cell(name));
  }
  answer.print({{"size", names.size()}, {"vertices", names}}, "", names);
}

int run_cliques(const CliqueArguments& arguments) {
  arguments.refuse("--directed --colours --edge-colours", "cliques");
  const AnswerFlags& flags = arguments.answer;
  flags.check_job(arguments);
  Sharing* const sharing = arguments.sharing;
  const Context whole = arguments.device.cpu_context(
      arguments.largest ? "a largest clique" : "the cliques of every size");
  const Context context = sharing != nullptr ? sharing->join(arguments, whole) : whole;
  return answer_graphs(arguments, arguments.answer.each, context, false, [&](const Answer& answer) {
    if (arguments.largest) return print_largest(arguments, answer, context);
    if (!arguments.answer.each) {
      Forecast forecast = clique_counts_forecast(answer.graph(), context);
      if (sharing != nullptr) forecast.seconds /= sharing->size();
      admit(arguments, forecast, context);
    }
    const auto counts = sharing != nullptr ? sharing->cliques(answer.graph(), flags, context)
                        : flags.job.empty()
                            ? clique_counts(answer.graph(), context)
                            : clique_counts_in_job(flags.job, answer.graph(), flags.work, context);
    if (sharing != nullptr && !sharing->is_first()) return;
    Json json{{"counts", Json::object()}};
    std::vector<std::string> rows;
    for (const auto& count : counts) {
      const auto size = rows.size() + 1;
      if (arguments.json) json["counts"][std::to_string(size)] = to_string(count);
      rows.push_back(detail::text("{}\t{}", size, to_string(count)));
    }
    answer.print(json, "", rows);
  });
}

void add_census(CommandLine& line, CensusArguments& arguments) {
  arguments.add_to(line);
  arguments.answer.add_sharing(line);
  line.flag("--connected", arguments.connected, "Show only the connected patterns");
}

void print_census(const CensusArguments& arguments, const Answer& answer, const Query& query,
                  const Counts& counts, std::size_t row) {
  const bool coloured = !arguments.colours.empty(),
             triads = answer.graph().is_directed() && arguments.size == 3 && !coloured;
  Json json{{"size", arguments.size}};
  std::vector<std::string> lines;
  std::vector<CensusRow> rows;
  for (std::size_t column = 0; column < counts.columns(); ++column) {
    const Pattern& pattern = query.patterns[column];
    const auto key = pattern_key(pattern), count = counts.text(row, column);
    if (!arguments.svg.empty()) rows.push_back({pattern, counts.at(row, column)});
    if (!arguments.json) {
      auto& line = lines.emplace_back(detail::text("{}\t{}", key, count));
      for (const auto& colour : pattern.colours()) line.append("\t").append(table_cell(colour));
      if (arguments.names) line += names_cells(pattern);
      if (triads && !arguments.names) line.append("\t").append(common_name(pattern));
    } else if (coloured) {
      Json& own = json["patterns"][column] = {{"count", count}};
      put_pattern(own, pattern);
      if (arguments.names)
        own.update({{"name", common_name(pattern)}, {"edges", edge_text(pattern)}});
    } else {
      json["counts"][key] = count;
      if (arguments.names || triads) json["names"][key] = common_name(pattern);
      if (arguments.names) json["edges"][key] = edge_text(pattern);
    }
  }
  std::string header = "pattern\tcount";
  for (unsigned v = 0; coloured && v < arguments.size; ++v) header += detail::text("\tcolour{}", v);
  answer.print(json, arguments.names ? header + kNamesHeader : "", lines);
  arguments.save_chart(census_svg, rows);
}

Asking asking_of(const CensusArguments& arguments) {
  arguments.check_chart();
  const auto query = [arguments](const Answer& answer) {
    // Some formats have colours that were not asked for.
    const auto colours = answer.graph().colour_names();
    Query all = census_query(arguments.size, answer.graph().is_directed(),
                             colours.first(arguments.colours.empty() ? 0 : colours.size()));
    if (arguments.connected) std::erase_if(all.patterns, std::not_fn(is_connected));
    return all;
  };
  return {false, arguments.colours.empty(), query,
          [arguments](const auto&... found) { print_census(arguments, found...); }};
}

int run_census(const CensusArguments& arguments) {
  const Asking asking = asking_of(arguments);
  return answer_query(arguments, arguments.answer, arguments.device.context(), asking);
}

void add_orbits(CommandLine& line, OrbitArguments& arguments) {
  line.number("--size", arguments.size, "The patterns' most vertices: up to 6, or 4 if directed",
              Need::required);
  line.flag("--edges", arguments.edges, "A row for each edge or arc, with the orbits of those");
  arguments.add_graph(line);
  arguments.answer.add_to(line);
  arguments.answer.add_sharing(line);
}

int run_orbits(const OrbitArguments& arguments) {
  const Asking asking =
      orbit_asking(arguments, arguments.size, arguments.edges, arguments.answer.each);
  return answer_query(arguments, arguments.answer, arguments.device.context(), asking);
}

void add_motifs(CommandLine& line, MotifArguments& arguments) {
  arguments.add_to(line);
  line.number("--samples", arguments.motifs.samples, "The number of random graphs; 100 by default");
  line.number("--seed", arguments.motifs.seed, "Chooses the random graphs; 0 by default");
  line.number("--switches", arguments.motifs.switches,
              "Switches for each edge of each random graph; 10 by default");
  line.choice(
      "--sides", {"keep", "ignore"}, [&](std::size_t i) { arguments.motifs.sides = i == 0; },
      "Whether the random graphs stay bipartite; by default, if the graph is clearly so");
}

Json motif_json(const MotifRow& row) {
  return {{"pattern", pattern_key(row.pattern)},
          {"count", to_string(row.count)},
          {"mean", row.mean},
          {"deviation", row.deviation},
          {"z", row.z},
          {"p", row.p},
          {"p_fewer", row.p_fewer},
          {"name", common_name(row.pattern)},
          {"edges", edge_text(row.pattern)}};
}

void print_motifs(const MotifArguments& arguments, const Answer& answer,
                  const std::vector<MotifRow>& found) {
  Json json{{"size", arguments.size},
            {"samples", arguments.motifs.samples},
            {"seed", std::to_string(arguments.motifs.seed)},
            {"switches", arguments.motifs.switches}};
  std::vector<std::string> rows;
  for (const auto& row : found) {
    if (arguments.json) json["motifs"].push_back(motif_json(row));
    rows.push_back(detail::text(
        "{}\t{}\t{:.10g}\t{:.6g}\t{:.4g}\t{:.4g}{}", pattern_key(row.pattern), to_string(row.count),
        row.mean, row.deviation, row.z, row.p, arguments.names ? names_cells(row.pattern) : ""));
  }
  answer.print(
      json,
      detail::text("pattern\tcount\tmean\tdeviation\tz\tp{}", arguments.names ? kNamesHeader : ""),
      rows);
}

int run_motifs(const MotifArguments& arguments) {
  arguments.check_chart();
  const Context context = arguments.device.context();
  MotifOptions options = arguments.motifs;
  options.method = arguments.answer.method;
  return answer_graphs(arguments, arguments.answer.each, context, false, [&](const Answer& answer) {
    // Some formats have colours that were not asked for.
    const Graph graph =
        detail::GraphAccess::with_only(answer.graph(), !arguments.colours.empty(), false);
    if (answer.first() && !arguments.motifs.sides && has_two_sides(graph)) {
      note("note: the random graphs keep the graph's two sides; pass --sides ignore to mix them");
    }
    const Forecast forecast = motifs_forecast(graph, arguments.size, options, context);
    if (arguments.answer.explain) {
      Query query = census_query(arguments.size, graph.is_directed());
      query.method = options.method;
      return answer.explain(
          QueryPlan(graph, query, context), forecast,
          detail::text("with {}: {:.2g} s\n", quantity(options.samples, "random graph"),
                       forecast.seconds));
    }
    admit(arguments, forecast, context);
    const auto rows = motifs(graph, arguments.size, options, context);
    if (answer.first() && std::ranges::all_of(rows, [](auto& row) { return row.deviation == 0; })) {
      note("note: the random graphs all had the same counts, so there are no z-scores");
    }
    print_motifs(arguments, answer, rows);
    arguments.save_chart(motifs_svg, rows);
  });
}

}  // namespace

Asking census_asking(const GraphArguments& arguments, unsigned size, bool connected) {
  CensusArguments census;
  static_cast<GraphArguments&>(census) = arguments;
  std::erase(census.given, "--force");
  census.size = size;
  census.connected = connected;
  return asking_of(census);
}

Asking orbit_asking(const GraphArguments& arguments, unsigned size, bool edges, bool each) {
  arguments.refuse("--colours --edge-colours", "orbits");
  const bool directed = arguments.read.directed;
  const Query orbits = orbit_query(size,
                                   !edges     ? Per::vertex
                                   : directed ? Per::arc
                                              : Per::edge,
                                   directed);
  Json json{{"size", size}};
  std::vector<std::string> columns;
  for (const Pattern& pattern : orbits.patterns) {
    columns.push_back(detail::text("o{}", columns.size()));
    // Orbits beyond those of ORCA are known by no other numbers.
    if ((directed || size > 5) && !each) json["orbits"].push_back(edge_text(pattern));
  }
  const auto print = [json, columns, per = orbits.per](const Answer& answer, const Query&,
                                                       const Counts& counts, std::size_t row) {
    answer.print_table(json, per, columns, counts, row);
  };
  return {false, true, [orbits](const Answer&) { return Query(orbits); }, print};
}

void add_network_commands(Commands& commands) {
  commands.add("cliques", add_cliques, run_cliques,
               "Count the cliques of every size, or name a largest");
  commands.add("census", add_census, run_census, "Count every induced pattern of one size");
  commands.add("orbits", add_orbits, run_orbits, "Give each vertex's graphlet degree vector");
  commands.add("motifs", add_motifs, run_motifs,
               "Compare each pattern's count with random graphs of the same degrees");
}

}  // namespace camelot::cli
