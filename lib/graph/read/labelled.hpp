// A graph whose vertices are the labels in its rows.
#pragma once

#include <array>
#include <functional>
#include <optional>

#include "graph/read/labels.hpp"
#include "graph/tables/rows.hpp"

namespace camelot::detail {

class LabelledGraph {
 public:
  // `fill` adds the rows, and may be called twice. Throws LineError for a doubtful label, and shows
  // `head`.
  static void read(const Source& source, bool bipartite, std::span<const Row> head, Parsed& parsed,
                   const std::function<void(LabelledGraph&)>& fill);

  void add_vertex(std::string_view label, std::size_t line) { code(0, label, line); }
  // False if an end is missing, so that there is no edge.
  bool add_edge(std::string_view from, std::string_view to, bool directed, std::size_t line) {
    const auto ends = new_edge(from, to, line);
    if (ends) parsed_.add(source_.budget, *ends, directed);
    return ends.has_value();
  }
  // The same, but the rule for a weight of 0 may leave only its ends. The first lists nothing.
  std::optional<Edge> weighed_edge(std::string_view from, std::string_view to, double weight,
                                   std::size_t line) {
    const bool kept = parsed_.weigh(source_.options, weight, !bipartite_ && from == to, line);
    const auto ends = new_edge(from, to, line);
    return kept ? ends : std::nullopt;
  }
  bool add_weighed(std::string_view from, std::string_view to, bool directed, double weight,
                   std::size_t line) {
    const auto ends = weighed_edge(from, to, weight, line);
    if (ends) parsed_.add(source_.budget, *ends, directed);
    return ends.has_value();
  }
  // The same with an exact weight, which `weight()` gives only if no end is missing.
  template <class Weight>
  void add_exact(std::string_view from, std::string_view to, bool directed, std::size_t line,
                 const Weight& weight) {
    const auto u = code(0, from, line);
    const auto v = code(bipartite_, to, line);
    if (u && v)
      parsed_.add_exact(source_, {{*u, *v}, directed, line, weight()}, !bipartite_ && u == v);
  }
  // Adds isolated vertices until the side has the `count` that is declared at `line`.
  void fill(std::size_t side, std::uint64_t count, std::size_t line);
  // Takes many edges at once, as integers up to `most` and below Labels::plain_limit().
  void add_plain(Pairs& pairs, Labels::Code most, bool directed) {
    sides_[0].add_plain(pairs, most, true, !bipartite_);
    if (bipartite_) sides_[1].add_plain(pairs, most, false, true);
    append_pairs(source_, directed ? parsed_.arcs : parsed_.edges, std::array{&pairs});
  }
  // What add_edge() would list, if it would do nothing else. Threads may ask while nothing is
  // added.
  [[nodiscard]] std::optional<Edge> known_edge(std::string_view from, std::string_view to) const;
  void prefetch(std::string_view from, std::string_view to) const {
    sides_[0].prefetch(from), sides_[bipartite_].prefetch(to);
  }
  // What it would list, with all else that it does.
  std::optional<Edge> new_edge(std::string_view from, std::string_view to, std::size_t line) {
    const auto u = code(0, from, line);
    const auto v = code(bipartite_, to, line);
    return u && v ? std::optional(Edge(*u, *v)) : std::nullopt;
  }
  [[nodiscard]] bool contains(std::string_view label) const {
    return sides_[0].contains(label) || sides_[1].contains(label);
  }
  [[nodiscard]] std::size_t size() const { return sides_[0].size() + sides_[1].size(); }
  [[nodiscard]] bool is_numeric() const;

 private:
  struct Doubt {
    std::size_t line;
    std::string cause;
    std::vector<Advice> advice;
    bool is_spelling = false;
  };

  LabelledGraph(const Source& source, LabelRule rule, bool bipartite, Parsed& parsed);
  std::optional<Labels::Code> code(std::size_t side, std::string_view label, std::size_t line) {
    if (rule_ == LabelRule::values || label.empty()) [[unlikely]] {
      return code_of_value(side, label, line);
    }
    const auto found = sides_[side].add(label);
    if (found == Labels::kNamed + lines_[side].size()) source_.budget.push(lines_[side], line);
    return found;
  }
  std::optional<Labels::Code> code_of_value(std::size_t side, std::string_view label,
                                            std::size_t line);
  static std::optional<Doubt> curable(std::optional<Doubt> doubt, const NameList& names);
  [[nodiscard]] std::optional<Doubt> doubt_spellings(std::size_t side) const;
  [[nodiscard]] std::optional<Doubt> doubt_sorts() const;
  [[nodiscard]] std::optional<Doubt> doubt_encodings() const;
  void note_twins();
  void finish();

  const Source& source_;
  LabelRule rule_;
  bool bipartite_;
  Parsed& parsed_;
  std::array<Labels, 2> sides_;
  std::array<std::vector<std::size_t>, 2> lines_;  // Where each spelled label first stands.
  std::size_t missing_ = 0, first_missing_ = 0;
  std::string respelled_;
};

}  // namespace camelot::detail
