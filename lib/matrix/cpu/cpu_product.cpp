// The product of words on the CPU. Residues are centred and multiplied into 64-bit sums, which are
// folded only when they could overflow: every 6 to 8 products for a 31-bit prime. The loops are
// blocked for the caches, and their instruction set is chosen at run time.
#include <algorithm>
#include <cmath>

#include "core/execution.hpp"
#include "core/integer.hpp"
#include "core/parallel.hpp"
#include "matrix/cpu/word_tiles.hpp"
#include "matrix/strassen.hpp"
#include "matrix/word_product.hpp"

namespace camelot::detail {
namespace {

// A panel of kBlockInner rows stays in the first-level cache, a block of the left factor in the
// second, and kBlockCols columns of panels in the third.
constexpr std::size_t kBlockInner = 512;
constexpr std::size_t kBlockRows = 8 * kTileRows;
constexpr std::size_t kBlockCols = 1024;

// A Strassen level pays from this side, on one thread. Many threads need larger leaves.
constexpr std::size_t kStrassenSide = 1024;

// Up to this many threads each take a band of rows through all the levels alone. They repeat the
// right factor's sums, which costs less than meeting after every step.
constexpr unsigned kMostBands = 3;

// Below these, starting threads costs more than it saves.
constexpr std::size_t kSharedMacs = std::size_t{1} << 23;
constexpr std::size_t kSharedWords = std::size_t{1} << 17;

}  // namespace

CpuMultiplier::CpuMultiplier(Modulus field, const Context& context)
    : field_(field),
      context_(inner_context(context, thread_count(context))),
      alone_(inner_context(context, 1)),
      rows_(context_.threads) {}

void CpuMultiplier::operator()(View c, ConstView a, RightFactor b, std::optional<unsigned> levels) {
  const unsigned threads = context_.threads;
  const unsigned paying = paying_levels(c.rows, a.cols, c.cols, kStrassenSide);
  if (!levels && paying != 0 && threads > 1 && threads <= kMostBands) {
    const std::size_t height = ceil_div(c.rows, threads);
    return parallel_for(context_, threads, [&](std::size_t band, unsigned) {
      CpuMultiplier(field_, alone_)(c.block(band * height, 0, height, c.cols),
                                    a.block(band * height, 0, height, a.cols), b, paying);
    });
  }
  const auto side = kStrassenSide * static_cast<std::size_t>(std::sqrt(threads));
  strassen(*this, levels.value_or(paying_levels(c.rows, a.cols, c.cols, side)), c, a, b);
}

void CpuMultiplier::multiply(View c, ConstView a, RightFactor b) {
  const std::size_t inner = a.cols;
  if (inner == 0) return combine(c, {}, 1, {});
  const std::size_t col_blocks = ceil_div(c.cols, kBlockCols);
  const std::size_t width = round_up(c.cols, kMaxLanes);
  // Several blocks of the inner index are packed at once, to start threads less often.
  const std::size_t stage =
      std::max<std::size_t>(1, 4 * kBlockCols / std::max(width, kBlockCols)) * kBlockInner;
  panels_.resize(std::max(panels_.size(), std::min(inner, stage) * width));
  const Context& team = c.rows * inner * c.cols < kSharedMacs ? alone_ : context_;
  // Whole tiles are dealt evenly into a multiple of the threads, so that all end together.
  const std::size_t tiles = ceil_div(c.rows, kTileRows);
  const std::size_t row_blocks =
      std::min(tiles, round_up(ceil_div(c.rows, kBlockRows), team.threads));
  const auto top = [&](std::size_t block) { return block * tiles / row_blocks * kTileRows; };

  for (std::size_t first = 0; first < inner; first += stage) {
    const std::size_t last = std::min(inner, first + stage);
    const auto depth = [&](std::size_t k) { return std::min(kBlockInner, last - k); };
    const auto panels = [&](std::size_t k, std::size_t j) {
      return panels_.data() + (k - first) * width + j * depth(k);
    };
    constexpr std::size_t kPackCols = 128;
    const std::size_t strips = ceil_div(c.cols, kPackCols);
    parallel_for(team, strips * ceil_div(last - first, kBlockInner),
                 [&](std::size_t task, unsigned) {
                   const std::size_t k = first + task / strips * kBlockInner;
                   const std::size_t j = task % strips * kPackCols;
                   const std::size_t cols = std::min(kPackCols, c.cols - j);
                   tile_loops().pack_right(field_, b.block(k, j, depth(k), cols), depth(k), cols,
                                           panels(k, j));
                 });
    parallel_for(team, row_blocks * col_blocks, [&](std::size_t task, unsigned worker) {
      const std::size_t i = top(task % row_blocks);
      const std::size_t height = top(task % row_blocks + 1) - i;
      const std::size_t j = task / row_blocks * kBlockCols;
      auto& rows = rows_[worker];
      rows.resize(std::max(rows.size(), kBlockRows * depth(first)));
      for (std::size_t k = first; k < last; k += kBlockInner) {
        tile_loops().multiply_packed(field_, c.block(i, j, height, kBlockCols),
                                     a.block(i, k, height, depth(k)), panels(k, j), k != 0,
                                     rows.data());
      }
    });
  }
}

void CpuMultiplier::combine(View out, ConstView x, int sign, ConstView y) const {
  const auto rows_a_task = ceil_div(kSharedWords, std::max<std::size_t>(out.cols, 1));
  parallel_ranges(context_, out.rows, rows_a_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const std::size_t from_x = i < x.rows ? std::min(x.cols, out.cols) : 0;
      const std::size_t from_y = i < y.rows ? std::min(y.cols, out.cols) : 0;
      const std::size_t both = std::min(from_x, from_y);
      auto* row = out.row(i);
      if (both != 0) tile_loops().add(field_, row, x.row(i), sign, y.row(i), both);
      for (std::size_t j = both; j < from_x; ++j) row[j] = x.row(i)[j];
      std::fill(row + from_x, row + out.cols, 0);
      if (from_y > both) {
        tile_loops().add(field_, row + both, row + both, sign, y.row(i) + both, from_y - both);
      }
    }
  });
}

void cpu_multiply(Modulus field, View c, ConstView a, RightFactor b, std::optional<unsigned> levels,
                  const Context& context) {
  // A matrix times a vector would use one lane of each tile.
  if (c.cols == 1 && (b.transposed || b.stored.stride == 1) && a.cols >= kMaxLanes) {
    return parallel_ranges(context, c.count * c.rows, ceil_div(4 * kSharedWords, a.cols),
                           [&](std::size_t begin, std::size_t end) {
                             for (; begin < end; ++begin) {
                               const std::size_t i = begin % c.rows;
                               const std::size_t matrix = begin / c.rows;
                               *c.row(i, matrix) = tile_loops().dot(
                                   field, a.row(i, matrix), b.stored.row(0, matrix), a.cols);
                             }
                           });
  }
  const auto run = [&](const Context& team, std::size_t begin, std::size_t end) {
    CpuMultiplier multiplier(field, team);
    for (std::size_t i = begin; i < end; ++i) {
      multiplier(c.slice(i, 1), a.slice(i, 1), {b.stored.slice(i, 1), b.transposed}, levels);
    }
  };
  if (c.count == 1 || c.count < thread_count(context)) return run(context, 0, c.count);
  const Context alone = inner_context(context, 1);
  const std::size_t grain = ceil_div(kSharedMacs, c.rows * a.cols * c.cols + kBlockCols);
  parallel_ranges(context, c.count, grain,
                  [&](std::size_t begin, std::size_t end) { run(alone, begin, end); });
}

}  // namespace camelot::detail
