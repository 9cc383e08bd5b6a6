#include "certify/model.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <span>
#include <vector>

#include "core/sha256.hpp"
#include "graph/symmetry.hpp"

namespace camelot::test {
namespace {

using Wide = __uint128_t;
using ModelVector = std::vector<Wide>;
using SlotPair = std::pair<unsigned, unsigned>;

struct ModelField {
  unsigned gap;
  Wide prime = (Wide{1} << 127) - gap;

  [[nodiscard]] Wide add(Wide a, Wide b) const { return a + b < prime ? a + b : a + b - prime; }
  [[nodiscard]] Wide sub(Wide a, Wide b) const { return a < b ? a + prime - b : a - b; }
  // a * 2^32 + digit.
  [[nodiscard]] Wide shift(Wide a, std::uint32_t digit) const {
    return (((a << 33 >> 1) | digit) + (a >> 95) * gap) % prime;
  }
  [[nodiscard]] Wide mul(Wide a, Wide b) const {
    if (a <= 1 || b <= 1) return a * b;
    std::array<Wide, 7> columns{};
    for (unsigned i = 0; i < 4; ++i) {
      for (unsigned j = 0; j < 4; ++j) {
        columns[i + j] +=
            Wide{static_cast<std::uint32_t>(a >> 32 * i)} * static_cast<std::uint32_t>(b >> 32 * j);
      }
    }
    Wide product = 0;
    for (unsigned i = 7; i-- > 0;) product = add(shift(product, 0), columns[i]);
    return product;
  }
  [[nodiscard]] Wide line(Wide a, Wide b, Wide x) const { return add(a, mul(x, sub(b, a))); }
};

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

struct Hasher {
  std::string state;

  // Returns the challenge.
  Wide absorb(ModelField field, const std::string& bytes) {
    state += bytes;
    const auto words = std::bit_cast<std::array<std::uint32_t, 8>>(
        detail::sha256(std::as_bytes(std::span(state))));
    state = bytes_of(words);
    Wide challenge = 0;
    for (std::size_t i = words.size(); i-- > 0;) challenge = field.shift(challenge, words[i]);
    return challenge;
  }
};

Hasher opened(ModelField field, const std::string& header, std::uint32_t part,
              const std::string& count) {
  Hasher hasher;
  hasher.absorb(field, header + bytes_of(part) + count + bytes_of(field.prime));
  return hasher;
}

constexpr std::array<unsigned, 8> kGaps = {1, 25, 39, 295, 309, 507, 511, 577};

class Model {
 public:
  Model(const Graph& graph, const detail::PeelPlan& plan, std::uint32_t part)
      : k_(plan.pattern().vertex_count()), schedule_(detail::peel_schedule(k_)) {
    const Pattern& pattern = plan.pattern();
    const std::size_t n = graph.vertex_count();
    while (size_ < n) size_ *= 2;
    std::vector<Vertex> vertex(n);
    std::iota(vertex.begin(), vertex.end(), 0);
    const int sign = std::array{0, 1, -1}[plan.choices().ranking];
    std::ranges::stable_sort(
        vertex, {}, [&](Vertex v) { return sign * static_cast<int>(graph.neighbours(v).size()); });
    const auto conditions = detail::order_conditions(pattern);
    rules_.resize(std::size_t{k_} * k_);
    for (const auto& [j, i] : schedule_) {
      const bool ordered = std::ranges::count(conditions, SlotPair(i, j)) != 0;
      const auto type = static_cast<unsigned>(pattern.link(i, j));
      for (std::size_t u = 0; u < size_; ++u) {
        for (std::size_t v = 0; v < size_; ++v) {
          const auto link =
              u < n && v < n ? static_cast<unsigned>(graph.link(vertex[u], vertex[v])) : 0;
          const bool suits = (pattern.is_induced() ? link : link & type) == type;
          rules_[i * k_ + j].push_back(suits && (ordered ? u < v : u != v) ? 1 : 0);
        }
      }
    }
    for (unsigned i = 0; i < k_; part /= plan.choices().moduli[i++]) {
      const std::uint32_t modulus = plan.choices().moduli[i];
      const std::string colour = pattern.colours().empty() ? "*" : pattern.colours()[i];
      ModelVector& weights = weights_.emplace_back(size_);
      for (std::size_t v = part % modulus; v < n; v += modulus) {
        weights[v] = colour == "*" || colour == graph.colour_names()[graph.colours()[vertex[v]]];
      }
    }
  }

  [[nodiscard]] Wide count() const { return table({1}, schedule_, 0, 0, /*spread=*/false)[0]; }

  // These two change the weights.
  std::string prove(ModelField field, Hasher hasher) {
    std::string sent;
    for (std::size_t stage = 0; stage < schedule_.size(); ++stage) {
      const auto [a, j] = schedule_[stage];
      ModelVector t = table(field, std::span(schedule_).subspan(stage + 1), a, j, /*spread=*/true);
      ModelVector m(rules_[j * k_ + a].begin(), rules_[j * k_ + a].end()), point;
      while (t.size() > 1) {
        Wide at0 = 0, at2 = 0;
        for (std::size_t i = 0; i < t.size(); i += 2) {
          at0 = field.add(at0, field.mul(t[i], m[i]));
          at2 = field.add(at2,
                          field.mul(field.line(t[i], t[i + 1], 2), field.line(m[i], m[i + 1], 2)));
        }
        sent += bytes_of(at0) + bytes_of(at2);
        point.push_back(hasher.absorb(field, bytes_of(at0) + bytes_of(at2)));
        fold(field, t, point.back());
        fold(field, m, point.back());
      }
      sent += bytes_of(t[0]);
      hasher.absorb(field, bytes_of(t[0]));
      reweigh(field, a, j, point);
    }
    return sent;
  }

