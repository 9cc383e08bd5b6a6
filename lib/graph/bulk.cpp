#include "graph/bulk.hpp"

#include <array>
#include <bit>
#include <numeric>

#include "core/integer.hpp"

namespace camelot::detail {

void radix_sort(std::span<std::uint64_t>& keys, std::span<std::uint64_t>& spare, unsigned first_bit,
                unsigned bits) {
  constexpr unsigned kWidest = 11, kNarrowest = 5;
  if (bits == 0) return;
  const unsigned passes =
      ceil_div(bits, std::clamp<unsigned>(std::bit_width(keys.size()), kNarrowest, kWidest));
  std::array<std::size_t, 1 << kWidest> places;
  for (unsigned left = passes; left != 0; --left) {
    const unsigned width = ceil_div(bits, left), shift = first_bit;
    const std::size_t mask = (std::size_t{1} << width) - 1;
    std::fill_n(places.begin(), mask + 1, 0);
    for (const auto key : keys) ++places[key >> shift & mask];
    std::exclusive_scan(places.begin(), places.begin() + mask + 1, places.begin(), std::size_t{0});
    std::uint64_t* const out = spare.data();
    for (const auto key : keys) out[places[key >> shift & mask]++] = key;
    std::swap(keys, spare);
    first_bit += width, bits -= width;
  }
}

}  // namespace camelot::detail
