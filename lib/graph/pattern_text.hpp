#pragma once

#include <optional>
#include <string_view>

#include "camelot/graph/pattern.hpp"

namespace camelot::detail {

// Pattern::parse() for a name, graph6 or edges; empty for other text. It opens no file.
// Throws ParseError or InvalidArgument.
[[nodiscard]] std::optional<Pattern> pattern_from_text(std::string_view text);

// Pattern::parse(), which drops a file's directions, with the choice to keep them.
[[nodiscard]] Pattern parse_pattern(std::string_view text, bool keep_file_arcs);

// Its edges or arcs, and the vertices that stand alone, as Pattern::parse() reads them.
[[nodiscard]] std::string pattern_items(const Pattern& pattern);

[[nodiscard]] std::vector<std::string_view> split_at_commas(std::string_view text);

}  // namespace camelot::detail
