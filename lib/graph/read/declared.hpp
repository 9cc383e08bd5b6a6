// A graph whose file declares each node by an id, in any order with the edges.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graph/read/labels.hpp"

namespace camelot::detail {

class DeclaredGraph {
 public:
  explicit DeclaredGraph(const Source& source) : source_(source), labels_(source) {}

  // Returns the node's place, for describe(). One with no id is isolated, and is numbered last.
  std::size_t add_node(std::optional<std::string_view> id, std::size_t line);
  // Keeps an attribute if it is the node's name, label or colour.
  void describe(std::size_t node, std::string_view attribute, std::string_view value);
  // If `directed` is unset, the edge is as finish() says.
  std::size_t add_edge(std::string_view source, std::string_view target,
                       std::optional<bool> directed, std::size_t line);
  // For the edge at this place, which add_edge() returned.
  void describe_edge(std::size_t edge, std::string_view attribute, std::string_view value);
  // These keep the edge's value of an attribute that was asked for. It replaces a default.
  void keep(std::size_t edge, std::string_view value, bool is_default = false);
  void keep_colour(std::size_t edge, std::string_view value, bool is_default = false);

  // Throws LineError if a node is declared twice, or an edge names one that is not declared.
  // Names or labels that are all distinct replace the ids, if they may.
  [[nodiscard]] Parsed finish(bool directed, bool may_rename = true);

 private:
  struct Node {
    std::optional<Labels::Code> id;
    std::size_t line;
  };
  struct Connection {
    Edge ends;
    std::optional<bool> directed;
    std::size_t line;
    double weight = 1;
    bool has_own_colour = false;
  };
  enum class Given : char { nothing, by_default, by_edge };

  void require_attribute(Setting setting, const std::string& wanted) const;

  const Source& source_;
  Labels labels_;
  std::vector<Node> nodes_;
  std::vector<Connection> edges_;
  std::vector<std::string> names_, captions_, colours_;  // By the nodes' places.
  std::vector<std::string> values_, edge_colours_;       // By the edges' places, as is given_.
  std::vector<Given> given_;
  std::vector<std::string> offered_;  // The edges' attributes, if one is asked for.
  std::string last_attribute_;        // Of an edge.
  bool last_is_weight_ = false;
  Parsed parsed_;
};

// Sets `values[place]`, which may be past the end.
void set_value(ReadBudget& budget, std::vector<std::string>& values, std::size_t place,
               std::string_view value);

}  // namespace camelot::detail
