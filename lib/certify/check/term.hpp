// Patterns and terms as a certificate of version 2 has them: a label in each cell of a square.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "camelot/field/natural.hpp"
#include "camelot/graph/pattern.hpp"

namespace camelot::detail::check {

inline constexpr unsigned kMaxTermSize = 12;

// What a vertex, on the diagonal, or an arc asks of its image.
struct Label {
  using Lists = std::set<std::vector<std::string>>;

  bool joined = false;     // The arc is there.
  std::uint8_t roots = 0;  // Bits 0 and 1: the vertex is the first root, or the second.
  std::uint8_t power = 0;  // Of its weight.
  Lists needs{};           // It has a colour from each.
  Lists bans{};            // It has none from any. The empty list says that the arc is absent.

  auto operator<=>(const Label&) const = default;
};

// Equal labels have one number, and 0 asks nothing.
class LabelTable {
 public:
  using Id = char16_t;

  LabelTable() { number({}); }
  // Throws ParseError past 65,535 labels.
  Id number(const Label& label);
  [[nodiscard]] const Label& operator[](Id id) const { return labels_[id]; }
  [[nodiscard]] std::size_t size() const { return labels_.size(); }
  // All that either asks, with the powers added.
  Id merged(Id a, Id b);
  // The same label, once change(label) has been called.
  template <class Change>
  Id changed(Id id, const Change& change) {
    Label label = labels_[id];
    change(label);
    return number(label);
  }

 private:
  std::deque<Label> labels_;
  std::map<Label, Id> numbers_;
  std::map<std::pair<Id, Id>, Id> merges_;
};

struct Term {
  using Id = LabelTable::Id;

  explicit Term(unsigned vertices = 0) : size(vertices), cells(std::size_t{size} * size, 0) {}
  // If it is induced, every arc that it lacks is banned.
  Term(const Pattern& pattern, LabelTable& labels);

  Id& at(unsigned u, unsigned v) { return cells[u * size + v]; }
  [[nodiscard]] Id at(unsigned u, unsigned v) const { return cells[u * size + v]; }
  // The term whose vertex i is order[i].
  [[nodiscard]] Term select(const std::vector<unsigned>& order) const;
  // Whether exchanging the two keeps every label.
  [[nodiscard]] bool twins(unsigned u, unsigned v) const;
  [[nodiscard]] bool is_uniform() const;  // All its vertices are twins.
  [[nodiscard]] bool joins(unsigned u, unsigned v, const LabelTable& labels) const {
    return labels[at(u, v)].joined || labels[at(v, u)].joined;
  }
  [[nodiscard]] std::vector<std::vector<unsigned>> components(const LabelTable& labels) const;

  unsigned size;
  std::u16string cells;
};

// These take a term that is uniform or has at most kMaxTermSize vertices.
// A renumbering that is the same for all terms that differ only in their numbering.
[[nodiscard]] Term canonical(const Term& term);
[[nodiscard]] Natural automorphism_count(const Term& term);
// Whether an automorphism fixes the vertices before i, and sends i to the later vertex h.
[[nodiscard]] bool can_move(const Term& term, unsigned i, unsigned h);

}  // namespace camelot::detail::check
