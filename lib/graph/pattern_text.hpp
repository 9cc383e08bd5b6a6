// Patterns as users type them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/graph/pattern.hpp"

namespace camelot::detail {

// These open no file, are empty for other text, and throw ParseError or InvalidArgument.
// A name, graph6, or edges between numbers.
[[nodiscard]] std::optional<Pattern> pattern_from_text(std::string_view text);
// Edges between names, which a file's path may look like.
[[nodiscard]] std::optional<Pattern> pattern_from_named_edges(std::string_view text);

// Its edges or arcs, its rules, and the vertices that stand alone, as Pattern::parse() reads them.
[[nodiscard]] std::string pattern_items(const Pattern& pattern);

// The colours in a text such as `red|blue`, unless the whole is one of these sorted `names`.
[[nodiscard]] std::vector<std::string> colour_choices_in(std::string_view text,
                                                         std::span<const std::string> names);

// Throws InvalidArgument unless a pattern may have so many vertices.
void require_pattern_size(std::size_t vertex_count);

[[nodiscard]] std::optional<unsigned> small_number(std::string_view text);

// It passes over a character that follows a backslash.
[[nodiscard]] std::vector<std::string_view> split_at(std::string_view text, char separator);

}  // namespace camelot::detail
