#include "poly/transform/goldilocks.hpp"

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <new>
#include <optional>

#include "camelot/core/detail/huge_pages.hpp"
#include "core/execution.hpp"
#include "core/integer.hpp"
#include "core/parallel.hpp"
#include "poly/engine.hpp"
#include "poly/limb/rounding.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poly/transform/goldilocks.cpp"
#include <hwy/foreach_target.h>

#include "poly/transform/gaussian-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

#ifdef CAMELOT_FLOAT_LANES

using Plan = GoldilocksTransform;

// The data's rows are far apart, so they are read and written this many columns at a time.
constexpr std::size_t kPanel = 32;
constexpr std::size_t kPanelVectors = kPanel / kLimbLanes;
constexpr std::size_t kLineLimbs = 8;
constexpr std::size_t kRowsAhead = 12;
// A buffer this long is written past the cache, which saves reading it first.
constexpr std::size_t kShortestStreamed = std::size_t{1} << 17;
constexpr std::size_t kTaskElements = std::size_t{1} << 16;

HWY_INLINE Gaussians splat(const Plan::Twiddle& w) {
  return {splat_float(w.re), splat_float(w.im)};
}

// Transforms of one length, a column in each lane, in rounds of up to five levels. A round turns a
// block into the blocks of its values whose indices agree in that many more low bits.
class ColumnTransform {
 public:
  ColumnTransform(const Plan& plan, std::size_t length)
      : plan_(plan),
        length_(length),
        memory_(allocate_words(
            (spaced(length) * sizeof(Gaussians) + kPanelVectors * spaced(length) * sizeof(Limbs)) /
            sizeof(std::uint32_t))) {
    for (int levels = std::countr_zero(length); levels != 0;) {
      Round& round = rounds_.emplace_back();
      const int taken = Plan::round_levels(levels);
      levels -= taken;
      round.radix = std::size_t{1} << taken;
      for (std::size_t m = 0; m < round.radix; ++m)
        round.places[m] = reverse_bits(m * plan.turn % round.radix, round.radix);
    }
  }

  // Room for one of a panel's vectors of columns.
  [[nodiscard]] Limbs* staged(std::size_t vector) const {
    return reinterpret_cast<Limbs*>(work() + spaced(length_)) + vector * spaced(length_);
  }

  // Calls sink(place, x) with each value, below 2^53, once it has read all of `column`.
  template <class Sink>
  void run(const Limbs* column, const Sink& sink) const {
    const Round& round = rounds_[0];
    const std::size_t part = length_ / round.radix;
    Gaussians in[Plan::kRadix];
    for (std::size_t j = 0; j < part; ++j) {
      for (std::size_t m = 0; m < round.radix; ++m)
        in[round.places[m]] = gaussians_of(column[j + m * part]);
      shift_transform(in, round.radix, work() + j, part + 1);
    }
    for (std::size_t k = 0; k < round.radix; ++k) {
      if (part == 1) {
        sink(k, work()[2 * k]);
      } else {
        descend(work() + k * (part + 1), part, k, k * part, &round + 1, sink);
      }
    }
  }

 private:
  struct Round {
    std::size_t radix;
    std::array<std::uint8_t, Plan::kRadix> places;  // Of the operands, in shift_transform().
  };

  // A gap after each block of the first round spreads them over the cache's sets.
  static std::size_t spaced(std::size_t length) { return length + Plan::kRadix + 1; }
  [[nodiscard]] Gaussians* work() const { return reinterpret_cast<Gaussians*>(memory_.get()); }

  // The block of the values `low` + k length / size, whose places start at `place`.
  template <class Sink>
  void descend(Gaussians* block, std::size_t size, std::size_t low, std::size_t place,
               const Round* round, const Sink& sink) const {
    const std::size_t radix = round->radix;
    const std::size_t part = size / radix;
    const std::size_t apart = length_ / size;
    const std::size_t twist = low * part * (plan_.columns / length_);
    const Plan::Twiddle* powers = plan_.powers.data();
    Gaussians in[Plan::kRadix];
    for (std::size_t j = 0; j < part; ++j) {
      in[0] = shifted<0>(block[j]);  // Half the others' bound, which keeps 32 of them below 2^53.
      for (std::size_t m = 1; m < radix; ++m)
        in[round->places[m]] = times(block[j + m * part], splat(powers[m * twist]));
      shift_transform(in, radix, part == 1 ? in : block + j, part);
    }
    if (part == 1) {
      const Sink local = sink;  // Stores of vectors may alias anything else.
      for (std::size_t k = 0; k < radix; ++k) local(place + k, in[k]);
      return;
    }
    for (std::size_t k = 0; k < radix; ++k)
      descend(block + k * part, part, low + k * apart, place + k * part, round + 1, sink);
  }

  const Plan& plan_;
  std::size_t length_;
  HostWords memory_;
  std::vector<Round> rounds_;
};

HWY_INLINE void prefetch_panel_row(const std::uint64_t* row) {
  for (std::size_t i = 0; i < kPanel; i += kLineLimbs) prefetch(row + i);
  prefetch(row + kPanel - 1);
}

