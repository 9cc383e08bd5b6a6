#include "certify/check/term.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "certify/check/rounds.hpp"

namespace camelot::detail::check {
namespace {

// Finds the numberings whose rows, read one vertex after another, are the greatest. They differ by
// the automorphisms. A row is a key of the vertex, and its cells with itself and those before it.
class GreatestNumbering {
 public:
  // The first `fixed` vertices of `start` keep their places.
  GreatestNumbering(const Term& term, std::vector<unsigned> start, unsigned fixed)
      : term_(term), order_(std::move(start)), fixed_(fixed) {
    for (int round = 0; round < 2; ++round) {  // Keys only save time.
      const auto before = keys_;
      for (unsigned u = 0; u < term.size; ++u) {
        for (unsigned v = 0; v < term.size; ++v) {
          const std::uint32_t cell =
              (term.at(u, v) * 251U + term.at(v, u) + before[v]) * 0x9e3779b1;
          keys_[u] += (cell ^ cell >> 15) * (u == v ? 3 : 0x85ebca6b);
        }
      }
    }
    place(0, 1);
  }

  std::vector<unsigned> best;
  std::uint64_t count = 0;

 private:
  using Row = std::array<std::uint32_t, 2 + kMaxTermSize>;

  [[nodiscard]] Row row_of(unsigned v, unsigned depth) const {
    Row row{};
    for (unsigned i = 0; i < depth; ++i)
      row[i] = std::uint32_t{term_.at(v, order_[i])} << 16 | term_.at(order_[i], v);
    row[depth] = term_.at(v, v);
    row[depth + 1] = keys_[v];
    return row;
  }

  void place(unsigned depth, std::uint64_t ways) {
    if (depth == term_.size) {
      if (count == 0) best = order_;
      count += ways;
      return;
    }
    const unsigned end = depth < fixed_ ? depth + 1 : term_.size;
    std::array<Row, kMaxTermSize> rows;
    for (unsigned i = depth; i < end; ++i) rows[i] = row_of(order_[i], depth);
    const Row greatest = *std::max_element(&rows[depth], rows.data() + end);
    if (depth < known_ && greatest < rows_[depth]) return;
    if (depth == known_ || greatest > rows_[depth])
      rows_[depth] = greatest, known_ = depth + 1, count = 0;
    // Twins lead to the same rows, so the first stands for all.
    for (unsigned i = depth, tried = 0; i < end; ++i) {
      if (rows[i] != greatest || (tried >> i & 1) != 0) continue;
      unsigned alike = 1;
      for (unsigned j = i + 1; j < end; ++j) {
        if (rows[j] == greatest && term_.twins(order_[i], order_[j])) ++alike, tried |= 1U << j;
      }
      std::swap(order_[depth], order_[i]);
      place(depth + 1, ways * alike);
      std::swap(order_[depth], order_[i]);
    }
  }

  const Term& term_;
  std::vector<unsigned> order_;
  unsigned fixed_, known_ = 0;
  std::array<std::uint32_t, kMaxTermSize> keys_{};
  std::array<Row, kMaxTermSize> rows_{};  // The greatest so far, down to `known_`.
};

std::vector<unsigned> in_order(unsigned size) {
  std::vector<unsigned> order(size);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace

LabelTable::Id LabelTable::number(const Label& label) {
  const auto [entry, fresh] = numbers_.try_emplace(label, labels_.size());
  if (fresh) labels_.push_back(label);
  require(labels_.size() <= 0xffff, "it needs over 65,535 labels");
  return entry->second;
}

LabelTable::Id LabelTable::merged(Id a, Id b) {
  if (a == 0 || b == 0) return a | b;
  if (const auto known = merges_.find({a, b}); known != merges_.end()) return known->second;
  const Label& other = labels_[b];
  return merges_[{a, b}] = changed(a, [&](Label& label) {
           label.joined |= other.joined;
           label.roots |= other.roots;
           label.power += other.power;
           label.needs.insert(other.needs.begin(), other.needs.end());
           label.bans.insert(other.bans.begin(), other.bans.end());
         });
}

Term::Term(const Pattern& pattern, LabelTable& labels) : Term(pattern.vertex_count()) {
  for (unsigned u = 0; u < size; ++u) {
    if (const auto any_of = pattern.colour_choices(u); !any_of.empty())
      at(u, u) = labels.number({.needs = {any_of}});
    for (unsigned v = 0; v < size; ++v) {
      if (u == v) continue;
      const ArcRule rule = pattern.rule(u, v);
      Label label{.joined = rule.present, .needs = {rule.colours.begin(), rule.colours.end()}};
      if (rule.absent || !rule.banned.empty()) label.bans.insert(rule.banned);
      at(u, v) = labels.number(label);
    }
  }
}

Term Term::select(const std::vector<unsigned>& order) const {
  Term part(order.size());
  for (unsigned u = 0; u < part.size; ++u) {
    for (unsigned v = 0; v < part.size; ++v) part.at(u, v) = at(order[u], order[v]);
  }
  return part;
}

bool Term::twins(unsigned u, unsigned v) const {
  bool same = at(u, u) == at(v, v) && at(u, v) == at(v, u);
  for (unsigned w = 0; same && w < size; ++w)
    same = w == u || w == v || (at(u, w) == at(v, w) && at(w, u) == at(w, v));
  return same;
}

bool Term::is_uniform() const {
  return std::ranges::all_of(in_order(size), [&](unsigned v) { return twins(0, v); });
}

std::vector<std::vector<unsigned>> Term::components(const LabelTable& labels) const {
  std::vector<std::vector<unsigned>> parts;
  std::vector<bool> taken(size);
  for (unsigned first = 0; first < size; ++first) {
    if (taken[first]) continue;
    auto& part = parts.emplace_back(1, first);
    for (std::size_t i = 0; i < part.size(); ++i) {
      for (unsigned v = first + 1; v < size; ++v) {
        if (!taken[v] && joins(part[i], v, labels)) taken[v] = true, part.push_back(v);
      }
    }
  }
  return parts;
}

Term canonical(const Term& term) {
  if (term.size > kMaxTermSize) return term;
  return term.select(GreatestNumbering(term, in_order(term.size), 0).best);
}

Natural automorphism_count(const Term& term) {
  if (term.size <= kMaxTermSize) return GreatestNumbering(term, in_order(term.size), 0).count;
  Natural orders = 1;
  for (unsigned k = 2; k <= term.size; ++k) orders *= k;
  return orders;
}

bool can_move(const Term& term, unsigned i, unsigned h) {
  if (term.twins(i, h)) return true;
  auto order = in_order(term.size);
  const Term staying = term.select(GreatestNumbering(term, order, i + 1).best);
  std::swap(order[i], order[h]);
  return staying.cells == term.select(GreatestNumbering(term, order, i + 1).best).cells;
}

}  // namespace camelot::detail::check
