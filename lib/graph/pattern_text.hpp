#pragma once

#include <optional>
#include <string_view>

#include "camelot/graph/pattern.hpp"

namespace camelot::detail {

// Pattern::parse() for a name, graph6 or edges; empty for other text. It opens no file.
// Throws ParseError or InvalidArgument.
[[nodiscard]] std::optional<Pattern> pattern_from_text(std::string_view text);

// Its edges or arcs, and the vertices that stand alone, as Pattern::parse() reads them.
[[nodiscard]] std::string pattern_items(const Pattern& pattern);

[[nodiscard]] std::optional<unsigned> small_number(std::string_view text);

[[nodiscard]] std::vector<std::string_view> split_at_commas(std::string_view text);

}  // namespace camelot::detail
