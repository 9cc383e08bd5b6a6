#include "question.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "camelot/core/error.hpp"
#include "camelot/count/display.hpp"
#include "core/text.hpp"
#include "graph/pattern_text.hpp"
#include "graph_input.hpp"

namespace camelot::cli {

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
  for (const auto& colour : std::set(pattern.colours().begin(), pattern.colours().end())) {
    if (colour != Pattern::kAnyColour &&
        !std::ranges::binary_search(graph.colour_names(), colour)) {
      note(detail::text("note: no vertex has the colour \"{}\"", colour));
    }
  }
}

void add_question(CommandLine& line, QuestionArguments& arguments) {
  line.text("GRAPH", arguments.input, "A graph file, or - for standard input");
  line.repeated(
      "--pattern", arguments.patterns,
      "A name (K6, C6, P6, star6, wheel6, K3,3, paw, diamond, prism), edges (0-1,1-2,2-0), "
      "arcs ('0>1,1>2'), g6:STRING, or a graph file. To count several, repeat it");
  line.flag("--induced", arguments.induced, "Count only induced copies");
  line.repeated("--pattern-colours,--pattern-colors", arguments.pattern_colours,
                "The colours of the pattern's vertices, in order, such as 'red,red,*'; * is any");
  line.text("--form", arguments.form,
            "A classic instance of weights, in place of GRAPH and the pattern");
  add_reading(line, arguments);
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
    for (const auto& name : detail::pattern_names_in(arguments.patterns[i])) add(name, colours[i]);
  }
  const auto has_edges = [](const auto& source) {
    return !source.shape().is_directed() && source.shape().edge_count() != 0;
  };
  if (is_directed() && !arguments.read.directed && std::ranges::any_of(sources_, has_edges)) {
    throw InvalidArgument("some patterns have arcs and some have edges; count them apart",
                          {{Setting::directed, "", "to take each edge for a mutual pair"}});
  }
}

void AskedPatterns::add(const std::string& name, const std::string& colour_list) {
  names_.push_back(name);
  const Pattern& shape = sources_.emplace_back(name, arguments_.read.directed).shape();
  auto& listed = listed_.emplace_back();
  if (colour_list.empty()) return;
  const auto colours = detail::split_at_commas(colour_list);
  if (colours.size() != shape.vertex_count()) {
    throw InvalidArgument(detail::text("--pattern-colours has {}, but the pattern has {} vertices",
                                       quantity(colours.size(), "colour"), shape.vertex_count()));
  }
  listed = shape.with_colours({colours.begin(), colours.end()});
  if (!listed->colours().empty() && arguments_.colours.empty()) {
    throw InvalidArgument("--pattern-colours needs the graph's colours, from --colours");
  }
}

bool AskedPatterns::is_directed() const {
  return std::ranges::any_of(sources_,
                             [](const auto& source) { return source.shape().is_directed(); });
}

std::vector<Pattern> AskedPatterns::in(const GraphFile& file) const {
  std::vector<Pattern> patterns;
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    const Pattern pattern =
        listed_[i] ? *listed_[i]
                   : sources_[i].coloured(file.graph.is_coloured() ? &file.colour_name : nullptr);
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

Question::Question(const QuestionArguments& arguments, const Context& context) {
  if (!arguments.form.empty()) {
    weights_ = asked_weights(arguments);
  } else {
    const AskedPatterns asked(arguments);
    if (asked.names().size() > 1)
      throw InvalidArgument(
          detail::text("a proof is of one pattern, and these are {}; name one, such as {}",
                       asked.names().size(), asked.names()[0]));
    const GraphFile file = load_graph(arguments, context, asked.is_directed());
    pattern_ = asked.in(file)[0];
    graph_.emplace(file.graph);
    note_question(*pattern_, graph_->graph());
  }
}

ProofPlan Question::plan(const ProofOptions& options, const Context& context) const {
  return weights_ ? weights_->plan(options, context) : graph_->plan(*pattern_, options, context);
}

Verdict Question::verify(const Certificate& certificate, const VerifyOptions& options,
                         const Context& context) const {
  return weights_ ? weights_->verify(certificate, options, context)
                  : graph_->verify(*pattern_, certificate, options, context);
}

}  // namespace camelot::cli
