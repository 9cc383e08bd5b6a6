// Long transforms modulo kGoldilocks on the CPU, from natural order to natural order.
//
// The data is a matrix. The first pass transforms its columns, multiplies entry (k, j) by
// root^(k j), and transposes it into a buffer. The second transforms the buffer's columns back into
// the data (Bailey 1990). A vector holds adjacent columns.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "field/any_field.hpp"

namespace camelot::detail {

struct GoldilocksTransform {
  static constexpr std::size_t kShortest = 1024;
  static constexpr std::size_t kGroup = 8;  // Columns, and no fewer than a vector's lanes.
  static constexpr std::size_t kRadix = 32;

  // The element re + im 2^48, with both parts below 2^33.
  struct Twiddle {
    double re;
    double im;
  };
  struct GroupTwiddles {
    std::array<double, kGroup> re;
    std::array<double, kGroup> im;
  };

  // The levels that the next round of a column's transform takes, of those that are left.
  [[nodiscard]] static int round_levels(int left);

  // False for other fields, and on a processor with no fused multiply-add.
  [[nodiscard]] static bool serves(FieldRef field, std::size_t length);
  // For its tables and for each thread that runs it.
  [[nodiscard]] static double bytes(std::size_t length);

  // The results are multiplied by `factor`.
  GoldilocksTransform(const AnyField& field, std::size_t length, const AnyElement& root,
                      const AnyElement& factor);

  void run(std::uint32_t* data, const Context& context) const;

  LimbModulus<false> modulus;
  std::size_t rows;  // At most `columns`.
  std::size_t columns;
  std::size_t turn = 1;  // The power of root with order kRadix is 2^(192 / kRadix) to this power.
  // For each pass, the place of value k in the order in which a column's transform finds them.
  std::array<std::vector<std::uint32_t>, 2> places;
  std::vector<Twiddle> powers;        // Of root^rows.
  std::vector<GroupTwiddles> within;  // factor root^(k j), at k's place, for j below kGroup.
  std::vector<Twiddle> between;       // root^(k j), at j / kGroup * rows + k's place.
};

}  // namespace camelot::detail