// Each sink also fetches a part of what the next column wants.
struct TwistedSink {
  HWY_INLINE void operator()(std::size_t k, const Gaussians& x) const {
    prefetch(wanted + k);
    const Gaussians lanes{load_floats(within[k].re.data() + lane),
                          load_floats(within[k].im.data() + lane)};
    out[k] = residues_of(times(times(x, lanes), splat(between[k])), field);
  }

  LimbLaneField<true> field;
  Limbs* out;
  const Plan::GroupTwiddles* within;
  const Plan::Twiddle* between;
  std::size_t lane;
  const Plan::Twiddle* wanted;
};

struct PlainSink {
  HWY_INLINE void operator()(std::size_t k, const Gaussians& x) const {
    prefetch(wanted + k);
    out[k] = residues_of(shifted<0>(x), field);
  }

  LimbLaneField<true> field;
  Limbs* out;
  const Limbs* wanted;
};

// The buffer holds each vector of the second pass's columns in one piece, and then a gap.
std::size_t piece_length(const Plan& plan) { return plan.columns + kLimbLanes; }

void first_pass(const Plan& plan, const ColumnTransform& transform, const std::uint64_t* data,
                Limbs* buffer, std::size_t first) {
  const std::size_t rows = plan.rows;
  const std::size_t columns = plan.columns;
  Limbs* staged = transform.staged(0);
  const std::size_t apart = transform.staged(1) - staged;
  const std::size_t piece = piece_length(plan);
  const bool streams = rows * columns >= kShortestStreamed;
  const std::uint32_t* places = plan.places[0].data();
  for (std::size_t row = 0; row < rows; ++row) {
    if (row + kRowsAhead < rows) prefetch_panel_row(data + (row + kRowsAhead) * columns + first);
    for (std::size_t v = 0; v < kPanelVectors; ++v)
      staged[v * apart + row] = hn::LoadU(LimbTag(), data + row * columns + first + v * kLimbLanes);
  }
  for (std::size_t j = first; j < first + kPanel; j += kLimbLanes, staged += apart) {
    const Plan::Twiddle* between = plan.between.data() + j / Plan::kGroup * rows;
    transform.run(staged, TwistedSink{LimbLaneField<true>(plan.modulus), staged, plan.within.data(),
                                      between, j % Plan::kGroup,
                                      j + Plan::kGroup < columns ? between + rows : between});
    for (std::size_t k = 0; k < rows; k += kLimbLanes) {
      Floats square[kLimbLanes];
      CAMELOT_UNROLL
      for (std::size_t i = 0; i < kLimbLanes; ++i)
        square[i] = hn::BitCast(FloatTag(), staged[places[k + i]]);
      transpose(square);
      auto* to = reinterpret_cast<double*>(buffer + k / kLimbLanes * piece + j);
      CAMELOT_UNROLL
      for (std::size_t i = 0; i < kLimbLanes; ++i, to += kLimbLanes)
        streams ? hn::Stream(square[i], FloatTag(), to) : store_floats(square[i], to);
    }
  }
  hwy::FlushStream();
}

void second_pass(const Plan& plan, const ColumnTransform& transform, std::uint64_t* data,
                 const Limbs* buffer, std::size_t first) {
  const std::size_t rows = plan.rows;
  const std::size_t columns = plan.columns;
  Limbs* staged = transform.staged(0);
  const std::size_t apart = transform.staged(1) - staged;
  for (std::size_t v = 0; v < kPanelVectors; ++v) {
    const Limbs* piece = buffer + (first / kLimbLanes + v) * piece_length(plan);
    const bool last = first + (v + 1) * kLimbLanes == rows;
    transform.run(piece, PlainSink{LimbLaneField<true>(plan.modulus), staged + v * apart,
                                   last ? piece : piece + piece_length(plan)});
  }
  for (std::size_t k = 0; k < columns; ++k) {
    if (k + kRowsAhead < columns) prefetch_panel_row(data + (k + kRowsAhead) * rows + first);
    for (std::size_t v = 0; v < kPanelVectors; ++v)
      hn::StoreU(staged[v * apart + plan.places[1][k]], LimbTag(),
                 data + k * rows + first + v * kLimbLanes);
  }
}

void run_passes(const Plan& plan, std::uint32_t* data, const Context& context) {
  const std::size_t length = plan.rows * plan.columns;
  // The heap keeps this between calls, where allocate_words() would take fresh pages each time.
  const auto buffer = hwy::AllocateAligned<std::uint64_t>(plan.rows * piece_length(plan));
  if (!buffer) throw std::bad_alloc();
  prefer_huge_pages(buffer.get(), length * sizeof(std::uint64_t));
  for (const bool second : {false, true}) {
    const std::size_t height = second ? plan.columns : plan.rows;
    std::vector<std::optional<ColumnTransform>> transforms(
        length <= kTaskElements ? 1 : thread_count(context));
    const std::size_t task = std::min(length, std::max(kTaskElements, kPanel * height)) / height;
    parallel_for(context, length / height / task, [&](std::size_t index, unsigned worker) {
      const NearestRounding rounding;
      auto& transform = transforms[worker % transforms.size()];
      if (!transform) transform.emplace(plan, height);
      for (std::size_t first = index * task; first < (index + 1) * task; first += kPanel) {
        auto* limbs = reinterpret_cast<std::uint64_t*>(data);
        auto* vectors = reinterpret_cast<Limbs*>(buffer.get());
        second ? second_pass(plan, *transform, limbs, vectors, first)
               : first_pass(plan, *transform, limbs, vectors, first);
      }
    });
  }
}

