#include "certify/terms/contractor.hpp"

#include <algorithm>
#include <utility>

#include "core/execution.hpp"

namespace camelot::detail {
namespace {

// In steps of a gather.
constexpr std::size_t kScatterSteps = 5, kEntrySteps = 10, kProductSteps = 4;

}  // namespace

double Contractor::bytes_for(const Move& move, double vertices) {
  double bytes = vertices * (20.0 * (2 + size_of(move.narrowed)) + 16.0 * move.shortened.size());
  auto parts = move.parts;
  if (move.rooted) parts.push_back(move.rooted);
  for (const auto& part : parts) {
    for (const Move& inner : part->moves) bytes += bytes_for(inner, vertices);
  }
  return bytes;
}

Contractor::Row Contractor::row(const Move& move, Vertex image) {
  release(0, 0);
  return pin(move, image);
}

Contractor::Row Contractor::merged_row(const Move& move, const SparseRows& sums, Vertex group) {
  release(0, 0);
  return pin(move, group, &sums);
}

void Contractor::spend(std::size_t count) {
  steps += scale_ * count;
  steps_taken += count;
  if (steps < next_check_) return;
  next_check_ = steps + 1e6;
  check_cancelled(context_);
}

SparseVector& Contractor::fresh() {
  if (used_vectors_ == vectors_.size()) vectors_.emplace_back(vertices_);
  return vectors_[used_vectors_++];
}

void Contractor::release(std::size_t vectors, std::size_t rows) {
  while (used_vectors_ > vectors) vectors_[--used_vectors_].clear();
  used_rows_ = rows;
}

const SparseVector& Contractor::narrowed(const SparseVector& weights, const SparseRows& rows,
                                         Vertex row) {
  SparseVector& result = fresh();
  for (std::size_t at = rows.begin(row), last = rows.end(row); at < last; ++at) {
    const Element127 weight = weights.values[rows.columns[at]];
    if (weight == 0) continue;
    result.set(rows.columns[at], rows.values.empty() ? weight
                                 : weights.is_ones   ? rows.values[at]
                                                     : field_.mul(weight, rows.values[at]));
  }
  spend(20 + 2 * rows.length(row) + 3 * result.support.size());
  return result;
}

// The rows of x's images, with only y's images in them.
const SparseRows& Contractor::shortened(unsigned x, unsigned y) {
  if (used_rows_ == rows_.size())
    rows_.push_back({std::vector<std::size_t>(vertices_), std::vector<std::size_t>(vertices_)});
  SparseRows& result = rows_[used_rows_++];
  const SparseRows& rows = *factors.matrices[x][y];
  const Element127* const kept = factors.vectors[y]->values.data();
  std::size_t most = 1, used = 0;
  for (const Vertex row : factors.vectors[x]->support) most += rows.length(row);
  if (result.columns.size() < most) result.columns.resize(2 * most);
  result.bound = rows.bound;
  result.values.resize(rows.values.empty() ? 0 : std::max(most, result.values.size()));
  for (const Vertex row : factors.vectors[x]->support) {
    result.starts[row] = used;
    for (std::size_t at = rows.begin(row), last = rows.end(row); at < last; ++at) {
      result.columns[used] = rows.columns[at];
      if (!rows.values.empty()) result.values[used] = rows.values[at];
      used += kept[rows.columns[at]] != 0 ? 1 : 0;
    }
    result.ends[row] = used;
  }
  spend(most + kEntrySteps * factors.vectors[x]->support.size());
  return result;
}

Contractor::Row Contractor::pin(const Move& move, Vertex image, const SparseRows* instead) {
  const auto before = factors.vectors;
  Row result{1};
  for (const unsigned v : Members(move.narrowed)) {
    factors.vectors[v] = &narrowed(
        *before[v], instead != nullptr ? *instead : *factors.matrices[move.vertex][v], image);
    if (!factors.vectors[v]->support.empty()) continue;
    factors.vectors = before;
    return {};
  }
  std::array<const SparseRows*, kMaxShapeSize * kMaxShapeSize> whole;
  for (std::size_t i = 0; const auto& [x, y] : move.shortened) {
    whole[i++] = factors.matrices[x][y];
    factors.matrices[x][y] = &shortened(x, y);
  }
  for (const auto& part : move.parts) {
    if (result.factor == 0) break;
    const Element127 total = at(*part).total(field_);
    result.factor = result.factor == 1 ? total : field_.mul(result.factor, total);
  }
  if (move.rooted && result.factor != 0) result.vector = &at(*move.rooted);
  for (std::size_t i = 0; const auto& [x, y] : move.shortened) factors.matrices[x][y] = whole[i++];
  factors.vectors = before;
  return result;
}

const SparseVector& Contractor::at(const RootedMoves& moves) {
  const SparseVector* weights = factors.vectors[moves.root];
  for (const Move& move : moves.moves) {
    if (weights->support.empty()) break;
    weights =
        move.pins ? &pin_each(moves.root, *weights, move) : &cross(moves.root, *weights, move);
  }
  return *weights;
}

const SparseVector& Contractor::cross(unsigned root, const SparseVector& weights,
                                      const Move& move) {
  const SparseVector& beyond = at(*move.parts[0]);
  const SparseRows &out = *factors.matrices[root][move.vertex],
                   &in = *factors.matrices[move.vertex][root];
  const Field127 field = field_;
  std::size_t arcs = 0, gather = 0;
  Element127 bound = 1;
  for (const Vertex v : beyond.support) arcs += in.length(v), bound |= beyond.values[v];
  const std::size_t scatter = kScatterSteps * arcs + kEntrySteps * beyond.support.size();
  for (auto v = weights.support.begin(); v != weights.support.end() && gather <= scatter; ++v)
    gather += out.length(*v) + kEntrySteps;
  spend(20 + std::min(gather, scatter) * (out.values.empty() ? 1 : kProductSteps));
  // Until a challenge weighs them, the entries are small counts.
  const Element127 most_entry = out.values.empty() ? 1 : out.bound;
  if (std::min(gather, scatter) > vertices_ && (bound | most_entry) >> 64 == 0 &&
      bound * most_entry <= UINT64_MAX / vertices_) {
    const bool gathers = gather <= std::min(scatter, 3 * arcs / 2 + vertices_);
    const SparseVector& result = cross_in_words(weights, beyond, gathers ? out : in, gathers);
    if (gather > scatter) spend(kEntrySteps * result.support.size());
    return result;
  }
  SparseVector& result = fresh();
  if (gather <= scatter) {
    for (const Vertex v : weights.support) {
      const Element127 sum = out.dot(field, v, beyond.values.data());
      if (sum != 0) result.set(v, weights.values[v] == 1 ? sum : field.mul(sum, weights.values[v]));
    }
    return result;
  }
  for (const Vertex v : beyond.support) in.add_to(field, v, beyond.values[v], result);
  std::size_t kept = 0;
  for (const Vertex v : result.support) {
    Element127& sum = result.values[v];
    const Element127 weight = sum == field.prime() ? 0 : weights.values[v];
    sum = weight <= 1 ? sum * weight : field.mul(sum, weight);
    result.support[kept] = v;
    kept += sum != 0 ? 1 : 0;
  }
  spend(kEntrySteps * result.support.size());
  result.support.resize(kept);
  return result;
}

const SparseVector& Contractor::cross_in_words(const SparseVector& weights,
                                               const SparseVector& beyond, const SparseRows& rows,
                                               bool gathers) {
  words_.resize(vertices_);
  std::uint64_t* const words = words_.data();
  for (const Vertex v : beyond.support) {
    const auto value = static_cast<std::uint64_t>(beyond.values[v]);
    gathers ? void(words[v] = value) : rows.add_to(v, value, words);
  }
  SparseVector& result = fresh();
  result.support.resize(weights.support.size());
  Vertex* next = result.support.data();
  Element127* const values = result.values.data();
  const Element127* const scales = weights.is_ones ? nullptr : weights.values.data();
  for (const Vertex v : weights.support) {
    const std::uint64_t sum = gathers ? rows.dot(v, words) : words[v];
    values[v] = scales == nullptr || scales[v] == 1 || sum == 0 ? sum : field_.mul(sum, scales[v]);
    *next = v;
    next += sum != 0 ? 1 : 0;
  }
  result.support.resize(next - result.support.data());
  std::ranges::fill(words_, 0);
  return result;
}

const SparseVector& Contractor::pin_each(unsigned root, const SparseVector& weights,
                                         const Move& move) {
  constexpr std::size_t kSampled = 4;
  const SparseVector* const before = std::exchange(factors.vectors[root], &weights);
  const SparseVector& own = *factors.vectors[move.vertex];
  SparseVector& result = fresh();
  const std::vector<Vertex>* images = &own.support;
  if (move.guide != Move::kNoGuide) {
    const SparseRows& rows = *factors.matrices[move.guide][move.vertex];
    SparseVector& reached = fresh();
    for (const Vertex v : factors.vectors[move.guide]->support) {
      spend(2 * rows.length(v));
      for (std::size_t at = rows.begin(v); at < rows.end(v); ++at) {
        const Vertex image = rows.columns[at];
        if (reached.values[image] == 0 && own.values[image] != 0) reached.set(image, 1);
      }
    }
    images = &reached.support;
  }
  const std::size_t stride = samples_ ? images->size() / kSampled + 1 : 1, vectors = used_vectors_,
                    rows = used_rows_;
  const double scale = std::exchange(scale_, scale_ * stride);
  for (std::size_t i = stride / 2; i < images->size(); i += stride) {
    const Vertex image = (*images)[i];
    auto [factor, vector] = pin(move, image);
    if (factor != 0 && own.values[image] != 1)
      factor = factor == 1 ? own.values[image] : field_.mul(factor, own.values[image]);
    if (factor != 0 && !move.rooted) result.add(field_, image, factor);
    if (factor != 0 && move.rooted) {
      for (const Vertex v : vector->support)
        result.add(field_, v,
                   factor == 1 ? vector->values[v] : field_.mul(factor, vector->values[v]));
      spend(kEntrySteps * vector->support.size());
    }
    release(vectors, rows);
  }
  scale_ = scale;
  result.settle(field_);
  factors.vectors[root] = before;
  return result;
}

}  // namespace camelot::detail
