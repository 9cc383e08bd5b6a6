#include "count/kernels/peers.hpp"

#include <algorithm>

namespace camelot::detail {

// Each is cut into three parts, which leaves room for the carries of a million processes.
void Peers::add_up(std::span<__uint128_t> sums) {
  constexpr unsigned kParts = 3, kPartBits = 43;
  constexpr std::size_t kAtOnce = 1 << 20;
  for (std::vector<std::uint64_t> parts; !sums.empty(); parts.clear()) {
    const auto some = sums.first(std::min(sums.size(), kAtOnce));
    sums = sums.subspan(some.size());
    for (const auto sum : some) {
      for (unsigned i = 0; i < kParts; ++i)
        parts.push_back(sum >> i * kPartBits & ((std::uint64_t{1} << kPartBits) - 1));
    }
    add_up(std::span(parts));
    for (auto part = parts.begin(); auto& sum : some) {
      sum = 0;
      for (unsigned i = 0; i < kParts; ++i) sum += __uint128_t{*part++} << i * kPartBits;
    }
  }
}

void Peers::add_up(std::vector<Natural>& sums) {
  sums.resize(static_cast<std::size_t>(most(sums.size())));
  std::size_t widest = 0;
  for (const Natural& sum : sums) widest = std::max(widest, sum.words().size());
  const std::size_t width = 1 + static_cast<std::size_t>(most(widest));
  std::vector<std::uint64_t> digits(sums.size() * width);
  for (std::size_t i = 0; i < sums.size(); ++i)
    std::ranges::copy(sums[i].words(), &digits[i * width]);
  add_up(std::span(digits));
  std::vector<std::uint32_t> words(width);
  for (auto digit = digits.begin(); Natural& sum : sums) {
    std::uint64_t carry = 0;
    for (auto& word : words) word = carry += *digit++, carry >>= 32;
    sum = Natural::from_words(words);
  }
}

}  // namespace camelot::detail