decltype(&run_passes) goldilocks_passes() { return run_passes; }

#else

void (*goldilocks_passes())(const GoldilocksTransform&, std::uint32_t*, const Context&) {
  return nullptr;
}

#endif

}  // namespace
}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {
namespace {

// 2^32 is 1 + 2^16 i.
GoldilocksTransform::Twiddle twiddle_of(std::uint64_t x) {
  const auto middle = static_cast<std::int64_t>(x >> 32 & 0xffff);
  return {static_cast<double>(static_cast<std::uint32_t>(x) + middle),
          static_cast<double>(middle << 16 | static_cast<std::uint16_t>(x >> 48))};
}

std::vector<std::uint32_t> value_places(std::size_t length) {
  std::vector<std::uint32_t> places(length);
  for (std::size_t k = 0; k < length; ++k) {
    std::size_t rest = k;
    for (int left = std::countr_zero(length); left != 0;) {
      const int taken = GoldilocksTransform::round_levels(left);
      left -= taken;
      places[k] += (rest & ((1U << taken) - 1)) << left;
      rest >>= taken;
    }
  }
  return places;
}

}  // namespace

int GoldilocksTransform::round_levels(int left) { return ceil_div(left, ceil_div(left, 5)); }

HWY_EXPORT(goldilocks_passes);

bool GoldilocksTransform::serves(FieldRef field, std::size_t length) {
  return is_goldilocks(field) && length >= kShortest &&
         HWY_DYNAMIC_DISPATCH(goldilocks_passes)() != nullptr;
}

double GoldilocksTransform::bytes(std::size_t length) {
  constexpr double kRowBytes = 1024;  // A thread's panel and blocks, and the short tables.
  return (sizeof(std::uint64_t) + 1.0 * sizeof(Twiddle) / kGroup) * length +
         kRowBytes * std::sqrt(length);
}

GoldilocksTransform::GoldilocksTransform(const AnyField& field, std::size_t length,
                                         const AnyElement& root, const AnyElement& factor)
    : modulus(LimbArithmetic(field.ref()).raw),
      rows(std::size_t{1} << std::countr_zero(length) / 2),
      columns(length / rows),
      places{value_places(rows), value_places(columns)},
      powers(columns),
      within(rows) {
  // A raw product with a lifted element keeps a plain residue plain.
  const GoldilocksArithmetic limb(field.ref());
  const auto lifted = [&](const AnyElement& x) { return limb.lift(limb.load(x.data(), 0)); };
  const auto lifted_powers = [&](std::size_t count, const AnyElement& base) {
    std::vector<std::uint64_t> table(count, lifted(field.one()));
    const std::uint64_t ratio = lifted(base);
    for (std::size_t i = 1; i < count; ++i) table[i] = limb.raw.mul(table[i - 1], ratio);
    return table;
  };
  const auto of_rows = lifted_powers(columns, field.pow(root, rows));
  for (std::size_t i = 0; i < columns; ++i) powers[i] = twiddle_of(limb.raw.reduce(of_rows[i]));
  const auto shifts = lifted_powers(kRadix, field.integer(1 << 192 / kRadix));
  turn = std::ranges::find(shifts, of_rows[columns / kRadix]) - shifts.begin();

  const auto of_root = lifted_powers(rows, root);
  std::vector<std::uint64_t> ratios(rows);
  for (std::size_t k = 0; k < rows; ++k) ratios[places[0][k]] = of_root[k];
  for (std::size_t k = 0; k < rows; ++k) {
    std::uint64_t x = limb.raw.reduce(lifted(factor));
    for (std::size_t j = 0; j < kGroup; ++j, x = limb.raw.mul(x, ratios[k])) {
      within[k].re[j] = twiddle_of(x).re;
      within[k].im[j] = twiddle_of(x).im;
    }
    for (std::size_t j = 1; j < kGroup; j *= 2) ratios[k] = limb.raw.square(ratios[k]);
  }
  between.reserve(length / kGroup);
  std::vector<std::uint64_t> column(rows, 1);
  for (std::size_t j = 0; j < columns; j += kGroup) {
    for (std::size_t k = 0; k < rows; ++k) {
      between.push_back(twiddle_of(column[k]));
      column[k] = limb.raw.mul(column[k], ratios[k]);
    }
  }
}

void GoldilocksTransform::run(std::uint32_t* data, const Context& context) const {
  HWY_DYNAMIC_DISPATCH(goldilocks_passes)()(*this, data, context);
}

}  // namespace camelot::detail
#endif
