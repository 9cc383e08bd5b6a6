// The vector loops of the CPU product. All words are forms.
#pragma once

#include <cstddef>
#include <cstdint>

#include "camelot/field/modulus.hpp"
#include "matrix/view.hpp"

namespace camelot::detail {

// A tile of the result is kTileRows by one vector: 12 accumulators, of AVX2's 16 registers.
inline constexpr std::size_t kTileRows = 6;
// Every vector width divides this.
inline constexpr std::size_t kMaxLanes = 16;

struct TileLoops {
  // Centres the inner-by-cols matrix `b` and stores it as panels one vector wide, in
  // inner * round_up(cols, kMaxLanes) words.
  void (*pack_right)(Modulus field, RightFactor b, std::size_t inner, std::size_t cols,
                     std::uint32_t* panels);
  // c = a * b for one matrix, with b packed. `scratch` has room for a, its rows rounded up to a
  // multiple of kTileRows. With `add`, the product is added to c.
  void (*multiply_packed)(Modulus field, View c, ConstView a, const std::uint32_t* panels, bool add,
                          std::uint32_t* scratch);
  // out = x + y if sign is positive, else x - y. These two allow `out` to be an input.
  void (*add)(Modulus field, std::uint32_t* out, const std::uint32_t* x, int sign,
              const std::uint32_t* y, std::size_t count);
  void (*multiply)(Modulus field, std::uint32_t* out, const std::uint32_t* x,
                   const std::uint32_t* y, std::size_t count);
  std::uint32_t (*dot)(Modulus field, const std::uint32_t* x, const std::uint32_t* y,
                       std::size_t count);
};

// Those for this processor.
[[nodiscard]] const TileLoops& tile_loops();

}  // namespace camelot::detail
