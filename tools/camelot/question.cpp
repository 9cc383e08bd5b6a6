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

void note_question(const std::optional<Pattern>& pattern) {
  if (!pattern) return note("question: the six-fold sum of the weights, modulo their prime");
  auto line = detail::text("question: {} of {}, with {} vertices and {}",
                           pattern->is_induced() ? "induced copies" : "all copies", pattern->text(),
                           pattern->vertex_count(),
                           pattern->is_directed() ? quantity(pattern->arcs().size(), "arc")
                                                  : quantity(pattern->edge_count(), "edge"));
  const char* before = ", coloured ";
  for (const auto& colour : pattern->colours())
    line.append(std::exchange(before, ",")).append(colour);
  note(line);
}

void note_question(const Pattern& pattern, const Graph& graph) {
  note_question(pattern);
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

void add_question(CommandLine& line, Arguments& arguments) {
  line.text("GRAPH", arguments.input, "A graph file, or - for standard input");
  line.text("--pattern", arguments.pattern,
            "A name (K6, C6, P6, star6, wheel6, K3,3, paw, diamond, prism), edges (0-1,1-2,2-0), "
            "arcs ('0>1,1>2'), g6:STRING, or a graph file");
  line.flag("--induced", arguments.induced, "Count only induced copies");
  line.text("--pattern-colours,--pattern-colors", arguments.pattern_colours,
            "The colours of the pattern's vertices, in order, such as 'red,red,*'; * is any");
  line.text("--form", arguments.form,
            "A classic instance of weights, in place of GRAPH and the pattern");
  add_reading(line, arguments);
}

namespace {

detail::PatternSource source_of(const Arguments& arguments) {
  if (arguments.input.empty()) throw InvalidArgument("GRAPH or --form is required");
  if (arguments.pattern.empty()) throw InvalidArgument("--pattern is required");
  return {arguments.pattern, arguments.read.directed};
}

}  // namespace

AskedPattern::AskedPattern(const Arguments& arguments)
    : arguments_(arguments), source_(source_of(arguments)) {
  if (arguments.pattern_colours.empty()) return;
  const Pattern& shape = source_.shape();
  const auto colours = detail::split_at_commas(arguments.pattern_colours);
  if (colours.size() != shape.vertex_count()) {
    throw InvalidArgument(detail::text("--pattern-colours has {}, but the pattern has {} vertices",
                                       quantity(colours.size(), "colour"), shape.vertex_count()));
  }
  listed_ = shape.with_colours({colours.begin(), colours.end()});
  if (!listed_->colours().empty() && arguments.colours.empty()) {
    throw InvalidArgument("--pattern-colours needs the graph's colours, from --colours");
  }
}

Pattern AskedPattern::in(const GraphFile& file) const {
  const Pattern pattern =
      listed_ ? *listed_ : source_.coloured(file.graph.is_coloured() ? &file.colour_name : nullptr);
  return arguments_.induced ? pattern.induced() : pattern;
}

FormCounter asked_weights(const Arguments& arguments) {
  if (!arguments.input.empty() || !arguments.pattern.empty() || arguments.induced) {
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

Question::Question(const Arguments& arguments, const Context& context) {
  if (!arguments.form.empty()) {
    weights_ = asked_weights(arguments);
  } else {
    const AskedPattern asked(arguments);
    const GraphFile file = load_graph(arguments, context, asked.is_directed());
    pattern_ = asked.in(file);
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
