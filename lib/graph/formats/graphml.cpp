// GraphML. Graphs nested in nodes are part of the graph around them.
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graph/formats/xml.hpp"
#include "graph/read/declared.hpp"

namespace camelot::detail {
namespace {

class GraphmlReader : public XmlReader {
 public:
  GraphmlReader(const Source& source, GraphSink& sink)
      : XmlReader(source, "http://graphml.graphdrawing.org/"), sink_(sink) {}

 private:
  struct Key {
    std::string name;
    bool of_nodes = false, of_edges = false;
    std::string fallback{};
    bool is_weight = false, is_colour = false;
  };
  // A graph, a node or an edge that is open.
  struct Scope {
    bool directed = false;
    std::optional<std::size_t> node{}, edge{};
  };

  Content open(std::string_view name) override {
    if (depth() == 1) {
      require_root(name, GraphFormat::graphml);
    } else if (graph_) {
      return open_in_graph(name);
    } else if (depth() == 2 && name == "graph" && sink_.start()) {
      graph_.emplace(source());
      choose_keys(source().options.weights, &Key::is_weight);
      choose_keys(source().options.edge_colours, &Key::is_colour);
      return open_in_graph(name);
    } else if (depth() == 2 && name == "key") {
      const auto id = find("id").value_or("");
      source().budget.take(2 * sizeof(Key));
      key_ = &keys_[std::string(id)];
      *key_ = {std::string(find("attr.name").value_or(id)),
               is_among(find("for").value_or("all"), "node all"),
               is_among(find("for").value_or("all"), "edge all")};
    } else {
      return depth() == 3 && name == "default" ? Content::text : Content::nothing;
    }
    return Content::elements;
  }

  // A name goes before an id. NetworkX declares a name once for each type that its values have.
  void choose_keys(const std::string& wanted, bool Key::* is_kept) {
    if (wanted.empty()) return;
    bool named = false;
    for (auto& [id, key] : keys_) {
      key.*is_kept = key.of_edges && key.name == wanted;
      named |= key.*is_kept;
    }
    if (const auto key = keys_.find(wanted); !named && key != keys_.end())
      key->second.*is_kept = true;
  }

  Content open_in_graph(std::string_view name) {
    if (name == "node" || name == "edge") require_known_entities();
    Scope scope{scopes_.empty() ? false : scopes_.back().directed};
    if (name == "graph") {
      if (const auto way = find("edgedefault")) scope.directed = way == "directed";
    } else if (name == "node") {
      scope.node = graph_->add_node(require("id"), line());
    } else if (name == "edge") {
      const auto own = find("directed");
      scope.edge = graph_->add_edge(require("source"), require("target"),
                                    own ? own == "true" || own == "1" : scope.directed, line());
    } else if (name == "hyperedge" || name == "locator") {
      fail(excerpt(name) + " elements are not supported");
    } else {
      const auto key = name == "data" ? keys_.find(find("key").value_or("")) : keys_.end();
      if (key == keys_.end()) return Content::nothing;
      key_ = &key->second;
      return Content::text;
    }
    scopes_.push_back(scope);
    for (const Key* key : with_fallbacks_) {
      if (scope.node ? key->of_nodes && key->name != "name" && key->name != "label" : key->of_edges)
        describe(*key, key->fallback, /*is_default=*/true);
    }
    return Content::elements;
  }

  void describe(const Key& key, std::string_view value, bool is_default) {
    const Scope& scope = scopes_.back();
    if (scope.node) graph_->describe(*scope.node, key.name, value);
    if (scope.edge) graph_->describe_edge(*scope.edge, key.name, value);
    if (scope.edge && key.is_weight) graph_->keep(*scope.edge, value, is_default);
    if (scope.edge && key.is_colour) graph_->keep_colour(*scope.edge, value, is_default);
  }

  void take_text(std::string_view value) override {
    if (graph_) {
      describe(*key_, value, /*is_default=*/false);
    } else if (!value.empty()) {
      key_->fallback = value;
      if (with_fallbacks_.size() == kMaxDefaults)
        fail(text("more than {} keys have defaults", kMaxDefaults));
      with_fallbacks_.push_back(key_);
    }
  }

  void close() override {
    if (!graph_) return;
    scopes_.pop_back();
    if (!scopes_.empty()) return;
    auto parsed = graph_->finish(false);
    graph_.reset();
    sink_.put(std::move(parsed));
  }

  GraphSink& sink_;
  std::map<std::string, Key, std::less<>> keys_;
  std::vector<const Key*> with_fallbacks_;
  Key* key_ = nullptr;  // The one that is being declared, or whose value is being read.
  std::optional<DeclaredGraph> graph_;
  std::vector<Scope> scopes_;
};

}  // namespace

void read_graphml(const Source& source, GraphSink& sink) {
  GraphmlReader(source, sink).read();
  if (sink.count() == 0) throw LineError(0, "there is no <graph>");
}

}  // namespace camelot::detail
