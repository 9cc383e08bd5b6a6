// Pieces for restating a question as a simpler one with the same answer.
#pragma once

#include <span>

#include "camelot/core/context.hpp"
#include "camelot/field/natural.hpp"
#include "camelot/graph/pattern.hpp"

namespace camelot::detail {

// Throws Cancelled; DeviceError if a demanded GPU is not usable; and InvalidArgument if the pattern
// has colours and the graph has none.
void require_countable(const Graph& graph, const Pattern& pattern, const Context& context);

// These give plain graphs. The first throws ResourceError if its result does not fit.
[[nodiscard]] Graph complement(const Graph& graph, const Context& context);
[[nodiscard]] Graph mutual_pairs(const Graph& graph);

// Of a plain graph: the same vertices, with only the edges among those that keep two neighbours.
[[nodiscard]] Graph two_core(const Graph& graph);
// It takes time O(edges * arboricity) if there is none.
[[nodiscard]] bool has_triangle(const Graph& graph);

// Of a plain pattern. The result is induced.
[[nodiscard]] Pattern complement(const Pattern& pattern);
// Of a basic pattern: the one whose vertex i is order[i].
[[nodiscard]] Pattern renumbered(const Pattern& pattern, std::span<const unsigned> order);
// With u first, and then v, which may be u.
[[nodiscard]] Pattern led_by(const Pattern& pattern, unsigned u, unsigned v);
[[nodiscard]] bool is_complete(const Pattern& pattern);

[[nodiscard]] Natural binomial(std::size_t n, unsigned k);

}  // namespace camelot::detail
