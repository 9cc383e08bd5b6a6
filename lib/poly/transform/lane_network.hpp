// The butterflies of a transform on the CPU's vectors, for any prime of 32 bits or more.
//
// Block i of a level splits x^2h - w^2 into x^h - w and x^h + w, where w is twiddle i: the root to
// the power i with its bits reversed. Coefficients in order become values in bit-reversed order.
#pragma once

#include <cstddef>
#include <cstdint>

#include "poly/engine.hpp"

namespace camelot::detail {

class LaneNetwork {
 public:
  static constexpr std::size_t kShortest = 64;

  // Products in the network divide by 2^radix_bits().
  [[nodiscard]] static std::size_t radix_bits(FieldRef field);
  // A field of more than 64 bits has no backward network, but multiplies its results for free.
  [[nodiscard]] static bool is_wide(FieldRef field) { return field.words > 2; }
  // For its twiddles and for each thread that runs it.
  [[nodiscard]] static double bytes(FieldRef field, std::size_t length);

  // `twiddles` has length / 2 elements, then for a wide field the factor of the results, and then
  // kShortest zeros. All are residues times the radix.
  LaneNetwork(FieldRef field, std::size_t length, HostWords twiddles);

  // Backward, it undoes the network of the inverse root, but for a factor of the length.
  void run(std::uint32_t* data, bool backward, const Context& context) const;

 private:
  FieldRef field_;
  std::size_t length_;
  HostWords twiddles_;
};

}  // namespace camelot::detail
