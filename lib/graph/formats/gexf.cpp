// GEXF 1.1 to 1.3, for graphs that are flat and do not change in time.
#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graph/formats/xml.hpp"
#include "graph/read/declared.hpp"
#include "graph/tables/column_names.hpp"

namespace camelot::detail {
namespace {

class GexfReader : public XmlReader {
 public:
  GexfReader(const Source& source, GraphSink& sink) : XmlReader(source), sink_(sink) {}

 private:
  struct Attribute {
    std::string title;
    bool is_list = false;
  };
  // What is declared for the nodes, or for the edges.
  struct Class {
    std::map<std::string, Attribute, std::less<>> by_id;
    std::vector<std::pair<std::string, std::string>> defaults;  // Each after its attribute's id.
    bool is_used = false;
  };

  Content open(std::string_view name) override {
    if (depth() == 1) {
      require_root(name, GraphFormat::gexf);
      return Content::elements;
    }
    require_known_entities();
    if (depth() == 2) return name == "graph" && sink_.start() ? open_graph() : Content::nothing;
    if (item_depth_ != 0) return open_in_item(name);
    if (name == "node" || name == "edge") {
      open_item(name == "edge");
    } else if (name == "attributes") {
      const auto kind = lower_case(require("class"));
      if (kind != "node" && kind != "edge") return Content::nothing;
      of_edges_ = kind == "edge";
    } else if (name == "attribute") {
      if (current().is_used) fail("attributes must be declared before the nodes or edges");
      declared_ = require("id");
      const auto title = find("title").value_or(declared_);
      source().budget.take(4 * sizeof(Attribute) + declared_.size() + title.size());
      const Attribute attribute{std::string(title), find("type").value_or("").starts_with("list")};
      if (!current().by_id.emplace(declared_, attribute).second)
        fail(text("the attribute {} is declared twice", excerpt(declared_)));
      has_titled_weights_ |= of_edges_ && title == source().options.weights;
      has_titled_colours_ |= of_edges_ && title == source().options.edge_colours;
    } else if (name != "nodes" && name != "edges") {
      return name == "default" ? Content::text : Content::nothing;
    }
    return Content::elements;
  }

  Content open_graph() {
    const auto type = find("defaultedgetype").value_or("undirected");
    const auto directed = is_arc(type);
    if (!directed) fail("expected directed, undirected or mutual, found " + excerpt(type));
    directed_ = *directed;
    graph_.emplace(source());
    classes_ = {};
    unweighted_.clear();
    has_weights_ = has_titled_weights_ = has_titled_colours_ = false;
    return Content::elements;
  }

  static std::optional<bool> is_arc(std::string_view type) {
    const auto word = lower_case(trimmed(type));
    if (!is_among(word, "directed undirected mutual")) return std::nullopt;
    return word == "directed";
  }

  void open_item(bool is_edge) {
    if (is_timed()) refuse_dynamic();
    if (!is_edge && find("pid")) refuse_hierarchy();
    of_edges_ = is_edge;
    item_depth_ = depth();
    current().is_used = true;
    const auto type = find("type");
    const auto directed = is_arc(type.value_or(""));
    item_ = is_edge ? graph_->add_edge(require("source"), require("target"), directed, line())
                    : graph_->add_node(require("id"), line());
    is_weighted_ = false;
    for (const auto& [id, value] : current().defaults) give(id, value, /*is_default=*/true);
    for (const char* name : {"label", "weight", "kind"}) {
      if (const auto value = find(name)) describe(name, *value);
    }
    // NetworkX puts an attribute of this name where the direction belongs.
    if (type && !directed) describe("type", *type);
  }

  Content open_in_item(std::string_view name) {
    if (name == "attvalues") return Content::elements;
    if (name == "spells" || name == "slices" || name == "parents") return Content::elements;
    if (name == "spell" || name == "slice") refuse_dynamic();
    if (is_among(name, "parent nodes node edges edge")) refuse_hierarchy();
    if (name == "attvalue")
      give(find("id") && !find("for") ? require("id") : require("for"), require("value"), false);
    return Content::nothing;
  }

