#include "graph/pattern_text.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "camelot/core/error.hpp"
#include "core/text.hpp"
#include "graph/formats/formats.hpp"
#include "graph/pattern_names.hpp"

namespace camelot {
namespace {

std::optional<Pattern> from_edges(std::string_view text) {
  constexpr std::string_view kJoints = "-<>";
  std::vector<unsigned> labels;
  std::vector<Edge> edges;
  for (const auto item : detail::split_at_commas(text)) {
    const auto start = std::min(item.find_first_of(kJoints), item.size());
    const auto joint = item.substr(start, item.find_first_not_of(kJoints, start) - start);
    const auto u = detail::small_number(item.substr(0, start));
    const auto v = joint.empty() ? u : detail::small_number(item.substr(start + joint.size()));
    const bool both = joint == "-" || joint == "<>" || joint == "<->";
    const bool forward = both || joint == ">" || joint == "->";
    const bool backward = both || joint == "<" || joint == "<-";
    if (!u || !v || !(joint.empty() || forward || backward)) return std::nullopt;
    labels.insert(labels.end(), {*u, *v});
    if (forward) edges.emplace_back(*u, *v);
    if (backward) edges.emplace_back(*v, *u);
  }
  std::ranges::sort(labels);
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  for (auto& [u, v] : edges) {
    u = std::ranges::lower_bound(labels, u) - labels.begin();
    v = std::ranges::lower_bound(labels, v) - labels.begin();
  }
  if (text.find_first_of("<>") != text.npos) return Pattern::directed(labels.size(), edges);
  return Pattern(labels.size(), edges);
}

}  // namespace

std::optional<unsigned> detail::small_number(std::string_view text) {
  const auto value = to_natural(trimmed(text));
  if (!value || *value > std::numeric_limits<unsigned>::max()) return std::nullopt;
  return static_cast<unsigned>(*value);
}

std::vector<std::string_view> detail::split_at_commas(std::string_view text) {
  std::vector<std::string_view> items;
  for (auto comma = text.find(','); comma != text.npos; comma = text.find(',')) {
    items.push_back(text.substr(0, comma));
    text.remove_prefix(comma + 1);
  }
  items.push_back(text);
  return items;
}

std::optional<Pattern> detail::pattern_from_text(std::string_view text) {
  constexpr std::string_view kGraph6Prefix = "g6:";
  if (const auto named = pattern_named(text)) return named;
  if (!text.starts_with(kGraph6Prefix)) return from_edges(text);
  const auto list = decode_graph6(text.substr(kGraph6Prefix.size()));
  return Pattern(static_cast<unsigned>(list.vertex_count), list.edges);
}

std::string detail::pattern_items(const Pattern& pattern) {
  std::string items;
  std::vector<bool> joined(pattern.vertex_count());
  for (const auto& [u, v] : pattern.is_directed() ? pattern.arcs() : pattern.edges()) {
    items += text(",{}{}{}", u, pattern.is_directed() ? '>' : '-', v);
    joined[u] = joined[v] = true;
  }
  for (std::size_t v = 0; v < joined.size(); ++v) {
    if (!joined[v]) items += text(",{}", v);
  }
  return items.substr(1);
}

}  // namespace camelot
