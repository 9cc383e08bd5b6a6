#include "matrix/cpu/word_tiles.hpp"

#include <algorithm>

#include "core/integer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matrix/cpu/word_tiles.cpp"
#include <hwy/foreach_target.h>

#include "field/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

using Field = WidestField;
constexpr std::size_t kLanes = Field::kLanes;

// The first `count` lanes, and zeros.
HWY_INLINE Field::Words load_some(const std::uint32_t* from, std::size_t count) {
  if (count >= kLanes) return Field::load(from);
  std::uint32_t padded[kLanes] = {};
  std::copy_n(from, count, padded);
  return Field::load(padded);
}

HWY_INLINE void store_some(Field::Words words, std::uint32_t* to, std::size_t count) {
  if (count >= kLanes) return Field::store(words, to);
  std::uint32_t padded[kLanes];
  Field::store(words, padded);
  std::copy_n(padded, count, to);
}

// One tile: kTileRows packed rows, `inner` apart, times one panel.
HWY_NOINLINE void multiply_tile(const Field& field, const std::uint32_t* rows,
                                const std::uint32_t* panel, std::size_t inner, const View& tile,
                                bool add) {
  Field::Sums sums[kTileRows];
#pragma GCC unroll 6
  for (auto& sum : sums) sum = Field::no_sums();
  for (std::size_t k = 0; k < inner;) {
    for (const std::size_t end = std::min(inner, k + field.run()); k < end; ++k) {
      const auto b = Field::load(panel + k * kLanes);
      const auto b_odd = Field::odd_lanes(b);
#pragma GCC unroll 6
      for (std::size_t i = 0; i < kTileRows; ++i) {
        const auto a = Field::splat(rows[i * inner + k]);
        Field::accumulate(sums[i], a, a, b, b_odd);
      }
    }
#pragma GCC unroll 6
    for (auto& sum : sums) field.fold(sum);
  }
  Field::Words results[kTileRows];
#pragma GCC unroll 6
  for (std::size_t i = 0; i < kTileRows; ++i) results[i] = field.reduce(sums[i]);
  for (std::size_t i = 0; i < tile.rows; ++i) {
    if (add) results[i] = field.add(results[i], load_some(tile.row(i), tile.cols));
    store_some(results[i], tile.row(i), tile.cols);
  }
}

void pack_right(Modulus modulus, RightFactor b, std::size_t inner, std::size_t cols,
                std::uint32_t* panels) {
  const Field field(modulus);
  if (b.transposed) {
    // Clang 19 and 22 miscompile the condition `j < cols || j % kLanes != 0`.
    for (std::size_t j = 0; j < round_up(cols, kLanes); ++j) {
      auto* column = panels + (j - j % kLanes) * inner + j % kLanes;
      for (std::size_t k = 0; k < inner; ++k) {
        column[k * kLanes] = j < cols ? centred(b.stored.row(j)[k], modulus.prime()) : 0;
      }
    }
    return;
  }
  constexpr std::size_t kRowsAtOnce = 8;  // So that whole cache lines are read and written.
  for (std::size_t first = 0; first < inner; first += kRowsAtOnce) {
    for (std::size_t j = 0; j < cols; j += kLanes) {
      for (std::size_t k = first; k < std::min(inner, first + kRowsAtOnce); ++k) {
        Field::store(field.centre(load_some(b.stored.row(k) + j, cols - j)),
                     panels + j * inner + k * kLanes);
      }
    }
  }
}

void multiply_packed(Modulus modulus, View c, ConstView a, const std::uint32_t* panels, bool add,
                     std::uint32_t* scratch) {
  const Field field(modulus);
  const std::size_t inner = a.cols;
  for (std::size_t i = 0; i < round_up(a.rows, kTileRows); ++i) {
    for (std::size_t k = 0; k < inner; k += kLanes) {
      const auto words = i < a.rows ? load_some(a.row(i) + k, inner - k) : Field::splat(0);
      store_some(field.centre(words), scratch + i * inner + k, inner - k);
    }
  }
  for (std::size_t j = 0; j < c.cols; j += kLanes) {
    for (std::size_t i = 0; i < c.rows; i += kTileRows) {
      multiply_tile(field, scratch + i * inner, panels + j * inner, inner,
                    c.block(i, j, kTileRows, kLanes), add);
    }
  }
}

void add_words(Modulus modulus, std::uint32_t* out, const std::uint32_t* x, int sign,
               const std::uint32_t* y, std::size_t count) {
  const Field field(modulus);
  for (std::size_t i = 0; i < count; i += kLanes) {
    const auto a = load_some(x + i, count - i);
    const auto b = load_some(y + i, count - i);
    store_some(sign > 0 ? field.add(a, b) : field.sub(a, b), out + i, count - i);
  }
}

void multiply_words(Modulus modulus, std::uint32_t* out, const std::uint32_t* x,
                    const std::uint32_t* y, std::size_t count) {
  const Field field(modulus);
  for (std::size_t i = 0; i < count; i += kLanes) {
    store_some(field.mul(load_some(x + i, count - i), load_some(y + i, count - i)), out + i,
               count - i);
  }
}

std::uint32_t dot_words(Modulus modulus, const std::uint32_t* x, const std::uint32_t* y,
                        std::size_t count) {
  const Field field(modulus);
  auto sums = Field::splat(0);
  for (std::size_t i = 0; i < count; i += kLanes) {
    sums = field.add(sums, field.mul(load_some(x + i, count - i), load_some(y + i, count - i)));
  }
  std::uint32_t lanes[kLanes];
  Field::store(sums, lanes);
  std::uint32_t total = 0;
  for (const auto lane : lanes) total = modulus.add(total, lane);
  return total;
}

constexpr TileLoops kTileLoops{pack_right, multiply_packed, add_words, multiply_words, dot_words};
const TileLoops* tiles() { return &kTileLoops; }

}  // namespace
}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {

HWY_EXPORT(tiles);
const TileLoops& tile_loops() { return *HWY_DYNAMIC_DISPATCH(tiles)(); }

}  // namespace camelot::detail
#endif
