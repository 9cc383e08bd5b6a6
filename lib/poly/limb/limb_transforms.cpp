// All of a job's operands go down the levels together, depth first, and its outputs come back up,
// so that each part is multiplied while it is in the cache.
//
// In the units of float_lanes-inl.hpp, a forward pass takes and gives at most 1.9, and an inverse
// pass at most 1.5. A tile's six levels raise the former to 6.4.
#include "poly/limb/limb_transforms.hpp"

#include <hwy/cache_control.h>

#include <bit>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poly/limb/limb_transforms.cpp"
#include <hwy/foreach_target.h>

#include "poly/limb/limb_sums-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

#ifdef CAMELOT_FLOAT_LANES

using poly_cpu::FloatLayout;
using poly_cpu::FloatPrime;
using poly_cpu::kFloatPrimes;

constexpr std::size_t kLanes = kLimbLanes;
// A square of vectors, whose levels run in registers. It is left transposed, since the order of
// values does not matter to a product.
constexpr std::size_t kTile = kLanes * kLanes;
// A block of this length stays in the first-level cache, and is transformed a pass at a time.
constexpr std::size_t kLeaf = 2048;
// So does a panel, which has this many columns.
constexpr std::size_t kPanelWidth = 64;
constexpr std::size_t kLineFloats = 8;

HWY_INLINE Floats twiddle(const FloatField& field, const FloatPrime& prime, bool inverse,
                          std::size_t block) {
  Floats product = splat_float(1);
  for (; block != 0; block &= block - 1) {
    product = field.mul(product, splat_float(prime.twiddles[inverse][std::countr_zero(block)]));
  }
  return product;
}

// The twiddles of one leaf in one direction.
struct LeafTwiddles {
  // Those of leaf 0, which also serve every shorter transform.
  HWY_NOINLINE void fill(const FloatPrime& prime, bool inverse) {
    const FloatField field(prime.q);
    double all[kLeaf / 2] = {1};
    for (std::size_t i = 1; i < kLeaf / 2; ++i) {
      const Floats factor = splat_float(prime.twiddles[inverse][std::bit_width(i) - 1]);
      all[i] = hn::GetLane(field.mul(splat_float(all[i - std::bit_floor(i)]), factor));
    }
    for (std::size_t i = 1; i < kLeaf / kLanes; ++i) whole[i] = all[i - std::bit_floor(i)];
    for (std::size_t row = 0; row < kLeaf / kLanes; ++row) {
      for (std::size_t i = 1; i < kLanes; ++i) {
        const std::size_t blocks = std::bit_floor(i);
        tiles[row / kLanes][i - 1][row % kLanes] = all[row * blocks + i - blocks];
      }
    }
  }

  // Those of another. At each level they are leaf 0's, times that of the leaf's first block.
  HWY_NOINLINE void fill(const LeafTwiddles& first, const FloatPrime& prime, bool inverse,
                         std::size_t leaf) {
    const FloatField field(prime.q);
    Floats base = twiddle(field, prime, inverse, leaf * kLeaf / 2);
    for (std::size_t blocks = kLanes / 2; blocks != 0; blocks /= 2, base = field.mul(base, base)) {
      for (std::size_t tile = 0; tile < kLeaf / kTile; ++tile) {
        for (std::size_t i = blocks - 1; i < 2 * blocks - 1; ++i) {
          store_floats(field.mul(load_floats(first.tiles[tile][i]), base), tiles[tile][i]);
        }
      }
    }
    std::size_t blocks = kLeaf / kLanes / 2;
    for (; blocks >= kLanes; blocks /= 2, base = field.mul(base, base)) {
      for (std::size_t i = blocks; i < 2 * blocks; i += kLanes)
        store_floats(field.mul(load_floats(first.whole + i), base), whole + i);
    }
    for (; blocks != 0; blocks /= 2, base = field.mul(base, base)) {
      for (std::size_t i = blocks; i < 2 * blocks; ++i)
        whole[i] = hn::GetLane(field.mul(splat_float(first.whole[i]), base));
    }
  }

  // For blocks of whole vectors: block j of the m in a level is at m + j.
  HWY_ALIGN double whole[kLeaf / kLanes];
  // For the levels inside each tile's rows, likewise at m + j - 1, with a lane for each row.
  HWY_ALIGN double tiles[kLeaf / kTile][kLanes - 1][kLanes];
};

