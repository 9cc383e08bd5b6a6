// The primitives for fields of more than one word, in host memory.
#include "core/integer.hpp"
#include "core/parallel.hpp"
#include "field/batch/batch_entries.hpp"
#include "poly/host_euclid.hpp"
#include "poly/primitives.hpp"
#include "poly/wide/wide_convolution.hpp"

namespace camelot::detail {
namespace {

// Elements in a thread's share of a pass: about half a millisecond of work.
constexpr std::size_t kTaskLength = std::size_t{1} << 14;

// A wide product costs as much as a hundred in a vector of words, so transforms take over early.
constexpr Cutoffs kCpuCutoffs{.longest_convolution = std::size_t{1} << 24,
                              .split_product = 16,
                              .division_block = 64,
                              .horner = 32,
                              .euclid_steps = 28};

// Euclid's steps on limbs run on vectors.
constexpr Cutoffs kLimbCutoffs{
    .longest_convolution = std::size_t{1} << 24, .horner = 64, .euclid_steps = 248};

// By value, so that the compiler knows that no store changes them.
template <class Arithmetic>
void map_row(const Arithmetic field, ElementOp op, const Rows out, const Rows a, const Rows b) {
  const auto run = [&](ElementOp known) {
    for (std::size_t i = 0; i < out.length; ++i) map_element(field, known, out, a, b, 0, i);
  };
  // With limbs, choosing the operation would take longer than the common ones do.
  if constexpr (sizeof(typename Arithmetic::Element) == sizeof(std::uint64_t)) {
    if (op == ElementOp::zero) return run(ElementOp::zero);
    if (op == ElementOp::copy) return run(ElementOp::copy);
    if (op == ElementOp::subtract) return run(ElementOp::subtract);
  }
  run(op);
}

template <class Arithmetic>
class WideEngine final : public Engine {
  using Element = typename Arithmetic::Element;

 public:
  WideEngine(FieldRef field, const Context& context, bool on_gpu)
      : Engine(field, context, false), field_(field), convolver_(field, context, on_gpu) {
    cutoffs = field.words == 2 ? kLimbCutoffs : kCpuCutoffs;
    if (on_gpu) {  // Each product pays for copies and for launches on every prime.
      cutoffs.division_block = std::size_t{1} << 12;
      cutoffs.euclid_steps = 120;
      cutoffs.ss_chunk = std::size_t{1} << 20;
    }
  }

  void map(ElementOp op, Rows out, Rows a, Rows b, std::size_t rows) override {
    if (op == ElementOp::invert) {
      for (std::size_t row = 0; row < rows; ++row) invert_row(out.row(row), a.row(row));
      return;
    }
    in_ranges(rows * out.length, kTaskLength, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin / out.length, i = begin % out.length; begin < end;
           ++row, i = 0) {
        const std::size_t count = std::min(out.length - i, end - begin);
        const auto part = [&](Rows all) { return Rows{all.at(row, i), count, all.step}; };
        map_row(field_, op, part(out), part(a), part(b));
        begin += count;
      }
    });
  }

  void ramp(Rows out, std::uint32_t first, int increment) override {
    const Element shift = field_.inv(Element{1});  // A product with it gives a form.
    for_each(out.length, 1, [&](std::size_t i) {
      const std::uint32_t value = first + static_cast<std::uint32_t>(i) * increment;
      field_.store(out.at(0, i), 0, times(field_, Element{value}, shift));
    });
  }

  std::size_t find_last(Rows a, bool zero) override {
    std::size_t end = a.length;
    while (end != 0 && (field_.load(a.at(0, end - 1), 0) == Element{}) != zero) --end;
    return end;
  }

  void convolve(const Convolution& job) override { convolver_(job, *this); }

  Degrees euclid_steps(const EuclidSteps& job) override { return any_euclid_steps(field(), job); }

  void ss_level(const SsLevel& level) override {
    for_each(level.in.length / 2 / level.ring, level.ring, [&](std::size_t entry) {
      const std::size_t block = entry / level.half;
      const std::size_t shift = level.shift(block % level.blocks);
      for (std::size_t i = 0; i < level.ring; ++i) {
        ss_butterfly(field_, level, entry * level.ring + i, block, shift);
      }
    });
  }

 private:
  // As parallel_ranges(), with no detour for one range.
  template <class Body>
  void in_ranges(std::size_t count, std::size_t grain, const Body& body) const {
    if (count > grain) return parallel_ranges(context(), count, grain, body);
    if (count != 0) body(0, count);
  }
  // Calls body(i) for each i < count. A call handles `elements` elements.
  template <class Body>
  void for_each(std::size_t count, std::size_t elements, const Body& body) const {
    in_ranges(count, ceil_div(kTaskLength, elements), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) body(i);
    });
  }

  void invert_row(Rows out, Rows a) {
    const Array values = copy_of(a, out.length);
    const Array inverses = allocate(out.length);
    const Batch batch{BatchOperation::inv, out.length, inverses.data, values.data, values.data};
    in_ranges(out.length, kTaskLength, [&](std::size_t begin, std::size_t end) {
      invert_group<1>(field_, batch, batch.out, {begin, 1, end});
    });
    assign(out, inverses);
  }

  Arithmetic field_;
  WideConvolver convolver_;
};

}  // namespace

std::unique_ptr<Engine> make_wide_engine(FieldRef field, const Context& context, bool on_gpu) {
  if (field.words == 2) return std::make_unique<WideEngine<LimbArithmetic>>(field, context, on_gpu);
  return std::make_unique<WideEngine<HostArithmetic>>(field, context, on_gpu);
}

}  // namespace camelot::detail
