// A pattern from any text that names one. What its file says is honoured or refused.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/graph/pattern.hpp"
#include "camelot/graph/read.hpp"

namespace camelot::detail {

// What a graph calls the colours of its vertices and of its edges. Each is unset if it has none,
// and empty if they have no name.
struct ColourNames {
  std::optional<std::string> vertices{}, edges{};

  [[nodiscard]] static ColourNames of(const GraphFile& file);
};

class PatternSource {
 public:
  // One, or one for each graph of a file. With `directed`, a file's rows are arcs even if it does
  // not say so. Throws as Pattern::parse().
  [[nodiscard]] static std::vector<PatternSource> all(const std::string& text, bool directed);
  // The same, if there is only one.
  [[nodiscard]] static PatternSource one(const std::string& text, bool directed);

  // As it was typed, or as FILE#K.
  [[nodiscard]] const std::string& name() const { return name_; }
  // With none of a file's attributes.
  [[nodiscard]] const Pattern& shape() const { return shape_; }
  // With those that have these names: of its edges, and if `at_vertices`, of its vertices.
  [[nodiscard]] Pattern coloured(const ColourNames& names, bool at_vertices = true) const;

 private:
  class File;

  PatternSource(std::string name, Pattern shape)
      : name_(std::move(name)), shape_(std::move(shape)) {}

  std::string name_;
  Pattern shape_;
  std::shared_ptr<File> file_;
  std::size_t index_ = 0;
};

// The pattern with the graph's arcs and colours. A vertex whose colour has no name takes any.
[[nodiscard]] Pattern pattern_of(const Graph& graph, bool directed);

// Which of these attributes of a pattern's vertices, or edges, gives their colours; empty if none
// does. Throws ParseError if another one may.
[[nodiscard]] std::string colouring_attribute(const std::vector<std::string>& attributes,
                                              const std::optional<std::string>& colour_name);
[[nodiscard]] std::string edge_colouring_attribute(const std::vector<std::string>& attributes,
                                                   const std::optional<std::string>& colour_name);

}  // namespace camelot::detail
