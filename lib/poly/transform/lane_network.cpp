#include "poly/transform/lane_network.hpp"

#include <bit>

#include "core/execution.hpp"
#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poly/transform/lane_network.cpp"
#include <hwy/foreach_target.h>

#include "poly/transform/butterflies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

// A block this large stays in the first-level cache, and is transformed a level at a time.
constexpr std::size_t kLeafBytes = std::size_t{1} << 14;
// A thread's share of a level, or a block that it takes through all levels.
constexpr std::size_t kTaskBytes = std::size_t{1} << 19;
// The fields of 227 to 255 bits, among them the scalars of BN254 and BLS12-381.
constexpr std::size_t kUnrolledDigits = 9;

// Sizes count packs. The twiddles are packs too.
template <class Butterfly>
class Network {
  using Tag = typename Butterfly::Tag;
  using Lane = typename Butterfly::Lane;
  using Vector = hn::Vec<Tag>;
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag());
  static constexpr bool kBackward = Butterfly::kBackward;

 public:
  Network(const Butterfly& butterfly, std::uint32_t* data, const std::uint32_t* twiddles)
      : butterfly_(butterfly),
        data_(reinterpret_cast<Lane*>(data)),
        twiddles_(reinterpret_cast<const Lane*>(twiddles)) {}

  void run(std::size_t length, const Context& context) const {
    const std::size_t packs = length / kLanes;
    const std::size_t task = std::bit_floor(kTaskBytes / (stride() * sizeof(Lane)));
    if (packs <= task) return descend(packs, 0);
    if (thread_count(context) == 1) return descend(packs, 0, task, context);
    const auto all_below = [&] {
      parallel_for(context, packs / task,
                   [&](std::size_t block, unsigned) { descend(task, block); });
    };
    if (kBackward) all_below();
    for (std::size_t step = task; step < packs; step *= 2) {
      const std::size_t half = kBackward ? step : packs / 2 / (step / task);
      parallel_ranges(context, packs / 2, task / 2, [&](std::size_t begin, std::size_t end) {
        split(half, begin / half, 1, begin % half, end - begin);
      });
    }
    if (!kBackward) all_below();
  }

  // Every lane gets twiddle `index`.
  HWY_INLINE void broadcast(Vector* w, std::size_t index) const {
    for (std::size_t d = 0; d < butterfly_.digits(); ++d) {
      Lane digit = 0;
      hwy::CopyBytes<sizeof digit>(twiddle(index) + d * kLanes, &digit);
      w[d] = hn::Set(Tag(), digit);
    }
  }

 private:
  // A narrow butterfly is copied, so that its constants stay in registers.
  using Local = std::conditional_t<Butterfly::kMostDigits == 1, const Butterfly, const Butterfly&>;

  [[nodiscard]] std::size_t stride() const { return butterfly_.digits() * kLanes; }
  [[nodiscard]] const Lane* twiddle(std::size_t index) const {
    return twiddles_ + index / kLanes * stride() + index % kLanes;
  }

  // All levels from one block down, depth first, with a look at the context between tasks.
  void descend(std::size_t packs, std::size_t block, std::size_t task = 0,
               const Context& context = {}) const {
    if (packs == task) check_cancelled(context);
    if (packs * stride() * sizeof(Lane) <= kLeafBytes) return leaf(packs, block, 1);
    if (!kBackward) split(packs / 2, block, 1, 0, packs / 2);
    for (const std::size_t side : {0, 1}) descend(packs / 2, 2 * block + side, task, context);
    if (kBackward) split(packs / 2, block, 1, 0, packs / 2);
  }

  void leaf(std::size_t packs, std::size_t first, std::size_t blocks) const {
    if (packs == 2) {
      for (std::size_t step = 1; step <= kLanes; step *= 2) {
        split_lanes(first, blocks, kBackward ? kLanes / step : step);
      }
      return;
    }
    if (!kBackward) split(packs / 2, first, blocks, 0, packs / 2);
    leaf(packs / 2, 2 * first, 2 * blocks);
    if (kBackward) split(packs / 2, first, blocks, 0, packs / 2);
  }

  // In each of some blocks of 2 * half packs, `count` butterflies from number `begin`.
  HWY_NOINLINE void split(std::size_t half, std::size_t first, std::size_t blocks,
                          std::size_t begin, std::size_t count) const {
    Local butterfly = butterfly_;
    Vector w[Butterfly::kMostDigits];
    for (std::size_t block = first; block < first + blocks; ++block) {
      broadcast(w, block);
      Lane* u = data_ + (2 * half * block + begin) * stride();
      for (std::size_t i = 0; i < count; ++i, u += stride()) butterfly(u, u + half * stride(), w);
    }
  }

  // One of the levels inside blocks of two packs, with `period` twiddles in each. Interleaving the
  // two packs after each level lines up the next one's partners, and in the end restores the order.
  HWY_NOINLINE void split_lanes(std::size_t first, std::size_t blocks, std::size_t period) const {
    Local butterfly = butterfly_;
    const auto lanes =
        hn::IndicesFromVec(Tag(), hn::And(hn::Iota(Tag(), 0), hn::Set(Tag(), period - 1)));
    Vector w[Butterfly::kMostDigits];
    Lane* u = data_ + 2 * first * stride();
    for (std::size_t block = first; block < first + blocks; ++block, u += 2 * stride()) {
      for (std::size_t d = 0; d < butterfly.digits(); ++d) {
        w[d] = hn::TableLookupLanes(hn::LoadU(Tag(), twiddle(block * period) + d * kLanes), lanes);
      }
      if (!kBackward) butterfly(u, u + stride(), w);
      for (std::size_t d = 0; d < butterfly.digits(); ++d) {
        shuffle(u + d * kLanes, u + stride() + d * kLanes);
      }
      if (kBackward) butterfly(u, u + stride(), w);
    }
  }

  // Interleaves two vectors, or backward undoes that.
  static HWY_INLINE void shuffle(Lane* u, Lane* v) {
    Vector x = hn::LoadU(Tag(), u);
    Vector y = hn::LoadU(Tag(), v);
    HWY_ALIGN Lane both[2 * kLanes];
    if constexpr (kBackward) {
      hn::Store(x, Tag(), both);
      hn::Store(y, Tag(), both + kLanes);
      hn::LoadInterleaved2(Tag(), both, x, y);
    } else {
      hn::StoreInterleaved2(x, y, Tag(), both);
      x = hn::Load(Tag(), both);
      y = hn::Load(Tag(), both + kLanes);
    }
    hn::StoreU(x, Tag(), u);
    hn::StoreU(y, Tag(), v);
  }

  const Butterfly& butterfly_;
  Lane* data_;
  const Lane* twiddles_;
};

