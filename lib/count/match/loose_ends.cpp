#include "count/match/loose_ends.hpp"

#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "graph/shape.hpp"

namespace camelot::detail {
namespace {

// Whether no choice of so many among so many can outgrow a Tally.
bool fits_tally(std::size_t size, unsigned count) { return std::bit_width(size) * count <= 128; }

template <class Number>
Ways binomial_as(std::size_t size, unsigned count) {
  Number ways = 1;
  for (unsigned i = 0; i < count; ++i) ways = ways * (size - i) / (i + 1);
  return Ways(ways);
}

// A state says how many each group has so far, in a mixed radix.
template <class Number>
Ways disjoint_choices_as(std::span<const unsigned> sizes, std::span<const std::uint16_t> items) {
  std::array<std::size_t, 17> strides{1};
  for (std::size_t g = 0; g < sizes.size(); ++g) strides[g + 1] = strides[g] * (sizes[g] + 1);
  std::vector<Number> ways(strides[sizes.size()]);
  std::vector<std::uint16_t> begun(ways.size());
  for (std::size_t state = 0; state < ways.size(); ++state) {
    for (std::size_t g = 0; g < sizes.size(); ++g)
      begun[state] |= (state % strides[g + 1] >= strides[g] ? 1 : 0) << g;
  }
  ways[0] = 1;
  for (const std::uint16_t item : items) {
    for (std::size_t state = ways.size(); --state != 0;) {
      for (const unsigned g : Members(item & begun[state])) ways[state] += ways[state - strides[g]];
    }
  }
  return Ways(ways.back());
}

}  // namespace

void Ways::operator+=(const Ways& other) {
  if (!other.large_.words().empty()) large_ += other.large_;
  if (small_ + other.small_ < small_) large_ += as_natural(std::exchange(small_, 0));
  small_ += other.small_;
}

void Ways::operator*=(const Ways& other) {
  const bool small = large_.words().empty() && other.large_.words().empty();
  if (small && (small_ | other.small_) >> 64 == 0) {
    small_ *= other.small_;
  } else {
    *this = Ways(value() * other.value());
  }
}

Ways choices_of(std::size_t size, unsigned count) {
  if (size < count || count == 1) return Ways(size < count ? 0 : Tally{size});
  return fits_tally(size, count) ? binomial_as<Tally>(size, count)
                                 : binomial_as<Natural>(size, count);
}

Ways disjoint_choices(std::span<const unsigned> sizes, std::span<const std::uint16_t> items) {
  return fits_tally(items.size(), std::reduce(sizes.begin(), sizes.end()))
             ? disjoint_choices_as<Tally>(sizes, items)
             : disjoint_choices_as<Natural>(sizes, items);
}

}  // namespace camelot::detail