  bool accepts(ModelField field, Hasher hasher, Wide claim, std::string_view& rest) {
    const auto take = [&] {
      Wide value = 0;
      rest.remove_prefix(rest.copy(reinterpret_cast<char*>(&value), sizeof value));
      return value;
    };
    for (const auto& [a, j] : schedule_) {
      ModelVector point;
      for (std::size_t bit = 1; bit < size_ * size_; bit *= 2) {
        const Wide at0 = take(), at2 = take(), at1 = field.sub(claim, at0);
        const Wide r = point.emplace_back(hasher.absorb(field, bytes_of(at0) + bytes_of(at2)));
        // Neville's rule.
        claim = field.line(field.line(at0, at1, r), field.line(at1, at2, field.sub(r, 1)),
                           field.mul(r, field.prime / 2 + 1));
      }
      const auto [columns, rows] = reweigh(field, a, j, point);
      const Wide t = take();
      Wide m = 0;
      for (std::size_t u = 0; u < size_; ++u) {
        const char* allowed = &rules_[j * k_ + a][u * size_];
        Wide sum = 0;
        for (std::size_t v = 0; v < size_; ++v)
          sum = allowed[v] != 0 ? field.add(sum, columns[v]) : sum;
        m = field.add(m, field.mul(sum, rows[u]));
      }
      if (claim != field.mul(t, m)) return false;
      hasher.absorb(field, bytes_of(claim = t));
    }
    Wide product = 1;
    for (const ModelVector& weights : weights_) {
      Wide sum = 0;
      for (const Wide weight : weights) sum = field.add(sum, weight);
      product = field.mul(product, sum);
    }
    return claim == product;
  }

 private:
  static void fold(ModelField field, ModelVector& values, Wide r) {
    for (std::size_t i = 0; i < values.size(); i += 2) {
      values[i / 2] = field.line(values[i], values[i + 1], r);
    }
    values.resize(values.size() / 2);
  }

  // Returns the tables of eq for the point's two halves.
  std::array<ModelVector, 2> reweigh(ModelField field, unsigned a, unsigned j,
                                     const ModelVector& point) {
    std::array<ModelVector, 2> eq = {ModelVector{1}, ModelVector{1}};
    for (const Wide r : point) {
      ModelVector& half = eq[eq[0].size() < size_ ? 0 : 1];
      for (std::size_t i = 0, length = half.size(); i < length; ++i) {
        half.push_back(field.mul(half[i], r));
        half[i] = field.sub(half[i], half.back());
      }
    }
    for (std::size_t v = 0; v < size_; ++v) {
      weights_[a][v] = field.mul(weights_[a][v], eq[0][v]);
      weights_[j][v] = field.mul(weights_[j][v], eq[1][v]);
    }
    return eq;
  }

  // The weights of the maps that meet `rules`, summed by the images of j and a if `spread`.
  [[nodiscard]] ModelVector table(ModelField field, std::span<const SlotPair> rules, unsigned a,
                                  unsigned j, bool spread) const {
    ModelVector sums(spread ? size_ * size_ : 1);
    std::vector<std::size_t> image(k_);
    const auto extend = [&](const auto& self, unsigned slot, Wide weight) -> void {
      if (slot == k_) {
        Wide& sum = sums[spread ? image[j] * size_ + image[a] : 0];
        sum = field.add(sum, weight);
        return;
      }
      for (image[slot] = 0; image[slot] < size_; ++image[slot]) {
        const auto holds = [&](const SlotPair& rule) {
          return rule.first != slot ||
                 rules_[rule.second * k_ + slot][image[rule.second] * size_ + image[slot]] != 0;
        };
        if (weights_[slot][image[slot]] == 0 || !std::ranges::all_of(rules, holds)) continue;
        self(self, slot + 1, field.mul(weight, weights_[slot][image[slot]]));
      }
    };
    extend(extend, 0, 1);
    return sums;
  }

  unsigned k_;
  std::size_t size_ = 2;
  std::vector<SlotPair> schedule_;
  std::vector<std::vector<char>> rules_;
  std::vector<ModelVector> weights_;
};

}  // namespace

std::string model_part(const Graph& graph, const detail::PeelPlan& plan, const std::string& header,
                       std::uint32_t part) {
  const Model model(graph, plan, part);
  std::string count = bytes_of(model.count());
  count.resize(sizeof(Wide) * plan.prime_count());
  std::string bytes = count;
  for (const unsigned gap : std::span(kGaps).first(plan.prime_count())) {
    bytes += Model(model).prove({gap}, opened({gap}, header, part, count));
  }
  return bytes;
}

bool model_accepts(const Graph& graph, const detail::PeelPlan& plan, const std::string& header,
                   std::uint32_t part, const std::string& bytes) {
  const Model model(graph, plan, part);
  const std::string count = bytes.substr(0, sizeof(Wide) * plan.prime_count());
  Wide claim = 0;
  count.copy(reinterpret_cast<char*>(&claim), sizeof claim);
  auto rest = std::string_view(bytes).substr(count.size());
  for (const unsigned gap : std::span(kGaps).first(plan.prime_count())) {
    if (!Model(model).accepts({gap}, opened({gap}, header, part, count), claim, rest)) return false;
  }
  return rest.empty();
}

}  // namespace camelot::test
