#include "certify/terms/sparse.hpp"

#include <numeric>
#include <utility>

#include "certify/check/rounds.hpp"
#include "core/execution.hpp"
#include "core/parallel.hpp"
#include "graph/graph_access.hpp"

namespace camelot::detail {

SparseVector::SparseVector(Elements127 dense, bool ones) : values(std::move(dense)), is_ones(ones) {
  for (Vertex v = 0; v < values.size(); ++v) {
    if (values[v] != 0) support.push_back(v);
  }
}

void SparseVector::clear() {
  for (const Vertex v : support) values[v] = 0;
  support.clear();
}

void SparseVector::settle(Field127 field) {
  for (const Vertex v : support) {
    if (values[v] == field.prime()) values[v] = 0;
  }
}

Element127 SparseVector::total(Field127 field) const {
  ElementSum sum;
  for (const Vertex v : support) sum.add(values[v]);
  return field.reduce(sum);
}

SparseRows SparseRows::of(const check::Inputs& inputs, const check::Input& input,
                          check::GapField field) {
  const check::Inputs::Entries entries(inputs, input, field);
  const Graph& graph = inputs.subject.graph;
  std::vector<Vertex> order(inputs.ranks.size());
  for (Vertex v = 0; v < order.size(); ++v) order[inputs.ranks[v]] = v;
  SparseRows rows;
  for (const Vertex u : order) {
    std::size_t arc = GraphAccess::starts(graph)[u];
    for (const Vertex v : graph.neighbours(u)) {
      if (entries.lists(u, v, arc)) {
        rows.columns.push_back(inputs.ranks[v]);
        if (entries.is_weighted()) rows.values.push_back(entries.weight(u, v, arc));
      }
      ++arc;
    }
    rows.starts.push_back(rows.columns.size());
  }
  rows.bound = std::reduce(rows.values.begin(), rows.values.end(), Element127{1}, std::bit_or());
  return rows;
}

Element127 SparseRows::weighted_dot(Field127 field, std::size_t first, std::size_t last,
                                    const Element127* vector) const {
  ProductSum sum;
  if (bound >> 64 == 0) {
    for (std::size_t at = first; at < last; ++at)
      sum.add(static_cast<std::uint64_t>(values[at]), vector[columns[at]]);
    return field.reduce(sum);
  }
  for (std::size_t at = first; at < last; ++at) {
    if (const Element127 x = vector[columns[at]]; x != 0) sum.add(values[at], x);
  }
  return first == last ? 0 : field.reduce(sum);
}

void SparseRows::add_to(Field127 field, Vertex row, Element127 factor, SparseVector& sum) const {
  if (factor == 0) return;
  if (!values.empty()) {
    for (std::size_t at = begin(row), last = end(row); at < last; ++at)
      sum.add(field, columns[at], field.mul(factor, values[at]));
    return;
  }
  // As SparseVector::add(), but with no branch: whether an entry is new cannot be predicted.
  const std::size_t listed = sum.support.size();
  sum.support.resize(listed + length(row));
  Vertex* next = sum.support.data() + listed;
  Element127* const sums = sum.values.data();
  const Element127 prime = field.prime(), gap = prime - factor;
  for (const Vertex v : std::span(columns).subspan(begin(row), length(row))) {
    const Element127 before = sums[v], room = gap - before;
    sums[v] = (prime & ~static_cast<Element127>(static_cast<__int128>(room) >> 127)) - room;
    *next = v;
    next += before == 0 ? 1 : 0;
  }
  sum.support.resize(next - sum.support.data());
}

void SparseRows::add_to(Vertex row, std::uint64_t factor, std::uint64_t* sums) const {
  const auto list = std::span(columns).subspan(begin(row), length(row));
  if (values.empty()) {
#pragma GCC unroll 4
    for (const Vertex v : list) sums[v] += factor;
    return;
  }
  for (const Element127* value = values.data() + begin(row); const Vertex v : list)
    sums[v] += factor * static_cast<std::uint64_t>(*value++);
}

SparseRows SparseRows::transposed() const {
  SparseRows other{std::vector<std::size_t>(starts.size()),
                   {},
                   std::vector<Vertex>(columns.size()),
                   Elements127(values.size()),
                   bound};
  for (const Vertex column : columns) ++other.starts[column];
  std::partial_sum(other.starts.begin(), other.starts.end(), other.starts.begin());
  for (Vertex row = starts.size() - 1; row-- > 0;) {
    for (std::size_t at = begin(row); at < end(row); ++at) {
      const std::size_t to = --other.starts[columns[at]];
      other.columns[to] = row;
      if (!values.empty()) other.values[to] = values[at];
    }
  }
  return other;
}

Elements127 SparseRows::times(Field127 field, const Elements127& vector,
                              const Context& context) const {
  constexpr std::size_t kGrain = 1024, kShared = 1 << 17;
  Elements127 result(vector.size());
  parallel_ranges(inner_context(context, columns.size() < kShared ? 1 : context.threads),
                  starts.size() - 1, kGrain, [&](std::size_t first, std::size_t last) {
                    for (auto row = first; row < last; ++row)
                      result[row] = dot(field, row, vector.data());
                  });
  return result;
}

Elements127 table_of(Field127 field, std::span<const std::array<Element127, 2>> factors) {
  Elements127 table(std::size_t{1} << factors.size());
  table[0] = 1;
  for (std::size_t filled = 1; const auto& [even, odd] : factors) {
    const bool is_eq = field.add(even, odd) == 1;
    for (std::size_t i = 0; i < filled; ++i) {
      table[filled + i] = odd == 1 ? table[i] : field.mul(table[i], odd);
      if (even != 1)
        table[i] = is_eq ? field.sub(table[i], table[filled + i]) : field.mul(table[i], even);
    }
    filled *= 2;
  }
  return table;
}

Elements127 vector_of(const check::Inputs& inputs, check::Term::Id label, check::GapField field) {
  const check::Inputs::Entries entries(inputs, {check::Input::Kind::vector, label}, field);
  Elements127 values(std::size_t{1} << check::rank_bits(inputs.ranks.size()));
  for (Vertex v = 0; v < inputs.ranks.size(); ++v) values[inputs.ranks[v]] = entries.at_vertex(v);
  return values;
}

}  // namespace camelot::detail
