#include "question.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "camelot/core/error.hpp"
#include "camelot/count/display.hpp"
#include "core/text.hpp"
#include "graph/pattern_text.hpp"
#include "graph/symmetry.hpp"
#include "graph_input.hpp"

namespace camelot::cli {
namespace {

void note_missing_colours(const std::vector<Pattern>& patterns, const Graph& graph) {
  std::set<std::string> of_vertices, of_edges;
  for (const Pattern& pattern : patterns) {
    for (unsigned u = 0; u < pattern.vertex_count(); ++u) {
      for (const auto& colour : pattern.colour_choices(u)) of_vertices.insert(colour);
    }
    if (!pattern.has_edge_colours() || !graph.has_edge_colours()) continue;
    const detail::PatternLabels labels(pattern);
    for (const ArcRule& rule : labels.rules) {
      for (const auto& any_of : rule.colours) of_edges.insert(any_of.begin(), any_of.end());
      of_edges.insert(rule.banned.begin(), rule.banned.end());
    }
  }
  for (const auto& colour : of_vertices) {
    if (!std::ranges::binary_search(graph.colour_names(), colour))
      note(detail::text("note: no vertex has the colour \"{}\"", colour));
  }
  for (const auto& colour : of_edges) {
    if (!std::ranges::binary_search(graph.edge_colour_names(), colour))
      note(detail::text("note: no edge has the colour \"{}\"", colour));
  }
}

}  // namespace

void note_question(const std::optional<Pattern>& pattern, std::string_view counted) {
  if (!pattern) return note("question: the six-fold sum of the weights, modulo their prime");
  auto line = detail::text("question: {} {} of {}, with {} vertices and {}",
                           pattern->is_induced() ? "induced" : "all", counted, pattern->text(),
                           pattern->vertex_count(),
                           pattern->is_directed() ? quantity(pattern->arcs().size(), "arc")
                                                  : quantity(pattern->edge_count(), "edge"));
  const char* before = ", coloured ";
  for (const auto& colour : pattern->colours())
    line.append(std::exchange(before, ",")).append(colour);
  note(line);
}

void note_question(const Pattern& pattern, const Graph& graph, std::string_view counted) {
  note_question(pattern, counted);
  if (!pattern.is_induced() && !is_connected(pattern)) {
    note(
        "note: the pattern is not connected, and a copy's parts may be joined in the graph; pass "
        "--induced to keep them apart");
  }
  if (graph.is_directed() && !pattern.is_directed() && pattern.edge_count() != 0) {
    note(
        "note: the graph is directed, so each edge of the pattern is a mutual pair; write arcs as "
        "0>1, or leave out --directed");
  }
  if (graph.is_coloured() && pattern.colours().empty()) {
    note("note: the pattern takes vertices of any colour; pass --pattern-colours to choose them");
  }
  note_missing_colours({pattern}, graph);
}

void note_questions(const std::vector<Pattern>& patterns, const Graph& graph,
                    std::string_view counted) {
  constexpr std::size_t kMostNoted = 10;
  if (patterns.size() > kMostNoted) {
    note(detail::text("question: the {} of each of {} patterns", counted, patterns.size()));
    return note_missing_colours(patterns, graph);
  }
  for (const Pattern& pattern : patterns) note_question(pattern, graph, counted);
}

void add_patterns(CommandLine& line, QuestionArguments& arguments) {
  line.text("GRAPH", arguments.input, "A graph file, or - for standard input");
  line.repeated(
      "--pattern", arguments.patterns,
      "A name (K6, C6, P6, star6, wheel6, K3,3, paw, diamond, prism), edges (0-1,1-2,2-0), "
      "arcs ('A>B,B>C'), colours and absences ('0-1:neg,1-2,no 0-2'), g6:STRING, or a graph file. "
      "For several, repeat it");
  line.flag("--induced", arguments.induced, "Only induced copies");
  line.repeated(
      "--pattern-colours,--pattern-colors", arguments.pattern_colours,
      "The colours of the pattern's vertices, in order, such as 'red,red|blue,*'; * is any");
  add_reading(line, arguments);
}

void add_question(CommandLine& line, QuestionArguments& arguments) {
  add_patterns(line, arguments);
  line.text("--form", arguments.form,
            "A classic instance of weights, in place of GRAPH and the pattern");
}

std::vector<std::string> QuestionArguments::files() const {
  auto all = patterns;
  all.insert(all.end(), {input, form, colours});
  return all;
}

AskedPatterns::AskedPatterns(const QuestionArguments& arguments) : arguments_(arguments) {
  if (arguments.input.empty()) throw InvalidArgument("GRAPH or --form is required");
  if (arguments.patterns.empty()) throw InvalidArgument("--pattern is required");
  auto colours = arguments.pattern_colours;
  if (colours.size() > 1 && colours.size() != arguments.patterns.size())
    throw InvalidArgument(
        "give --pattern-colours once for all patterns, or once for each --pattern");
  colours.resize(arguments.patterns.size(), colours.empty() ? "" : std::string(colours[0]));
  for (std::size_t i = 0; i < colours.size(); ++i) {
    for (auto& source :
         detail::PatternSource::all(arguments.patterns[i], arguments.read.directed)) {
      const auto listed = detail::split_at(colours[i], ',').size();
      if (const unsigned size = source.shape().vertex_count();
          !colours[i].empty() && listed != size) {
        throw InvalidArgument(
            detail::text("--pattern-colours has {}, but the pattern has {} vertices",
                         quantity(listed, "colour"), size));
      }
      names_.push_back(source.name());
      colour_lists_.push_back(colours[i]);
      sources_.push_back(std::move(source));
    }
  }
  const auto has_edges = [](const auto& source) {
    return !source.shape().is_directed() && source.shape().edge_count() != 0;
  };
  if (is_directed() && !arguments.read.directed && std::ranges::any_of(sources_, has_edges)) {
    throw InvalidArgument("some patterns have arcs and some have edges; count them apart",
                          {{Setting::directed, "", "to take each edge for a mutual pair"}});
  }
}

bool AskedPatterns::is_directed() const {
  return std::ranges::any_of(sources_,
                             [](const auto& source) { return source.shape().is_directed(); });
}

std::vector<Pattern> AskedPatterns::in(const GraphFile& file) const {
  std::vector<Pattern> patterns;
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    auto names = detail::ColourNames::of(file);
    const bool is_listed = !colour_lists_[i].empty();
    Pattern pattern = sources_[i].coloured(names, !is_listed);
    if (is_listed) {
      std::vector<std::vector<std::string>> choices;
      for (const auto written : detail::split_at(colour_lists_[i], ','))
        choices.push_back(detail::colour_choices_in(written, file.graph.colour_names()));
      pattern = pattern.with_colour_choices(std::move(choices));
    }
    if (!pattern.colours().empty() && !names.vertices) {
      throw InvalidArgument(is_listed
                                ? "--pattern-colours needs the graph's colours, from --colours"
                                : "the pattern has colours; give the graph some, with --colours");
    }
    patterns.push_back(arguments_.induced ? pattern.induced() : pattern);
  }
  return patterns;
}

FormCounter asked_weights(const QuestionArguments& arguments) {
  if (!arguments.input.empty() || !arguments.patterns.empty() || arguments.induced) {
    throw InvalidArgument("--form takes the place of GRAPH, --pattern and --induced");
  }
  if (!arguments.pattern_colours.empty() || !arguments.colours.empty() || arguments.read.directed) {
    throw InvalidArgument("the weights of --form have no colours and no directions");
  }
  arguments.refuse(kReadingFlags, "--form");
  FormCounter counter(classic::read_instance(arguments.form));
  note(detail::text("weights: n = {}, modulo {}", counter.instance().side(),
                    counter.instance().prime()));
  note_question(std::nullopt);
  return counter;
}

}  // namespace camelot::cli
