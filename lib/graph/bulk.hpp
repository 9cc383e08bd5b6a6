// Long arrays that many threads fill, and the loops and sorts over them.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "camelot/core/detail/huge_pages.hpp"
#include "camelot/graph/graph.hpp"
#include "core/execution.hpp"
#include "core/parallel.hpp"

namespace camelot::detail {

template <class T>
struct BulkAllocator : std::allocator<T> {
  [[nodiscard]] T* allocate(std::size_t count) {
    T* const items = std::allocator<T>::allocate(count);
    if (count * sizeof(T) > 2 * kHugePage) prefer_huge_pages(items, count * sizeof(T));
    return items;
  }
  static void construct(T*) {}
  template <class... Parts>
  static void construct(T* item, Parts&&... parts) {
    std::construct_at(item, std::forward<Parts>(parts)...);
  }
};

// Unlike a vector's, its new items have no value unless one is given. So the thread that first
// writes to a page is the one that pays for it.
template <class T>
using Bulk = std::vector<T, BulkAllocator<T>>;

using Pairs = Bulk<Edge>;

// The items of a task that does little with each.
inline constexpr std::size_t kBulkGrain = 1 << 16;

template <class Items, class Test>
[[nodiscard]] std::size_t parallel_count(const Context& context, const Items& items,
                                         const Test& test) {
  if (items.size() <= kBulkGrain) return std::ranges::count_if(items, test);
  std::atomic<std::size_t> count{0};
  parallel_ranges(context, items.size(), kBulkGrain, [&](std::size_t begin, std::size_t end) {
    count += std::count_if(items.begin() + begin, items.begin() + end, test);
  });
  return count;
}

template <class T, class Less>
void parallel_sort(const Context& context, std::span<T> items, const Less& less) {
  if (items.size() < kBulkGrain / 4 || thread_count(context) == 1)
    return std::sort(items.begin(), items.end(), less);
  std::size_t run = items.size() / thread_count(context) + 1;
  parallel_ranges(context, items.size(), run, [&](std::size_t begin, std::size_t end) {
    std::sort(items.begin() + begin, items.begin() + end, less);
  });
  for (; run < items.size(); run *= 2) {
    parallel_ranges(context, items.size(), 2 * run, [&](std::size_t begin, std::size_t end) {
      std::inplace_merge(items.begin() + begin, items.begin() + std::min(end, begin + run),
                         items.begin() + end, less);
    });
  }
}

// Sorts by `bits` bits from `first_bit` up, and keeps the order of ties. The result lies in one of
// the two arrays, which are equally long, and `keys` becomes that one.
void radix_sort(std::span<std::uint64_t>& keys, std::span<std::uint64_t>& spare, unsigned first_bit,
                unsigned bits);

}  // namespace camelot::detail
