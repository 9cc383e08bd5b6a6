// Graphviz's DOT. Subgraphs are merged, and ports are passed over.
//
// The grammar is not a library's: Boost.Graph 1.74 refuses 17 of Graphviz's 60 examples, and
// Graphviz's own library is under the EPL.
#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "graph/formats/dot_tokens.hpp"
#include "graph/read/declared.hpp"

namespace camelot::detail {
namespace {

class DotGraph {
 public:
  DotGraph(const Source& source, DotTokens& tokens)
      : source_(source), tokens_(tokens), graph_(source) {}

  void read() {
    is_strict_ = tokens_.take("strict");
    is_directed_ = tokens_.take("digraph");
    if (!is_directed_ && !tokens_.take("graph")) tokens_.fail_expected("graph or digraph");
    if (tokens_.is_id()) tokens_.id("a name");
    read_block(scopes_.emplace_back());
  }

  Parsed finish() {
    const auto is_given = [](const Join& join) { return !join.weight.empty(); };
    // An edge weighs 1 unless it is told otherwise.
    const bool has_default =
        source_.options.weights == "weight" && std::ranges::any_of(joins_, is_given);
    for (std::size_t i = 0; i < joins_.size(); ++i) {
      if (is_given(joins_[i]) || has_default)
        graph_.keep(i, is_given(joins_[i]) ? joins_[i].weight : "1");
      if (!joins_[i].colour.empty()) graph_.keep_colour(i, joins_[i].colour);
    }
    // People name their nodes, and programs number them.
    const bool is_numbered =
        std::ranges::all_of(ids_, [](auto id) { return to_natural(id).has_value(); });
    Parsed parsed = graph_.finish(is_directed_, /*may_rename=*/is_numbered);
    if (turned_line_ != 0) {
      parsed.note(turned_line_, text("edges are read as {} says, though dir draws some otherwise",
                                     is_directed_ ? "->" : "--"));
    }
    if (hidden_line_ != 0) parsed.note(hidden_line_, "invisible edges are read as edges");
    return parsed;
  }

 private:
  using Attributes = std::map<std::string_view, std::string_view>;
  using Nodes = std::vector<std::size_t>;
  // The graph, or a subgraph.
  struct Scope {
    Scope* parent = nullptr;
    std::size_t depth = 0;
    Attributes for_nodes{}, for_edges{};
    std::set<std::size_t> members{};
    std::map<std::string_view, Scope*> named{};
  };
  struct Join {
    std::string_view weight, colour;
  };
  // About what a place in a tree or a hash table takes.
  static constexpr double kEntryBytes = 64;

  void read_block(Scope& scope) {
    tokens_.expect("{");
    while (!tokens_.take("}")) {
      read_statement(scope);
      tokens_.take(";");
    }
  }

  void read_statement(Scope& scope) {
    Attributes own;
    if (tokens_.is("node") || tokens_.is("edge") || tokens_.is("graph")) {
      Attributes& defaults = tokens_.take("node")   ? scope.for_nodes
                             : tokens_.take("edge") ? scope.for_edges
                                                    : (tokens_.take("graph"), own);
      if (!tokens_.is("[")) tokens_.fail_expected("\"[\"");
      const std::size_t before = defaults.size();
      read_attributes(defaults);
      return source_.budget.take(kEntryBytes * (defaults.size() - before));
    }
    const std::size_t line = tokens_.line();
    // A subgraph stands for the nodes that it has at the end of the statement.
    std::vector<std::pair<Nodes, const Scope*>> ends;
    const char* const joiner = is_directed_ ? "->" : "--";
    do {
      if (tokens_.is("{") || tokens_.is("subgraph")) {
        ends.emplace_back(Nodes(), &read_subgraph(scope));
        continue;
      }
      const auto id = tokens_.id(ends.empty() ? "a statement or \"}\"" : "a node");
      if (ends.empty() && tokens_.take("=")) return void(tokens_.id("a value"));
      ends.emplace_back(read_nodes(id, scope), nullptr);
    } while (tokens_.take(joiner));
    if (tokens_.is("->") || tokens_.is("--"))
      tokens_.fail_expected(text("{} in a {}", joiner, is_directed_ ? "digraph" : "graph"));
    read_attributes(own);
    if (ends.size() == 1) {
      for (const std::size_t node : ends[0].first) describe_node(node, own);
      return;
    }
    for (auto& [nodes, subgraph] : ends) {
      if (subgraph != nullptr) nodes.assign(subgraph->members.begin(), subgraph->members.end());
    }
    const Attributes defaults = inherited(scope, &Scope::for_edges);
    for (std::size_t i = 1; i < ends.size(); ++i) {
      for (const std::size_t from : ends[i - 1].first) {
        for (const std::size_t to : ends[i].first) add_edge(from, to, defaults, own, line);
      }
    }
  }

  const Scope& read_subgraph(Scope& parent) {
    if (parent.depth == kMaxNesting)
      throw LineError(tokens_.line(), text("subgraphs are nested more than {} deep", kMaxNesting));
    Scope* unnamed = nullptr;
    Scope*& scope =
        tokens_.take("subgraph") && tokens_.is_id() ? parent.named[tokens_.id("a name")] : unnamed;
    if (scope == nullptr) {
      source_.budget.take(sizeof(Scope) + kEntryBytes);
      scope = &scopes_.emplace_back(Scope{&parent, parent.depth + 1});
    }
    read_block(*scope);
    return *scope;
  }

