// Give each kind of component of the shape a variable, and let Z(G) sum, over the sets of vertices
// whose components are all of those kinds, the product of their variables. The count is one
// coefficient of Z(G).
//
// Z multiplies over the components of G, so log Z adds. Its Möbius transform over the sets S of
// vertices therefore vanishes unless S is connected, and has no term of fewer vertices than S. So
// log Z(G) follows from the small connected sets. To stay with integers, L = DZ / Z takes the
// logarithm's place, where D multiplies each term by its number of vertices.
#include "count/search/clusters.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "core/execution.hpp"
#include "core/profile.hpp"

namespace camelot::detail {
namespace {

// An integer, as a difference.
struct Signed {
  Natural plus, minus;
};

// The monomials that divide the shape's, numbered in mixed radix, so that multiplying adds numbers.
class Monomials {
 public:
  explicit Monomials(const Shape& shape) {
    ShapeCounts kinds;
    for (const VertexMask part : shape.components(shape.all()))
      ++kinds[canonical(shape.select(part))];
    for (const auto& [kind, most] : kinds) {
      const auto place = vertices_.size();
      kinds_.push_back({kind, place, most + 1});
      for (std::size_t m = 0; m < place * most; ++m) vertices_.push_back(vertices_[m] + kind.size);
    }
  }

  [[nodiscard]] std::size_t count() const { return vertices_.size(); }
  [[nodiscard]] std::int64_t vertices(std::size_t m) const { return vertices_[m]; }

  [[nodiscard]] bool divides(std::size_t a, std::size_t m) const {
    return std::ranges::all_of(kinds_,
                               [&](const Kind& kind) { return kind.power(a) <= kind.power(m); });
  }

  // The monomial of a set of a cluster's vertices, if it is one of these.
  [[nodiscard]] std::optional<std::size_t> of(const Shape& cluster, VertexMask set) const {
    std::size_t m = 0;
    for (const VertexMask part : cluster.components(set)) {
      const Shape component = cluster.select(part);
      const auto kind = std::ranges::find_if(kinds_, [&](const Kind& other) {
        return other.shape.size == component.size &&
               other.shape.edge_count() == component.edge_count() &&
               other.shape == canonical(component);
      });
      if (kind == kinds_.end() || kind->power(m) + 1 == kind->radix) return std::nullopt;
      m += kind->place;
    }
    return m;
  }

 private:
  struct Kind {
    Shape shape;
    std::size_t place, radix;
    [[nodiscard]] std::size_t power(std::size_t m) const { return m / place % radix; }
  };

  std::vector<Kind> kinds_;
  std::vector<std::int64_t> vertices_{0};
};

// The Möbius transform of L at a whole cluster. With nine vertices at most, it fits a word.
std::vector<std::int64_t> cluster_weights(const Shape& cluster, const Monomials& monomials) {
  using BySet = std::vector<std::int64_t>;
  const VertexMask sets = cluster.all() + 1;
  std::vector<BySet> z(monomials.count(), BySet(sets)), l = z;
  for (VertexMask set = 0; set < sets; ++set) {
    if (const auto m = monomials.of(cluster, set)) z[*m][set] = 1;
  }
  std::vector<std::int64_t> weights(monomials.count());
  for (std::size_t m = 1; m < monomials.count(); ++m) {
    for (VertexMask bit = 1; bit < sets; bit *= 2) {
      for (VertexMask set = bit; set < sets; set = (set + 1) | bit) z[m][set] += z[m][set ^ bit];
    }
    for (VertexMask set = 0; set < sets; ++set) l[m][set] = monomials.vertices(m) * z[m][set];
    for (std::size_t a = 1; a < m; ++a) {
      if (!monomials.divides(a, m)) continue;
      for (VertexMask set = 0; set < sets; ++set) l[m][set] -= l[a][set] * z[m - a][set];
    }
    for (VertexMask set = 0; set < sets; ++set) {
      weights[m] += std::popcount(cluster.all() ^ set) % 2 == 0 ? l[m][set] : -l[m][set];
    }
  }
  return weights;
}

}  // namespace

Natural induced_copies(const Shape& shape, const ShapeCounts& connected, const Context& context) {
  if (shape.is_connected()) return connected.contains(shape) ? connected.at(shape) : 0;
  const Monomials monomials(shape);
  std::vector<Signed> l(monomials.count());
  for (const auto& [cluster, count] : connected) {
    check_cancelled(context);
    const auto weights = cluster_weights(cluster, monomials);
    for (std::size_t m = 1; m < monomials.count(); ++m) {
      (weights[m] < 0 ? l[m].minus : l[m].plus) += Natural(count) * std::abs(weights[m]);
    }
  }
  std::vector<Natural> z{1};
  for (std::size_t m = 1; m < monomials.count(); ++m) {
    Signed sum;
    for (std::size_t a = 1; a <= m; ++a) {
      if (!monomials.divides(a, m)) continue;
      sum.plus += l[a].plus * z[m - a];
      sum.minus += l[a].minus * z[m - a];
    }
    z.push_back((sum.plus - sum.minus) / monomials.vertices(m));
  }
  return z.back();
}

double cluster_seconds(const std::vector<Shape>& shapes) {
  double seconds = 0;
  for (const auto& shape : shapes)
    seconds += shape.is_connected() ? 0 : kProfile.count.clusters[shape.size];
  return seconds;
}

}  // namespace camelot::detail
