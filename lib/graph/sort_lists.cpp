// Quicksort on whole vectors. A few keys are placed by counting the lesser ones, with no branch.
#include "graph/sort_lists.hpp"

#include <algorithm>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "graph/sort_lists.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Key = std::int32_t;  // Every vertex is below 2^31.
constexpr hn::ScalableTag<Key> kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag), kVectors = kLanes > 8 ? 2 : 4;
constexpr std::size_t kFew = kVectors * kLanes;

HWY_INLINE void place_few(const Key* keys, std::size_t count, Vertex* out) {
  hn::Vec<decltype(kTag)> lesser[kVectors];
  for (auto& sum : lesser) sum = hn::Zero(kTag);
  for (const Key key : std::span(keys, count)) {
    for (std::size_t i = 0; i < kVectors; ++i) {
      const auto greater = hn::LoadU(kTag, keys + i * kLanes) > hn::Set(kTag, key);
      lesser[i] = hn::IfThenElse(greater, lesser[i] + hn::Set(kTag, 1), lesser[i]);
    }
  }
  Key places[kFew];
  for (std::size_t i = 0; i < kVectors; ++i) hn::StoreU(lesser[i], kTag, places + i * kLanes);
  for (std::size_t i = 0; i < count; ++i) out[places[i]] = keys[i];
}

// The keys lie at the start of `room`, which has kFew more. The lesser of a split go after those.
void sort_keys(std::span<Key> room, std::size_t count, Vertex* out) {
  constexpr unsigned kMostSplits = 64;
  Key* const keys = room.data();
  for (unsigned splits = 0; count > kFew; ++splits) {
    const auto spare = room.subspan(count + kFew);
    if (splits == kMostSplits || spare.size() < count + kFew)  // The pivots have been poor.
      return std::sort(out, std::copy_n(keys, count, out));
    const Key first = keys[0], last = keys[count - 1];
    const auto pivot = hn::Set(
        kTag, std::max(std::min(first, last), std::min(std::max(first, last), keys[count / 2])));
    std::size_t lesser = 0, others = 0;
    for (std::size_t at = 0; at < count; at += kLanes) {
      const auto some = hn::LoadU(kTag, keys + at);
      const auto real = hn::FirstN(kTag, std::min(kLanes, count - at));
      const auto below = hn::And(some < pivot, real);
      hn::StoreU(hn::Compress(some, below), kTag, &spare[lesser]);
      hn::StoreU(hn::Compress(some, hn::AndNot(below, real)), kTag, keys + others);
      lesser += hn::CountTrue(kTag, below);
      others = at + kLanes - lesser;
    }
    sort_keys(spare, lesser, out);
    out += lesser, count -= lesser;
  }
  place_few(keys, count, out);
}

void sort_each(std::span<const std::size_t> starts, Vertex* heads) {
  std::vector<Key> room;
  for (std::size_t v = 0; v + 1 < starts.size(); ++v) {
    const std::size_t count = starts[v + 1] - starts[v];
    if (count < 2) continue;
    if (room.size() < 4 * (count + kFew)) room.resize(4 * (count + kFew));
    std::copy_n(heads + starts[v], count, room.begin());
    sort_keys(room, count, heads + starts[v]);
  }
}

}  // namespace
}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {
namespace {

HWY_EXPORT(sort_each);

}  // namespace

void sort_lists(std::span<const std::size_t> starts, Vertex* heads) {
  HWY_DYNAMIC_DISPATCH(sort_each)(starts, heads);
}

}  // namespace camelot::detail
#endif
