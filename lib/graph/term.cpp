#include "graph/term.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

namespace camelot::detail {
namespace {

// Sorts the vertices by keys that do not depend on their numbers. Where keys tie, it tries each of
// the tied vertices as the first. Keys that collide cost only time.
class Canoniser {
 public:
  explicit Canoniser(const Term& term) : term_(term), shape_(term.shape()) {
    Keys keys{};
    std::ranges::copy(term.vertices, keys.begin());
    search(keys);
  }
  [[nodiscard]] const Term& result() const { return *best_; }

 private:
  using Keys = std::array<std::uint64_t, Term::kMaxSize>;

  static std::uint64_t mixed(std::uint64_t key) {
    key = (key + 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15;
    return key ^ key >> 29;
  }

  [[nodiscard]] VertexMask tied_with(const Keys& keys, unsigned v) const {
    VertexMask tied = 0;
    for (unsigned u = 0; u < term_.size; ++u) tied |= VertexMask{keys[u] == keys[v]} << u;
    return tied;
  }

  void refine(Keys& keys) const {
    for (unsigned classes = 0, before = ~0U; classes != before && classes != term_.size;) {
      Keys next{};
      for (unsigned v = 0; v < term_.size; ++v) {
        next[v] = 3 * mixed(keys[v]);
        for (const unsigned u : Members(shape_.rows[v]))
          next[v] += mixed(keys[u] + mixed(std::uint64_t{term_.edges[v][u]} << 1));
      }
      keys = next;
      before = classes;
      classes = 0;
      for (unsigned v = 0; v < term_.size; ++v) classes += tied_with(keys, v) >> v == 1;
    }
  }

  [[nodiscard]] bool twins(unsigned u, unsigned v) const {
    const auto& edges = term_.edges;
    bool same = term_.vertices[u] == term_.vertices[v] && edges[u][v] == edges[v][u];
    for (const unsigned w : Members(shape_.all() & ~(1U << u | 1U << v)))
      same &= edges[u][w] == edges[v][w] && edges[w][u] == edges[w][v];
    return same;
  }

  void search(Keys keys) {
    refine(keys);
    std::array<unsigned, Term::kMaxSize> all{};
    const auto order = std::span(all).first(term_.size);
    for (const unsigned v : Members(shape_.all())) {
      unsigned place = 0;
      for (const unsigned u : Members(shape_.all()))
        place += std::pair(keys[u], u) < std::pair(keys[v], v);
      order[place] = v;
    }
    // The order of twins makes no difference.
    for (const unsigned first : order) {
      const VertexMask tied = tied_with(keys, first);
      VertexMask unlike = 0;
      for (const unsigned v : Members(tied)) {
        bool twin = false;
        for (const unsigned u : Members(unlike)) twin |= twins(u, v);
        unlike |= VertexMask{!twin} << v;
      }
      if (size_of(unlike) == 1) continue;
      for (const unsigned v : Members(unlike)) {
        Keys apart = keys;
        apart[v] = mixed(~keys[v]);
        search(apart);
      }
      return;
    }
    const Term sorted = term_.select(order);
    if (!best_ || sorted < *best_) best_ = sorted;
  }

  const Term& term_;
  const Shape shape_;
  std::optional<Term> best_;
};

}  // namespace

Shape Term::shape() const {
  Shape plain{size};
  for (unsigned u = 0; u < size; ++u) {
    for (unsigned v = 0; v < size; ++v) plain.rows[u] |= VertexMask{edges[u][v] != 0} << v;
  }
  return plain;
}

Term Term::select(std::span<const unsigned> order) const {
  Term part{static_cast<Label>(order.size())};
  for (unsigned i = 0; i < part.size; ++i) {
    part.vertices[i] = vertices[order[i]];
    for (unsigned j = 0; j < part.size; ++j) part.edges[i][j] = edges[order[i]][order[j]];
  }
  return part;
}

Term Term::select(VertexMask kept) const {
  std::array<unsigned, kMaxSize> order{};
  std::size_t count = 0;
  for (const unsigned v : Members(kept)) order[count++] = v;
  return select({order.data(), count});
}

Term canonical(const Term& term) { return Canoniser(term).result(); }

}  // namespace camelot::detail
