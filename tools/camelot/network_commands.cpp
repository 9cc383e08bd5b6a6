// The commands that describe a network: its vertices and edges, and its motifs.
#include <algorithm>

#include "answers.hpp"
#include "camelot/count/display.hpp"
#include "camelot/count/orbits.hpp"
#include "core/text.hpp"

namespace camelot::cli {
namespace {

int run_orbits(const Arguments& arguments) {
  arguments.refuse("--directed --colours", "orbits");
  const Context context = arguments.device.cpu_context("orbits");
  return answer_graphs(arguments, context, false, [&](const Answer& answer) {
    const auto counts = arguments.edges ? edge_orbits(answer.graph(), arguments.size, context)
                                        : vertex_orbits(answer.graph(), arguments.size, context);
    const auto width = counts.columns();
    std::vector<std::string> columns(width);
    for (std::size_t orbit = 0; orbit < width; ++orbit) columns[orbit] = detail::text("o{}", orbit);
    auto wide = counts.high_words().begin();
    const auto add_counts = [&](Table& table, std::size_t row) {
      const auto first_wide = wide;
      while (wide != counts.high_words().end() && wide->index / width == row) ++wide;
      if (wide == first_wide)
        return table.add_counts(counts.low_words().subspan(row * width, width));
      for (std::size_t orbit = 0; orbit < width; ++orbit) table.add_count(counts.at(row, orbit));
    };
    answer.print_table({{"size", arguments.size}}, arguments.edges ? Per::edge : Per::vertex,
                       columns, add_counts);
  });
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

void print_motifs(const Arguments& arguments, const Answer& answer,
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

int run_motifs(const Arguments& arguments) {
  const Context context = arguments.device.context();
  return answer_graphs(arguments, context, false, [&](const Answer& answer) {
    if (answer.first() && !arguments.motifs.sides && has_two_sides(answer.graph())) {
      note("note: the random graphs keep the graph's two sides; pass --sides ignore to mix them");
    }
    const auto rows = motifs(answer.graph(), arguments.size, arguments.motifs, context);
    if (answer.first() && std::ranges::all_of(rows, [](auto& row) { return row.deviation == 0; })) {
      note("note: the random graphs all had the same counts, so there are no z-scores");
    }
    print_motifs(arguments, answer, rows);
    answer.save_chart([&](const std::string& title) { return motifs_svg(rows, title); });
  });
}

}  // namespace

void add_network_commands(Commands& commands) {
  Arguments& arguments = commands.arguments();
  auto orbits = commands.add("orbits", run_orbits, "Give each vertex's graphlet degree vector");
  orbits.number("--size", arguments.size, "The patterns' most vertices, up to 5", Need::required);
  orbits.flag("--edges", arguments.edges, "A row for each edge, with the orbits of edges");
  add_graph(orbits, arguments);

  auto motifs = commands.add("motifs", run_motifs,
                             "Compare each pattern's count with random graphs of the same degrees");
  motifs.number("--size", arguments.size, "The patterns' vertices: 3 to 6, or 3 or 4 if directed",
                Need::required);
  motifs.number("--samples", arguments.motifs.samples,
                "The number of random graphs; 100 by default");
  motifs.number("--seed", arguments.motifs.seed, "Chooses the random graphs; 0 by default");
  motifs.number("--switches", arguments.motifs.switches,
                "Switches for each edge of each random graph; 10 by default");
  motifs.choice(
      "--sides", {"keep", "ignore"}, [&](std::size_t i) { arguments.motifs.sides = i == 0; },
      "Whether the random graphs stay bipartite; by default, if the graph is clearly so");
  add_display(motifs, arguments);
  add_graph(motifs, arguments);
}

}  // namespace camelot::cli
