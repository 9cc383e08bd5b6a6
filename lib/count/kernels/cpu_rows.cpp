#include "count/kernels/cpu_rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "count/kernels/cpu_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A group of lanes, in vectors of the machine's own width. Only those stay in registers.
struct [[gnu::may_alias]] Pack {
  using Vector [[gnu::vector_size(HWY_MAX(16, HWY_MIN(HWY_MAX_BYTES, 64)))]] = Word;
  static constexpr unsigned kWords = sizeof(Vector) / sizeof(Word), kParts = kCpuLanes / kWords;
  using Tag = hn::CappedTag<Word, kWords>;

  explicit Pack(Word word) {
    for (Vector& part : parts) part = Vector{} + word;
  }
  Pack(const Pack&) = default;
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it holds only numbers.
  Pack& operator=(const Pack& other) {
    for (unsigned i = 0; i < kParts; ++i) parts[i] = other.parts[i];
    return *this;
  }
  void operator+=(const Pack& other) {
    for (unsigned i = 0; i < kParts; ++i) parts[i] += other.parts[i];
  }
  void operator*=(const Pack& other) {
    for (unsigned i = 0; i < kParts; ++i) parts[i] *= other.parts[i];
  }
  void operator%=(Word prime) {
    for (Vector& part : parts) part %= prime;
  }
  void operator>>=(int bits) {
    for (Vector& part : parts) part >>= bits;
  }
  [[nodiscard]] Word total() const {
    auto all = hn::Zero(Tag());
    for (unsigned i = 0; i < kCpuLanes; i += hn::Lanes(Tag())) all = hn::Add(all, from(i));
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX3
    // Highway's sum of eight lanes is signed, and these may wrap.
    const hn::Half<Tag> half;
    return hn::GetLane(
        hn::SumOfLanes(half, hn::Add(hn::LowerHalf(half, all), hn::UpperHalf(half, all))));
#else
    return hn::GetLane(hn::SumOfLanes(Tag(), all));
#endif
  }
  [[nodiscard]] bool any() const {
    auto all = hn::Zero(Tag());
    for (unsigned i = 0; i < kCpuLanes; i += hn::Lanes(Tag())) all = hn::Or(all, from(i));
    return !hn::AllTrue(Tag(), hn::Eq(all, hn::Zero(Tag())));
  }
  [[nodiscard]] hn::Vec<Tag> from(unsigned lane) const {
    return hn::LoadU(Tag(), reinterpret_cast<const Word*>(parts) + lane);
  }

  Vector parts[kParts];
};

constexpr Lane<Pack, kCpuLanes> kAll;

// Each loop is compiled twice, so that the one which wraps has no trace of a prime.
template <class Kernel, class Loop>
HWY_INLINE void with_ring(Kernel kernel, const Loop& loop) {
  if (kernel.ring.prime != 0) return loop(kernel);
  kernel.ring.prime = 0;
  loop(kernel);
}

// The commonest step on links: each gives the parent the sum of a product of its ends' rows. Many
// rows are 0 in every lane where the batch has several pins above.
HWY_INLINE void sum_at_links(const Product product) {
  const auto &first = product.in[0], &second = product.in[1];
  Pack value(0), other(0);
  for (Index link = 0; link < product.count; ++link) {
    kAll.load(value, kAll.at(first, first.map[link]));
    if (!value.any()) continue;
    kAll.load(other, kAll.at(second, second.map[link]));
    value *= other;
    product.add_on_host(link, product.times * value.total());
  }
}

[[gnu::flatten]] void wide_product(const Product& given) {
  const auto at_ends = [](const auto& table) { return table.wide && table.map != nullptr; };
  if (given.ring.prime == 0 && !given.out.wide && given.out.map == nullptr && given.factors == 2 &&
      at_ends(given.in[0]) && at_ends(given.in[1]))
    return sum_at_links(given);
  with_ring(given, [](const Product& product) HWY_ATTR {
    product.sum_runs(0, product.count, kAll, [&](Index target, Pack& sum) HWY_ATTR {
      if (!product.out.wide) return product.add_on_host(target, sum.total());
      Pack& out = *reinterpret_cast<Pack*>(kAll.at(product.out, target));
      if (!product.sets) sum += out;
      out = sum;
    });
  });
}

[[gnu::flatten]] void wide_spread(const Spread& given) {
  with_ring(given, [](const Spread& spread) HWY_ATTR {
    for (Index cell = 0; cell < spread.out.size; ++cell)
      spread.row(cell, kAll, [](const Pack& mask) HWY_ATTR { return mask.any(); });
  });
}

[[gnu::flatten]] void wide_floors(const Floors floors) {
  for (Index cell = 0; cell < floors.out.size; ++cell) floors.row(cell, kAll);
}

void wrapped_multiple(Word* __restrict sums, const Word* terms, Word times, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) sums[i] += times * terms[i];
}

}  // namespace
}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {
namespace {

HWY_EXPORT(wide_product);
HWY_EXPORT(wide_spread);
HWY_EXPORT(wide_floors);
HWY_EXPORT(wrapped_multiple);

template <unsigned kFactors, bool kWraps>
[[gnu::flatten]] void add_fixed(Product product, Index begin, Index end) {
  constexpr Index kLongRun = 40;
  constexpr Lane<Word, 1> kOne;
  product.factors = kFactors;
  if (kWraps) product.ring.prime = 0;
  Word* const out = product.out.values;
  if (product.shared || product.count / kLongRun > product.out.size) {
    return product.sum_runs(begin, end, kOne,
                            [&](Index target, Word sum) { product.add_on_host(target, sum); });
  }
  Word value = 0;
  if (product.sets) {
    for (Index i = begin; i < end; ++i) product.term(value, i, kOne), out[i] = value;
  } else {
    const auto add = [&](Index i) {
      product.term(value, i, kOne), out[through(product.out.map, i)] += value;
    };
    // Neighbours often have one target, and would each wait for the last one's store.
    const Index part = (end - begin) / 4;
    for (Index i = begin; i < begin + part; ++i)
      add(i), add(i + part), add(i + 2 * part), add(i + 3 * part);
    for (Index i = begin + 4 * part; i < end; ++i) add(i);
  }
}

}  // namespace

void add_products(const Product& product, Index begin, Index end) {
  constexpr decltype(&add_fixed<0, true>) kLoops[][2] = {{add_fixed<0, false>, add_fixed<0, true>},
                                                         {add_fixed<1, false>, add_fixed<1, true>},
                                                         {add_fixed<2, false>, add_fixed<2, true>},
                                                         {add_fixed<3, false>, add_fixed<3, true>}};
  kLoops[product.factors][product.ring.prime == 0](product, begin, end);
}

void add_multiple(Word* sums, const Word* terms, Word times, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(wrapped_multiple)(sums, terms, times, count);
}

void run_lanes(const Product& product) { HWY_DYNAMIC_DISPATCH(wide_product)(product); }
void run_lanes(const Spread& spread) { HWY_DYNAMIC_DISPATCH(wide_spread)(spread); }
void run_lanes(const Floors& floors) { HWY_DYNAMIC_DISPATCH(wide_floors)(floors); }

}  // namespace camelot::detail
#endif