struct PrimeTables {
  PrimeTables() {
    for (unsigned i = 0; i < 2 * kFloatPrimes; ++i)
      of[i / 2][i % 2].fill(poly_cpu::float_primes()[i / 2], i % 2 == 1);
  }

  LeafTwiddles of[kFloatPrimes][2]{};
};

// Forward and inverse.
const LeafTwiddles* first_leaf(unsigned prime) {
  static const PrimeTables kTables;
  return kTables.of[prime];
}

// One level of a block, or with kParts = 4 two, given its twiddle and those of its halves.
template <bool kInverse, std::size_t kParts>
HWY_INLINE void pass(const FloatField& field, double* data, std::size_t length, Floats w,
                     Floats low, Floats high) {
  const std::size_t part = length / kParts;
  for (const double* end = data + part; data != end; data += kLanes) {
    Floats x[kParts];
    for (std::size_t k = 0; k < kParts; ++k) x[k] = load_floats(data + k * part);
    if constexpr (kInverse) {
      if constexpr (kParts == 4) field.backward(x[0], x[1], low);
      if constexpr (kParts == 4) field.backward(x[2], x[3], high);
      for (std::size_t k = 0; k < kParts / 2; ++k) field.backward(x[k], x[k + kParts / 2], w);
    }
    x[0] = field.reduce(x[0]);
    if constexpr (!kInverse) {
      for (std::size_t k = 0; k < kParts / 2; ++k) field.forward(x[k], x[k + kParts / 2], w);
      if constexpr (kParts == 4) field.forward(x[0], x[1], low);
      if constexpr (kParts == 4) field.forward(x[2], x[3], high);
    }
    for (std::size_t k = 0; k < kParts; ++k) store_floats(x[k], data + k * part);
  }
}

// Splits consecutive blocks, whose twiddles start at `outer` and those of their halves at `inner`.
template <bool kInverse>
HWY_NOINLINE void split(const FloatField& shared, double* data, std::size_t length,
                        std::size_t blocks, std::size_t parts, const double* outer,
                        const double* inner) {
  const FloatField field = shared;  // A copy, which no store can change.
  for (std::size_t i = 0; i < blocks; ++i, data += length) {
    const Floats w = splat_float(outer[i]);
    if (parts == 2) {
      pass<kInverse, 2>(field, data, length, w, w, w);
    } else {
      pass<kInverse, 4>(field, data, length, w, splat_float(inner[2 * i]),
                        splat_float(inner[2 * i + 1]));
    }
  }
}

// The levels between `blocks` blocks of this length, and blocks of length `last`.
template <bool kInverse>
HWY_NOINLINE void split_down(const FloatField& field, double* data, std::size_t length,
                             std::size_t blocks, std::size_t last, const LeafTwiddles& twiddles) {
  if (length == last) return;
  const std::size_t parts = (std::countr_zero(length) - std::countr_zero(last)) % 2 == 1 ? 2 : 4;
  if (kInverse) split_down<kInverse>(field, data, length / parts, blocks * parts, last, twiddles);
  split<kInverse>(field, data, length, blocks, parts, twiddles.whole + blocks,
                  twiddles.whole + 2 * blocks);
  if (!kInverse) split_down<kInverse>(field, data, length / parts, blocks * parts, last, twiddles);
}

// The level of a tile that has kBlocks blocks of vectors, and those below it. Going back, the sums
// are reduced at the first level and every other one.
template <bool kInverse, bool kInRows, std::size_t kBlocks = 1>
HWY_INLINE void tile_levels(const FloatField& field, Floats* x, const LeafTwiddles& twiddles,
                            std::size_t tiles, std::size_t tile) {
  constexpr std::size_t kHalf = kLanes / kBlocks / 2;
  constexpr bool kReduces = std::countr_zero(kInRows ? kHalf : kHalf * kLanes) % 2 == 0;
  if constexpr (kInverse && kHalf > 1)
    tile_levels<kInverse, kInRows, 2 * kBlocks>(field, x, twiddles, tiles, tile);
  CAMELOT_UNROLL
  for (std::size_t k = 0; k < kLanes / 2; ++k) {
    const std::size_t block = k / kHalf;
    const std::size_t i = k + block * kHalf;
    const Floats w = kInRows ? load_floats(twiddles.tiles[tile][kBlocks + block - 1])
                             : splat_float(twiddles.whole[(tiles + tile) * kBlocks + block]);
    kInverse ? field.backward(x[i], x[i + kHalf], w) : field.forward(x[i], x[i + kHalf], w);
    if constexpr (kInverse && kReduces) x[i] = field.reduce(x[i]);
  }
  if constexpr (!kInverse && kHalf > 1)
    tile_levels<kInverse, kInRows, 2 * kBlocks>(field, x, twiddles, tiles, tile);
}

