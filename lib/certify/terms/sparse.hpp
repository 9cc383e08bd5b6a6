// Vectors and matrices of field elements, by rank.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "certify/check/inputs.hpp"
#include "certify/rounds/rounds.hpp"

namespace camelot::detail {

struct SparseVector {
  explicit SparseVector(std::size_t length) : values(length) {}
  // Lists the entries that are not 0. `ones` says that all of the first n are 1.
  SparseVector(Elements127 dense, bool ones);

  void clear();
  // For an entry that is still 0.
  void set(Vertex v, Element127 value) {
    values[v] = value;
    support.push_back(v);
  }
  // Until settle(), a sum of 0 is held as the prime, so that it is listed only once.
  void add(Field127 field, Vertex v, Element127 value) {
    const Element127 before = values[v], sum = field.add(before, value);
    values[v] = sum == 0 ? field.prime() : sum;
    if (before == 0) support.push_back(v);
  }
  void settle(Field127 field);
  [[nodiscard]] Element127 total(Field127 field) const;

  Elements127 values;
  std::vector<Vertex> support;  // It has every entry that is not 0.
  bool is_ones = false;
};

struct SparseRows {
  [[nodiscard]] static SparseRows of(const check::Inputs& inputs, const check::Input& input,
                                     check::GapField field);

  [[nodiscard]] std::size_t begin(Vertex row) const { return starts[row]; }
  [[nodiscard]] std::size_t end(Vertex row) const {
    return ends.empty() ? starts[row + 1] : ends[row];
  }
  [[nodiscard]] std::size_t length(Vertex row) const { return end(row) - begin(row); }
  // The row times a dense vector.
  [[nodiscard]] Element127 dot(Field127 field, Vertex row, const Element127* vector) const {
    const std::size_t last = end(row);
    if (!values.empty()) return weighted_dot(field, begin(row), last, vector);
    Element127 low = 0;
    std::uint64_t top = 0;
    const auto add = [&](Element127 x) { top += __builtin_add_overflow(low, x, &low) ? 1 : 0; };
    const Vertex *at = columns.data() + begin(row), *const past = columns.data() + last;
    // The sum of two elements cannot wrap.
    for (; past - at >= 4; at += 4) {
      add(vector[at[0]] + vector[at[1]]);
      add(vector[at[2]] + vector[at[3]]);
    }
    for (; at != past; ++at) add(vector[*at]);
    return field.reduce(low, top);
  }
  // Adds the row, times a factor.
  void add_to(Field127 field, Vertex row, Element127 factor, SparseVector& sum) const;
  // The same two in plain words, for sums that cannot wrap.
  [[nodiscard]] std::uint64_t dot(Vertex row, const std::uint64_t* vector) const {
    std::uint64_t sum = 0;
    const Vertex *at = columns.data() + begin(row), *const past = columns.data() + end(row);
    if (!values.empty()) {
      for (const Element127* value = values.data() + begin(row); at != past; ++at)
        sum += vector[*at] * static_cast<std::uint64_t>(*value++);
    }
    for (; past - at >= 4; at += 4) {
      sum += vector[at[0]] + vector[at[1]] + (vector[at[2]] + vector[at[3]]);
      asm("" : "+r"(sum));  // Or else the compiler makes slower code with vectors.
    }
    for (; at != past; ++at) sum += vector[*at];
    return sum;
  }
  void add_to(Vertex row, std::uint64_t factor, std::uint64_t* sums) const;

  // These take a square matrix that has all its rows.
  [[nodiscard]] SparseRows transposed() const;
  // The result is as long as the vector, which may have padding.
  [[nodiscard]] Elements127 times(Field127 field, const Elements127& vector,
                                  const Context& context) const;

  // With no `ends`, each row ends where the next starts. With no `values`, all entries are 1.
  std::vector<std::size_t> starts{0}, ends{};
  std::vector<Vertex> columns{};
  Elements127 values{};
  Element127 bound = ~Element127{0};  // No value is above it.

 private:
  [[nodiscard]] Element127 weighted_dot(Field127 field, std::size_t first, std::size_t last,
                                        const Element127* vector) const;
};

// The values of a function that has a factor for each bit.
[[nodiscard]] Elements127 table_of(Field127 field,
                                   std::span<const std::array<Element127, 2>> factors);
// A vector of the graph, with its padding.
[[nodiscard]] Elements127 vector_of(const check::Inputs& inputs, check::Term::Id label,
                                    check::GapField field);

}  // namespace camelot::detail