template <class Field>
void run_narrow(const Field& field, std::uint32_t* data, std::size_t length,
                const std::uint32_t* twiddles, bool backward, const Context& context) {
  if (backward) {
    const NarrowButterfly<Field, true> butterfly{field};
    Network(butterfly, data, twiddles).run(length, context);
  } else {
    const NarrowButterfly<Field, false> butterfly{field};
    Network(butterfly, data, twiddles).run(length, context);
  }
}

// Whole packs of `count` elements, and room to read one more.
template <class Butterfly>
HostWords packed(const Butterfly& butterfly, FieldRef field, const std::uint32_t* elements,
                 std::size_t count, const Context& context) {
  const std::size_t stride = butterfly.digits() * kLimbLanes;
  HostWords packs = allocate_words(2 * (count / kLimbLanes + 1) * stride);
  auto* lanes = reinterpret_cast<std::uint64_t*>(packs.get());
  parallel_ranges(context, count / kLimbLanes, kTaskBytes / stride,
                  [&](std::size_t begin, std::size_t end) {
                    for (std::size_t i = begin; i < end; ++i) {
                      butterfly.pack(lanes + i * stride, elements + i * kLimbLanes * field.words);
                    }
                  });
  return packs;
}

template <std::size_t kDigits>
void run_wide(FieldRef field, std::uint32_t* data, std::size_t length,
              const std::uint32_t* twiddles, const Context& context) {
  const DigitButterfly<kDigits> butterfly(field);
  const HostWords packs = packed(butterfly, field, data, length, context);
  const Network network(butterfly, packs.get(), twiddles);
  network.run(length, context);
  Limbs factor[butterfly.kMostDigits];
  network.broadcast(factor, length / 2);
  const std::size_t stride = butterfly.digits() * kLimbLanes;
  const auto* lanes = reinterpret_cast<const std::uint64_t*>(packs.get());
  parallel_ranges(
      context, length / kLimbLanes, kLeafBytes / stride, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
          butterfly.unpack(data + i * kLimbLanes * field.words, lanes + i * stride, factor);
        }
      });
}

void pack_twiddles(FieldRef field, HostWords& twiddles, std::size_t count) {
  twiddles = packed(DigitButterfly<0>(field), field, twiddles.get(), count, {.threads = 1});
}

void run_network(FieldRef field, std::uint32_t* data, std::size_t length,
                 const std::uint32_t* twiddles, bool backward, const Context& context) {
  if (field.words == 1) {
    run_narrow(WidestField(field.word_modulus()), data, length, twiddles, backward, context);
  } else if (is_goldilocks(field)) {
    run_narrow(LimbLaneField<true>(LimbArithmetic(field).raw), data, length, twiddles, backward,
               context);
  } else if (field.words == 2) {
    run_narrow(LimbLaneField<false>(LimbArithmetic(field).raw), data, length, twiddles, backward,
               context);
  } else if (DigitFormat(field).digits == kUnrolledDigits) {
    run_wide<kUnrolledDigits>(field, data, length, twiddles, context);
  } else {
    run_wide<0>(field, data, length, twiddles, context);
  }
}

}  // namespace
}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {

HWY_EXPORT(pack_twiddles);
HWY_EXPORT(run_network);

std::size_t LaneNetwork::radix_bits(FieldRef field) {
  if (!is_wide(field)) return 32 * field.words;
  const auto format = HWY_STATIC_DISPATCH(DigitFormat)(field);
  return format.digits * format.bits;
}

double LaneNetwork::bytes(FieldRef field, std::size_t length) {
  // Half the length in twiddles, and for a wide field those and the data again, in digits.
  constexpr double kWideCopies = 0.5 + 1.5 * 2.5;
  return (is_wide(field) ? kWideCopies : 0.5) * sizeof(std::uint32_t) * field.words * length;
}

LaneNetwork::LaneNetwork(FieldRef field, std::size_t length, HostWords twiddles)
    : field_(field), length_(length), twiddles_(std::move(twiddles)) {
  if (is_wide(field))
    HWY_DYNAMIC_DISPATCH(pack_twiddles)(field, twiddles_, (length + kShortest) / 2);
}

void LaneNetwork::run(std::uint32_t* data, bool backward, const Context& context) const {
  HWY_DYNAMIC_DISPATCH(run_network)(field_, data, length_, twiddles_.get(), backward, context);
}

}  // namespace camelot::detail
#endif
