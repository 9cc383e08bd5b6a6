#include "camelot/graph/pattern.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "camelot/core/error.hpp"
#include "core/integer.hpp"
#include "core/text.hpp"
#include "graph/pattern_text.hpp"
#include "graph/symmetry.hpp"

namespace camelot {
namespace {

using Names = std::vector<std::string>;

void require_vertices(unsigned u, unsigned v, unsigned vertex_count) {
  if (std::max(u, v) < vertex_count) return;
  throw InvalidArgument(detail::text("a pattern of {} vertices, numbered from 0, has no vertex {}",
                                     vertex_count, std::max(u, v)));
}

void require_pair(Edge edge, unsigned vertex_count) {
  require_vertices(edge.first, edge.second, vertex_count);
  if (edge.first == edge.second) throw InvalidArgument("a pattern cannot have a loop");
}

void require_one_each(std::size_t given, unsigned vertex_count, const char* what) {
  if (given == vertex_count) return;
  throw InvalidArgument(
      detail::text("a pattern of {} vertices needs as many {}, got {}", vertex_count, what, given));
}

template <class Item>
void make_set(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

// Drops what follows from the rest, so that rules which mean the same are equal. False if no arc
// can meet the rule.
bool simplify(ArcRule& rule) {
  if (rule.absent) rule.banned.clear();
  make_set(rule.banned);
  for (Names& any_of : rule.colours) {
    make_set(any_of);
    std::erase_if(any_of,
                  [&](auto& name) { return std::ranges::binary_search(rule.banned, name); });
    if (any_of.empty()) return false;
  }
  make_set(rule.colours);
  const auto all = rule.colours;
  std::erase_if(rule.colours, [&](const Names& any_of) {
    return std::ranges::any_of(
        all, [&](auto& other) { return other != any_of && std::ranges::includes(any_of, other); });
  });
  return !(rule.present && rule.absent);
}

}  // namespace

Pattern::Pattern(unsigned vertex_count, const std::vector<Edge>& edges)
    : vertex_count_(vertex_count) {
  detail::require_pattern_size(vertex_count);
  for (const auto& [u, v] : edges) {
    require_pair({u, v}, vertex_count);
    edge_count_ += !has_arc(u, v);
    rows_[u] |= std::uint64_t{1} << v;
    rows_[v] |= std::uint64_t{1} << u;
  }
}

Pattern Pattern::directed(unsigned vertex_count, const std::vector<Edge>& arcs) {
  Pattern pattern(vertex_count, arcs);
  pattern.directed_ = true;
  pattern.rows_ = {};
  for (const auto& [u, v] : arcs) pattern.rows_[u] |= std::uint64_t{1} << v;
  return pattern;
}

Pattern Pattern::induced(bool induced) const {
  Pattern pattern = *this;
  pattern.induced_ = induced;
  return pattern;
}

Pattern Pattern::with_colours(Names colours) const {
  require_one_each(colours.size(), vertex_count_, "colours");
  if (std::ranges::count(colours, kAnyColour) == vertex_count_) colours.clear();
  Pattern pattern = *this;
  pattern.colours_ = std::move(colours);
  pattern.choices_.clear();
  return pattern;
}

Pattern Pattern::with_colour_choices(std::vector<Names> choices) const {
  Names joined;
  bool several = false;
  for (Names& any_of : choices) {
    make_set(any_of);
    if (std::ranges::count(any_of, kAnyColour) != 0) any_of.clear();
    several |= any_of.size() > 1;
    std::string& all = joined.emplace_back(any_of.empty() ? kAnyColour : "");
    for (const char* bar = ""; const auto& name : any_of)
      all.append(std::exchange(bar, "|")).append(name);
  }
  Pattern pattern = with_colours(std::move(joined));
  if (several) pattern.choices_ = std::move(choices);
  return pattern;
}

Pattern Pattern::with_rule(Edge edge, const ArcRule& more) const {
  require_pair(edge, vertex_count_);
  Pattern pattern = *this;
  for (const Edge& arc : {edge, directed_ ? edge : Edge(edge.second, edge.first)}) {
    ArcRule& rule = pattern.rules_[arc];
    rule.present = has_arc(arc.first, arc.second);
    rule.absent |= more.absent;
    rule.colours.insert(rule.colours.end(), more.colours.begin(), more.colours.end());
    rule.banned.insert(rule.banned.end(), more.banned.begin(), more.banned.end());
    const auto written =
        detail::text("{}{}{}", name(edge.first), directed_ ? '>' : '-', name(edge.second));
    if (more.present && !rule.present)
      throw InvalidArgument(detail::text("the pattern has no {} to colour", written));
    if (simplify(rule)) continue;
    throw InvalidArgument(detail::text("the pattern contradicts itself: it needs and forbids {}{}",
                                       rule.absent ? "" : "a colour of ", written));
  }
  return pattern;
}

Pattern Pattern::with_edge_colour(Edge edge, Names any_of) const {
  if (any_of.empty()) throw InvalidArgument("an edge needs at least one colour to choose from");
  return with_rule(edge, {.present = true, .colours = {std::move(any_of)}});
}

Pattern Pattern::without(Edge edge, const Names& colours) const {
  return with_rule(edge, {.absent = colours.empty(), .banned = colours});
}

Pattern Pattern::with_names(Names names) const {
  require_one_each(std::set(names.begin(), names.end()).size(), vertex_count_, "distinct names");
  require_one_each(names.size(), vertex_count_, "names");
  Pattern pattern = *this;
  pattern.names_ = std::move(names);
  return pattern;
}

Names Pattern::colour_choices(unsigned v) const {
  require_vertices(v, v, vertex_count_);
  if (!choices_.empty()) return choices_[v];
  return colours_.empty() || colours_[v] == kAnyColour ? Names() : Names{colours_[v]};
}

ArcRule Pattern::rule(unsigned u, unsigned v) const {
  require_vertices(u, v, vertex_count_);
  if (induced_ && !has_arc(u, v)) return {.absent = true};
  const auto found = rules_.find({u, v});
  return found == rules_.end() ? ArcRule{.present = has_arc(u, v)} : found->second;
}

bool Pattern::has_edge_colours() const noexcept {
  return std::ranges::any_of(rules_, [&](const auto& entry) {
    return entry.second.present || (!induced_ && !entry.second.absent);
  });
}

bool Pattern::is_basic() const noexcept {
  return choices_.empty() && (induced_ ? !has_edge_colours() : rules_.empty());
}

std::string Pattern::name(unsigned v) const {
  require_vertices(v, v, vertex_count_);
  return names_.empty() ? std::to_string(v) : names_[v];
}

Link Pattern::link(unsigned u, unsigned v) const {
  require_vertices(u, v, vertex_count_);
  return static_cast<Link>(has_arc(u, v) + 2 * has_arc(v, u));
}

bool Pattern::adjacent(unsigned u, unsigned v) const { return link(u, v) != Link::none; }

std::vector<Edge> Pattern::edges() const {
  std::vector<Edge> pairs;
  for (unsigned u = 0; u < vertex_count_; ++u) {
    for (unsigned v = u + 1; v < vertex_count_; ++v) {
      if (adjacent(u, v)) pairs.emplace_back(u, v);
    }
  }
  return pairs;
}

std::vector<Edge> Pattern::arcs() const {
  std::vector<Edge> pairs;
  for (unsigned u = 0; u < vertex_count_; ++u) {
    for (unsigned v = 0; v < vertex_count_; ++v) {
      if (adjacent(u, v) && link(u, v) != Link::in) pairs.emplace_back(u, v);
    }
  }
  return pairs;
}

std::uint32_t Pattern::automorphism_count() const {
  const Natural count = detail::Symmetry(detail::PatternLabels(*this)).count;
  if (count.bit_width() <= 32) return count.to_uint64();
  throw InvalidArgument(
      detail::text("the pattern has {} automorphisms, which is past 2^32", to_string(count)));
}

bool Pattern::isomorphic(const Pattern& other) const {
  if (vertex_count_ != other.vertex_count_ || edge_count_ != other.edge_count_) return false;
  const bool mode = induced_ && other.induced_;
  return detail::isomorphic(detail::PatternLabels(induced(mode)),
                            detail::PatternLabels(other.induced(mode)));
}

std::string Pattern::graph6() const {
  // Each character is '?' plus six bits. A size past 62 is '~' and three characters.
  const unsigned n = vertex_count_;
  std::string head(1, static_cast<char>('?' + n % 64));
  if (n > 62) head = std::string{'~', '?', static_cast<char>('?' + n / 64), head[0]};
  std::string bits(detail::ceil_div(n * (n - 1) / 2, 6), '?');
  for (const auto& [u, v] : edges()) {
    const unsigned bit = v * (v - 1) / 2 + u;
    bits[bit / 6] += 1 << (5 - bit % 6);
  }
  return head + bits;
}

std::string Pattern::text() const {
  return directed_ || !rules_.empty() ? detail::pattern_items(*this) : "g6:" + graph6();
}

}  // namespace camelot