// Going forward, it fetches what lies `ahead` of each tile.
template <bool kInverse>
HWY_NOINLINE void run_tiles(const FloatField& shared, double* data, std::size_t tiles,
                            const LeafTwiddles& twiddles, std::size_t ahead = 0) {
  const FloatField field = shared;
  for (std::size_t tile = 0; tile < tiles; ++tile, data += kTile) {
    if (!kInverse && ahead != 0) {
      for (std::size_t i = 0; i < kTile; i += kLineFloats) prefetch(data + ahead + i);
    }
    Floats x[kLanes];
    CAMELOT_UNROLL
    for (std::size_t k = 0; k < kLanes; ++k) x[k] = load_floats(data + k * kLanes);
    tile_levels<kInverse, kInverse>(field, x, twiddles, tiles, tile);
    transpose(x);
    tile_levels<kInverse, !kInverse>(field, x, twiddles, tiles, tile);
    CAMELOT_UNROLL
    for (std::size_t k = 0; k < kLanes; ++k) store_floats(x[k], data + k * kLanes);
  }
}

// Replaces the first of the operands' values by the outputs', which are at most 1.8.
template <unsigned kRows, unsigned kInner, unsigned kColumns>
void multiply_values(const FloatField& shared, double* data, std::size_t length,
                     std::size_t distance) {
  const FloatField field = shared;
  for (const double* end = data + length; data != end; data += kLanes) {
    Floats left[kRows * kInner];
    Floats right[kInner * kColumns];
    for (unsigned i = 0; i < kRows * kInner; ++i) left[i] = load_floats(data + i * distance);
    for (unsigned i = 0; i < kInner * kColumns; ++i)
      right[i] = field.reduce(load_floats(data + (kRows * kInner + i) * distance));
    for (unsigned i = 0; i < kRows * kColumns; ++i) {
      Floats sum = field.mul(left[i / kColumns * kInner], right[i % kColumns]);
      if constexpr (kInner == 2) {
        sum = hn::Add(sum, field.mul(left[i / kColumns * 2 + 1], right[kColumns + i % kColumns]));
      }
      store_floats(sum, data + i * distance);
    }
  }
}

class Convolver {
 public:
  Convolver(unsigned prime, const Convolution& job)
      : field_(poly_cpu::float_primes()[prime].q),
        prime_(poly_cpu::float_primes()[prime]),
        job_(job),
        layout_(job.size),
        first_leaf_(first_leaf(prime)) {}

  void run(std::size_t item, double* space) {
    if (layout_.rows > 1) return run_rows(item, space);
    const std::size_t parts = job_.size == kTile ? 1 : 2;
    for (unsigned i = 0; i < job_.operands(); ++i)
      load(space + i * layout_.distance, job_.operand(i).row(item), parts, 0, job_.size / parts);
    if (job_.size <= kLeaf) return leaf(space, job_.size, 0, parts);
    for (const std::size_t half : {0, 1})
      descend(space + half * job_.size / 2, job_.size / 2, half);
    split_all<true>(space, job_.size, 0, 2);
  }

 private:
  // Streamed stores spare the memory a read of each line.
  HWY_NOINLINE void run_rows(std::size_t item, double* space) {
    const std::size_t rows = layout_.rows;
    HWY_ALIGN double panel[FloatLayout::kRows * kPanelWidth];
    for (unsigned i = 0; i < job_.operands(); ++i) {
      for (std::size_t column = 0; column < layout_.columns; column += kPanelWidth) {
        double* to = space + i * layout_.distance + column;
        load(panel, job_.operand(i).row(item), rows, column, kPanelWidth);
        split_down<false>(field_, panel, rows / 2 * kPanelWidth, 2, kPanelWidth, first_leaf_[0]);
        for (std::size_t row = 0; row < rows; ++row, to += layout_.stride) {
          for (std::size_t k = 0; k < kPanelWidth; k += kLanes)
            hn::Stream(load_floats(panel + row * kPanelWidth + k), FloatTag(), to + k);
        }
      }
    }
    hwy::FlushStream();
    for (std::size_t row = 0; row < rows; ++row) {
      ahead_ = row + 1 < rows ? layout_.stride : 0;
      descend(space + row * layout_.stride, layout_.columns, row);
    }
  }

