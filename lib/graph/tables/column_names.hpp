// What a header's words say about its columns.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/graph/read.hpp"

namespace camelot::detail {

// Two columns, from 0. Arcs lead from the first to the second.
using Ends = std::array<std::size_t, 2>;

// Two names that differ only as source and target do, or 1 and 2, or A and B.
struct NamedPair {
  enum class Strength {
    series,     // V1 and V2 beside V3.
    ambiguous,  // start and end.
    parallel,   // gene1 and gene2, or from_city and to_city.
    ends,       // source and target.
  };
  Ends columns{};
  Strength strength = Strength::series;
  bool has_direction = false;
  bool is_numbered = false;  // By digits or letters.
};

// In order of their first column.
[[nodiscard]] std::vector<NamedPair> named_pairs(const std::vector<std::string>& names);

// The way of an arc between two columns, where names that choose no columns still give it.
enum class Heading { unknown, forward, backward, doubtful };
// `head` before `tail` is doubtful: an arc leads to its head, and a triple of a knowledge graph
// from it. A column `between` the two makes it a triple.
[[nodiscard]] Heading way_of(std::string_view first, std::string_view second, bool between);

// Neo4j's :START_ID and :END_ID.
struct IdColumns {
  Ends columns{};
  bool two_spaces = false;  // As in :START_ID(Person) and :END_ID(Movie).
};
[[nodiscard]] std::optional<IdColumns> id_columns(const std::vector<std::string>& names);

// Which column of `numbers` holds the weights: one that is named so, or else the first after the
// ends that is not named as something else.
[[nodiscard]] std::optional<std::size_t> weight_column(const std::vector<std::string>& names,
                                                       const std::vector<std::size_t>& numbers,
                                                       Ends ends);
[[nodiscard]] bool is_weight_name(std::string_view name);
// Whether 0 is a colour like any other, in a column or attribute that gives the edges' colours.
[[nodiscard]] bool zero_is_colour(std::string_view name, ZeroRule zeros);

// Lower-case letters and digits alone.
[[nodiscard]] std::string squeezed(std::string_view name);

// What pandas and R call their row numbers: nothing, or "Unnamed: 0".
[[nodiscard]] bool is_index_name(std::string_view name);
// Such as id, or "Interaction ID".
[[nodiscard]] bool is_id_name(std::string_view name);
// Such as weight, time or label: something about an edge or a vertex, and not an end.
[[nodiscard]] bool is_attribute_name(std::string_view name);
// Such as source, node2 or GeneA: more likely a column's name than a vertex's.
[[nodiscard]] bool is_usual_name(std::string_view name);
// Such as user and movie.
[[nodiscard]] bool name_different_kinds(std::string_view first, std::string_view second);

}  // namespace camelot::detail
