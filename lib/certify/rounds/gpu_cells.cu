// Cells never move. Those that the rounds so far have folded together are a run of equal keys, but
// for the low bits, and the first of the run holds their values and the place of the next run.
#include <utility>

#include "certify/rounds/gpu_cells.hpp"
#include "core/cuda.cuh"
#include "core/execution.hpp"
#include "count/kernels/tasks.cuh"

namespace camelot::detail {
namespace {

struct CellArrays {
  Field127 field;
  Background background;
  unsigned bits, fixed_bits;
  std::size_t count;
  const std::uint64_t* keys;
  Element127 *t, *m;
  std::uint32_t* next;

  [[nodiscard]] __device__ bool leads(std::size_t i, unsigned folded) const {
    return i == 0 || (keys[i - 1] ^ keys[i]) >> folded != 0;
  }
  // For a cell that leads a pair in this round. `after` is the first cell of the next pair.
  [[nodiscard]] __device__ EntryPair pair(std::size_t i, unsigned round,
                                          std::uint32_t& after) const {
    const std::uint32_t other = after = round == fixed_bits ? i + 1 : next[i];
    if (other < count && (keys[i] ^ keys[other]) >> round == 1) {
      after = round == fixed_bits ? other + 1 : next[other];
      return {t[i], t[other], m[i], m[other]};
    }
    const std::uint32_t row = keys[i] >> bits,
                        column = (keys[i] ^ std::uint64_t{row} << bits) >> round;
    const Element127 absent = background.at(row >> round, column ^ 1);
    return column % 2 == 0 ? EntryPair{t[i], 0, m[i], absent} : EntryPair{0, t[i], absent, m[i]};
  }
};

constexpr unsigned kTotalWords = 2 * DeviceTally::kDigits;

// Adds term(i), a RoundSums, for each i < count, as two tallies.
template <class Term>
__global__ void __launch_bounds__(kBlockThreads)
    sum_cells_kernel(Field127 field, std::size_t count, Term term, std::uint64_t* totals) {
  RoundSums sums;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (auto i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) {
    sums = add_sums(field, sums, term(i));
  }
  add_to_tally(totals, sums.at0);
  add_to_tally(totals + DeviceTally::kDigits, sums.at2);
}

class DeviceCellTable final : public CellTable {
 public:
  DeviceCellTable(Field127 field, Background background, DeviceCells cells, const Context& context)
      : cells_(std::move(cells)),
        next_(cells_.keys.size(), context),
        totals_(device_zeros<std::uint64_t>(kTotalWords * (cells_.bits + 1), context)),
        arrays_{field,
                background,
                cells_.bits,
                cells_.fixed_bits,
                cells_.keys.size(),
                cells_.keys.data(),
                cells_.t.data(),
                cells_.m.data(),
                next_.data()},
        context_(context) {}

  Element127 total() override {
    const auto term = [cells = arrays_] __device__(std::size_t i) {
      return RoundSums{cells.t[i] * cells.m[i], 0};
    };
    return sum(cells_.bits, term).at0;
  }

  RoundSums round_sums() override {
    return sum(round_, [cells = arrays_, round = round_] __device__(std::size_t i) {
      std::uint32_t after = 0;
      return cells.leads(i, round + 1) ? cells.pair(i, round, after).sums(cells.field)
                                       : RoundSums{};
    });
  }

  RoundSums fold(Element127 r) override {
    check_cancelled(context_);
    launch_for_each("folding a table", arrays_.count, context_.stream,
                    [cells = arrays_, round = round_, r] __device__(std::size_t i) {
                      if (!cells.leads(i, round + 1)) return;
                      std::uint32_t after = 0;
                      const EntryPair pair = cells.pair(i, round, after);
                      cells.t[i] = cells.field.line(pair.t0, pair.t1, r);
                      cells.m[i] = cells.field.line(pair.m0, pair.m1, r);
                      cells.next[i] = after;
                    });
    return ++round_ == cells_.bits ? RoundSums{} : round_sums();
  }

  void read_column(std::span<Element127> column) override {
    auto values = device_zeros<Element127>(column.size(), context_);
    launch_for_each("folding a table", arrays_.count, context_.stream,
                    [cells = arrays_, values = values.data()] __device__(std::size_t i) {
                      if (cells.leads(i, cells.bits))
                        values[cells.keys[i] >> cells.bits] = cells.t[i];
                    });
    gpu::download(column.data(), values.data(), column.size_bytes(), context_);
  }

 private:
  // Each place in the totals is used once.
  template <class Term>
  RoundSums sum(unsigned place, const Term& term) {
    if (arrays_.count == 0) return {};
    constexpr unsigned kMostBlocks = 1024;
    std::uint64_t* totals = totals_.data() + kTotalWords * place;
    sum_cells_kernel<<<std::min(stride_blocks(arrays_.count), kMostBlocks), kBlockThreads, 0,
                       context_.stream>>>(arrays_.field, arrays_.count, term, totals);
    check_launch("summing a table");
    std::uint64_t digits[kTotalWords];
    gpu::download(digits, totals, sizeof digits, context_);
    return {arrays_.field.reduce(ElementSum::of_digits(digits)),
            arrays_.field.reduce(ElementSum::of_digits(digits + DeviceTally::kDigits))};
  }

  DeviceCells cells_;
  DeviceVector<std::uint32_t> next_;
  DeviceVector<std::uint64_t> totals_;
  CellArrays arrays_;
  const Context& context_;
  unsigned round_ = cells_.fixed_bits;
};

}  // namespace

std::unique_ptr<CellTable> device_cell_table(Field127 field, Background background,
                                             DeviceCells cells, const Context& context) {
  return std::make_unique<DeviceCellTable>(field, background, std::move(cells), context);
}

}  // namespace camelot::detail