  // Takes `width` columns of the operand, as cut into `rows` rows, and fetches the next ones. With
  // more than one row it also takes the first level, whose twiddle is 1.
  HWY_NOINLINE void load(double* to, Rows from, std::size_t rows, std::size_t column,
                         std::size_t width) const {
    const FloatField field = field_;
    const auto* limbs = reinterpret_cast<const std::uint64_t*>(from.data);
    const std::size_t whole = from.length / kLanes * kLanes;
    const Floats last = field.residues(load_first_limbs(limbs + whole, from.length - whole));
    const auto residues = [&](std::size_t i) HWY_ATTR {
      if (i + width < whole) prefetch(limbs + i + width);
      if (i < whole) return field.residues(hn::LoadU(LimbTag(), limbs + i));
      return i == whole ? last : splat_float(0);
    };
    const std::size_t part = rows == 1 ? job_.size : job_.size / 2;
    const std::size_t columns = job_.size >> std::countr_zero(rows);
    for (std::size_t first = column; first < part; first += columns) {
      for (std::size_t i = first; i < first + width; i += kLanes, to += kLanes) {
        const Floats u = residues(i);
        const Floats v = residues(i + part);
        store_floats(hn::Add(u, v), to);
        if (rows > 1) store_floats(hn::Sub(u, v), to + rows / 2 * width);
      }
    }
  }

  void descend(double* data, std::size_t length, std::size_t block) {
    if (length == kLeaf) return leaf(data, length, block, 1);
    // An odd level comes last, when the block is in the cache.
    const std::size_t parts = length == 2 * kLeaf ? 2 : 4;
    split_all<false>(data, length, block, parts);
    for (std::size_t k = 0; k < parts; ++k)
      descend(data + k * length / parts, length / parts, block * parts + k);
    split_all<true>(data, length, block, parts);
  }

  template <bool kInverse>
  void split_all(double* data, std::size_t length, std::size_t block, std::size_t parts) const {
    double w[3] = {};
    for (std::size_t k = 0; k + 1 < parts; ++k)
      w[k] = hn::GetLane(twiddle(field_, prime_, kInverse, k == 0 ? block : 2 * block + k - 1));
    for (unsigned i = 0; i < (kInverse ? job_.outputs() : job_.operands()); ++i)
      split<kInverse>(field_, data + i * layout_.distance, length, 1, parts, w, w + 1);
  }

  const LeafTwiddles& twiddles_of(std::size_t block, bool inverse) {
    if (block == 0) return first_leaf_[inverse];
    own_.fill(first_leaf_[inverse], prime_, inverse, block);
    return own_;
  }

  // The operands have been split into `parts` already.
  void leaf(double* data, std::size_t length, std::size_t block, std::size_t parts) {
    const LeafTwiddles& forward = twiddles_of(block, false);
    for (unsigned i = 0; i < job_.operands(); ++i) {
      split_down<false>(field_, data + i * layout_.distance, length / parts, parts, kTile, forward);
      run_tiles<false>(field_, data + i * layout_.distance, length / kTile, forward, ahead_);
    }
    static constexpr std::array kShapes{multiply_values<1, 1, 1>, multiply_values<1, 1, 2>,
                                        multiply_values<1, 2, 1>, multiply_values<1, 2, 2>,
                                        multiply_values<2, 1, 1>, multiply_values<2, 1, 2>,
                                        multiply_values<2, 2, 1>, multiply_values<2, 2, 2>};
    kShapes[4 * job_.rows + 2 * job_.inner + job_.columns - 7](field_, data, length,
                                                               layout_.distance);
    const LeafTwiddles& inverse = twiddles_of(block, true);
    for (unsigned i = 0; i < job_.outputs(); ++i) {
      run_tiles<true>(field_, data + i * layout_.distance, length / kTile, inverse);
      split_down<true>(field_, data + i * layout_.distance, length, 1, kTile, inverse);
    }
  }

  FloatField field_;
  LeafTwiddles own_;
  const FloatPrime& prime_;
  const Convolution& job_;
  FloatLayout layout_;
  const LeafTwiddles* first_leaf_;
  std::size_t ahead_ = 0;  // From a row to the next, if there is one.
};

void convolve_kernel(unsigned prime, const Convolution& job, std::size_t item, double* space) {
  Convolver(prime, job).run(item, space);
}

