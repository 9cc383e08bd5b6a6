// The names of patterns. Every name that is given here is also read.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/graph/pattern.hpp"

namespace camelot::detail {

// Empty if the text is no name. Throws ParseError or InvalidArgument for a size out of range.
[[nodiscard]] std::optional<Pattern> pattern_named(std::string_view text);

// As common_name().
[[nodiscard]] std::string name_of(const Pattern& pattern);

// The 16 induced triads, in their usual order (Holland and Leinhardt, 1970).
[[nodiscard]] const std::vector<Pattern>& triads();

}  // namespace camelot::detail
