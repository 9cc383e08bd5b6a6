// A pattern from any text that names one. What its file says is honoured or refused.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/graph/pattern.hpp"
#include "camelot/graph/read.hpp"

namespace camelot::detail {

class GraphText;

class PatternSource {
 public:
  // With `directed`, a file's rows are arcs even if it does not say so. Throws as Pattern::parse().
  PatternSource(std::string_view text, bool directed);

  // With no colours.
  [[nodiscard]] const Pattern& shape() const { return shape_; }
  // For a graph whose colours have this name; null if it has none, and empty if they have no name.
  [[nodiscard]] Pattern coloured(const std::string* colour_name) const;

 private:
  Pattern read_file(bool directed);

  std::string text_;
  std::shared_ptr<const GraphText> file_;
  std::vector<std::string> attributes_;
  Pattern shape_;
};

// The text itself, or if it is the path of a file of several graphs, FILE#K for each.
[[nodiscard]] std::vector<std::string> pattern_names_in(const std::string& text);

// Throws ParseError if one of these attributes of a pattern's edges may be a kind of edge.
void require_no_edge_kinds(const std::vector<std::string>& attributes);

// Which of these attributes of a pattern's vertices gives its colours; empty if none does. Throws
// ParseError if another one may. `colour_name` is as for PatternSource::coloured().
[[nodiscard]] std::string colouring_attribute(const std::vector<std::string>& attributes,
                                              const std::string* colour_name);

}  // namespace camelot::detail