// With y = residue * share for each q, the sum is that of y M / q, less k M. The sum of y / q gives
// k, as the true sum is in [0, 0.51 M). In the same combination of the weights, the
// ratio is below 2^50 and is rounded by less than 0.2 in all.
template <std::size_t... kIndex>
HWY_INLINE void join_primes(const poly_cpu::LimbJoin join, const Convolution& job, Rows out,
                            const double* residues, std::size_t distance, std::size_t begin,
                            std::size_t end) {
  constexpr unsigned kCount = sizeof...(kIndex);
  const auto& primes = poly_cpu::float_primes();
  const FloatField fields[] = {FloatField(primes[kIndex].q)...};
  const double length = static_cast<double>(job.size);  // Its inverse is (1 - q) / size.
  const Floats shares[] = {fields[kIndex].mul(splat_float(primes[kIndex].share[kCount]),
                                              splat_float((1 - primes[kIndex].q) / length))...};
  auto* limbs = reinterpret_cast<std::uint64_t*>(out.data);
  // The coefficients from `low` to `high`, which start at `from` for the first prime. It fetches
  // the outputs that lie `ahead` of them.
  const auto join_run = [&](const double* from, std::size_t apart, std::size_t low,
                            std::size_t high, std::size_t ahead) HWY_ATTR {
    const std::size_t first = job.first;
    const std::size_t stop = std::min(high, first + out.length);
    for (std::size_t i = std::max(low, first); i < stop; i += kLanes) {
      if (i - first + ahead < out.length) prefetch(limbs + (i - first + ahead));
      Floats y[kCount + 1] = {
          fields[kIndex].mul(load_floats(from + kIndex * apart + (i - low)), shares[kIndex])...,
          splat_float(-0.25)};
      ((y[kCount] = hn::MulAdd(y[kIndex], fields[kIndex].inverse(), y[kCount])), ...);
      y[kCount] = hn::Round(y[kCount]);
      LimbSum sum;
      CAMELOT_UNROLL
      for (unsigned j = 0; j <= kCount; ++j) {
        sum.low = hn::Add(sum.low, low_products(splat_limb(join.weights[j]), nearest_limbs(y[j])));
        sum.ratio = hn::MulAdd(y[j], splat_float(join.ratios[j]), sum.ratio);
      }
      store_first_limbs(remainders(sum, join.prime), limbs + (i - first), stop - i);
    }
  };
  const FloatLayout layout(job.size);
  if (layout.rows == 1) return join_run(residues + begin, distance, begin, end, 0);

  const std::size_t area = layout.rows * kPanelWidth;
  const HostWords memory = allocate_words(2 * (kCount * area + kLanes));
  auto* panels = reinterpret_cast<double*>(memory.get());
  store_floats(splat_float(0), panels + kCount * area);
  for (std::size_t column = begin; column < end; column += kPanelWidth) {
    for (unsigned j = 0; j < kCount; ++j) {
      double* to = panels + j * area;
      for (std::size_t row = 0; row < layout.rows; ++row, to += kPanelWidth) {
        const double* from = residues + j * distance + row * layout.stride + column;
        for (std::size_t k = 0; k < kPanelWidth; k += kLanes) {
          prefetch(from + kPanelWidth + k);
          store_floats(load_floats(from + k), to + k);
        }
      }
      split_down<true>(fields[j], panels + j * area, area, 1, kPanelWidth, first_leaf(j)[1]);
    }
    for (std::size_t row = 0; row < layout.rows; ++row) {
      const std::size_t low = row * layout.columns + column;
      join_run(panels + row * kPanelWidth, area, low, low + kPanelWidth, 2 * layout.columns);
    }
  }
}

void join_kernel(const poly_cpu::LimbJoin& join, const Convolution& job, Rows out,
                 const double* residues, std::size_t distance, std::size_t begin, std::size_t end) {
  if (join.count == 2) return join_primes<0, 1>(join, job, out, residues, distance, begin, end);
  if (join.count == 3) return join_primes<0, 1, 2>(join, job, out, residues, distance, begin, end);
  join_primes<0, 1, 2, 3>(join, job, out, residues, distance, begin, end);
}

constexpr poly_cpu::LimbTransforms kLimbTransforms{convolve_kernel, join_kernel};
const poly_cpu::LimbTransforms* float_transforms() { return &kLimbTransforms; }

#else

const poly_cpu::LimbTransforms* float_transforms() { return nullptr; }

#endif

}  // namespace
}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {

HWY_EXPORT(float_transforms);
const poly_cpu::LimbTransforms* poly_cpu::limb_transforms() {
  return HWY_DYNAMIC_DISPATCH(float_transforms)();
}

}  // namespace camelot::detail
#endif