  void give(std::string_view id, std::string_view value, bool is_default) {
    const ReadOptions& options = source().options;
    const auto found = current().by_id.find(id);
    const bool is_declared = found != current().by_id.end();
    std::string_view name = is_declared ? found->second.title : id;
    // A title goes before an id.
    if (of_edges_ && !id.empty() &&
        ((id == options.weights && !has_titled_weights_) ||
         (id == options.edge_colours && !has_titled_colours_))) {
      name = id;
    }
    const bool is_colour = name == (of_edges_ ? options.edge_colours : options.colour_attribute);
    const bool is_kept = is_colour || (of_edges_ && name == options.weights);
    const bool is_name = !of_edges_ && (name == "name" || name == "label");
    if (!is_default && is_timed()) {
      if (is_kept || (of_edges_ && is_weight_name(name))) refuse_dynamic();
      if (is_name) return;
    }
    if (!is_kept && (name == "networkx_key" || (is_name && is_default))) return;
    value = trimmed(value);
    if (!of_edges_ || !is_colour || !is_declared || !found->second.is_list ||
        !value.starts_with('[') || !value.ends_with(']')) {
      return describe(name, value, is_default);
    }
    // Version 1.3 has [a, b] for a|b.
    if (value.find_first_of("\"'") != value.npos)
      fail(text("the list {} has quotes; write its colours as a|b", excerpt(value)));
    std::string members(value.substr(1, value.size() - 2));
    std::ranges::replace(members, ',', '|');
    describe(name, members, is_default);
  }

  void describe(std::string_view name, std::string_view value, bool is_default = false) {
    if (name.empty()) return;
    if (!of_edges_) return graph_->describe(item_, name, value);
    graph_->describe_edge(item_, name, value);
    if (name == source().options.edge_colours) graph_->keep_colour(item_, value, is_default);
    if (name != source().options.weights) return;
    graph_->keep(item_, trimmed(value), is_default);
    is_weighted_ = has_weights_ = true;
  }

  void take_text(std::string_view value) override {
    if (value.empty()) return;
    if (current().defaults.size() == kMaxDefaults)
      fail(text("more than {} attributes have defaults", kMaxDefaults));
    source().budget.take(value.size());
    current().defaults.emplace_back(declared_, value);
  }

  void close() override {
    if (depth() == item_depth_) {
      item_depth_ = 0;
      if (of_edges_ && !is_weighted_ && source().options.weights == "weight")
        source().budget.push(unweighted_, item_);
    } else if (depth() == 2) {
      // Gephi leaves out a weight of 1, which is the format's default.
      if (!has_weights_) unweighted_.clear();
      for (const auto edge : unweighted_) graph_->keep(edge, "1", /*is_default=*/true);
      auto parsed = graph_->finish(directed_);
      graph_.reset();
      sink_.put(std::move(parsed));
    }
  }

  [[nodiscard]] bool is_timed() const {
    return std::ranges::any_of(
        std::array{"start", "end", "startopen", "endopen", "timestamp", "timestamps", "intervals"},
        [this](const char* name) { return find(name).has_value(); });
  }
  [[noreturn]] void refuse_dynamic() const {
    fail(
        "the graph is dynamic: this holds only at some times; export one moment without its times");
  }
  [[noreturn]] void refuse_hierarchy() const {
    fail("the graph is hierarchical, so a node may be a vertex or a group; export one level of it");
  }
  Class& current() { return classes_[of_edges_ ? 1 : 0]; }

  GraphSink& sink_;
  std::optional<DeclaredGraph> graph_;
  std::array<Class, 2> classes_;
  std::string declared_;  // The id of the last attribute.
  std::vector<std::size_t> unweighted_;
  std::size_t item_ = 0, item_depth_ = 0;  // Of the open node or edge. The depth is 0 if none is.
  bool directed_ = false, of_edges_ = false, is_weighted_ = false, has_weights_ = false;
  bool has_titled_weights_ = false, has_titled_colours_ = false;
};

}  // namespace

void read_gexf(const Source& source, GraphSink& sink) {
  GexfReader(source, sink).read();
  if (sink.count() == 0) throw LineError(0, "there is no <graph>");
}

}  // namespace camelot::detail