  Nodes read_nodes(std::string_view id, Scope& scope) {
    for (Nodes nodes;; id = tokens_.id("a node")) {
      const auto [found, is_new] = places_.try_emplace(id, ids_.size());
      const std::size_t node = nodes.emplace_back(found->second);
      if (is_new) {
        source_.budget.take(kEntryBytes);
        source_.budget.push(ids_, id);
        describe_node(graph_.add_node(id, tokens_.line()), inherited(scope, &Scope::for_nodes));
      }
      for (Scope* in = &scope; in->parent != nullptr && in->members.insert(node).second;
           in = in->parent)
        source_.budget.take(kEntryBytes);
      while (tokens_.take(":")) tokens_.id("a port");
      if (!tokens_.take(",")) return nodes;
    }
  }

  void read_attributes(Attributes& attributes) {
    while (tokens_.take("[")) {
      while (!tokens_.take("]")) {
        const auto name = tokens_.id("an attribute or \"]\"");
        tokens_.expect("=");
        attributes[name] = tokens_.id("a value");
        require_few(attributes);
        if (!tokens_.take(",")) tokens_.take(";");
      }
    }
  }

  // Each is given to any number of nodes or edges.
  void require_few(const Attributes& attributes) const {
    constexpr std::size_t kMostAttributes = 200;
    if (attributes.size() > kMostAttributes)
      throw LineError(tokens_.line(), text("there are more than {} attributes", kMostAttributes));
  }

  [[nodiscard]] Attributes inherited(const Scope& scope, Attributes Scope::* kind) const {
    Attributes all;
    for (const Scope* in = &scope; in != nullptr; in = in->parent)
      all.insert((in->*kind).begin(), (in->*kind).end());
    require_few(all);
    return all;
  }

  void describe_node(std::size_t node, const Attributes& attributes) {
    for (const auto& [name, value] : attributes) {
      if (!name.empty()) graph_.describe(node, name, value == "\\N" ? ids_[node] : value);
    }
  }

  void add_edge(std::size_t from, std::size_t to, const Attributes& defaults, const Attributes& own,
                std::size_t line) {
    // Two subgraphs give the product of their sizes.
    constexpr std::size_t kEdgeAllowance = 10'000'000;
    if (const auto most = std::max(kEdgeAllowance, source_.text.size()); ++listed_ > most) {
      throw LineError(
          line, text("there are more edges than the limit of {} for a file of this size", most));
    }
    // In a strict graph, a repeat changes the edge.
    std::size_t edge = joins_.size();
    if (is_strict_) {
      const bool turns = !is_directed_ && from > to;
      edge = edges_.try_emplace(turns ? to << 32 | from : from << 32 | to, edge).first->second;
      source_.budget.take(kEntryBytes);
    }
    if (edge == joins_.size()) {
      source_.budget.push(joins_, {});
      describe_edge(graph_.add_edge(ids_[from], ids_[to], std::nullopt, line), defaults, line);
    }
    describe_edge(edge, own, line);
  }

  void describe_edge(std::size_t edge, const Attributes& attributes, std::size_t line) {
    for (const auto& [name, value] : attributes) {
      if (name.empty()) continue;
      graph_.describe_edge(edge, name, value);
      if (name == source_.options.weights) joins_[edge].weight = trimmed(value);
      if (name == source_.options.edge_colours) joins_[edge].colour = value;
      const bool is_turned = name == "dir" && !value.empty() && source_.options.directed &&
                             !is_among(value, is_directed_ ? "forward" : "none both");
      if (is_turned && turned_line_ == 0) turned_line_ = line;
      if (name == "style" && value.find("invis") != value.npos && hidden_line_ == 0)
        hidden_line_ = line;
    }
  }

  const Source& source_;
  DotTokens& tokens_;
  DeclaredGraph graph_;
  bool is_strict_ = false, is_directed_ = false;
  std::deque<Scope> scopes_;
  std::vector<std::string_view> ids_;
  std::unordered_map<std::string_view, std::size_t> places_;
  std::unordered_map<std::uint64_t, std::size_t> edges_;
  std::vector<Join> joins_;
  std::size_t listed_ = 0, turned_line_ = 0, hidden_line_ = 0;
};

}  // namespace

bool is_dot(const Source& source) try {
  DotTokens tokens(source);
  const bool is_sure = tokens.take("strict") || tokens.is("digraph");
  if (!tokens.take("digraph") && !tokens.take("graph")) return false;
  if (tokens.is_id()) tokens.id("a name");
  if (!tokens.is("{")) return false;
  // Otherwise it is NetworkX's row for a vertex named graph.
  return is_sure || !(tokens.rest().starts_with('\'') || tokens.rest().starts_with('}'));
} catch (const LineError&) {
  return false;
}

void read_dot(const Source& source, GraphSink& sink) {
  for (DotTokens tokens(source); !tokens.at_end(); tokens.take(";")) {
    // A graph that is passed over need not have what the options ask for.
    const double held = source.budget.held();
    DotGraph graph(source, tokens);
    graph.read();
    sink.start() ? sink.put(graph.finish()) : source.budget.restore(held);
  }
}

}  // namespace camelot::detail
