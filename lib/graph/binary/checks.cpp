// Telling that a binary graph is whole, at the speed of reading it.
#include <zlib.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <random>
#include <vector>

#include "core/integer.hpp"
#include "graph/binary/cgraph.hpp"
#include "graph/bulk.hpp"
#include "graph/graph_access.hpp"

namespace camelot::detail {
namespace {

constexpr unsigned kMersenneBits = 61;
constexpr std::uint64_t kMersenne = (std::uint64_t{1} << kMersenneBits) - 1;

// Congruent to the product, and below 2^62 if both are below 2^61.
std::uint64_t folded(std::uint64_t a, std::uint64_t b) {
  const __uint128_t product = __uint128_t{a} * b;
  return (product & kMersenne) + (product >> kMersenneBits);
}

// A random value for each vertex, as the product of two from tables that stay in the cache.
class VertexValues {
 public:
  VertexValues(std::size_t vertex_count, std::mt19937_64& random)
      : low_(std::min(vertex_count, std::size_t{1} << kLowBits)),
        high_((vertex_count >> kLowBits) + 1) {
    for (auto* table : {&low_, &high_})
      std::ranges::generate(*table, [&] { return random() % kMersenne; });
  }
  std::uint64_t operator()(Vertex v) const {
    return folded(low_[v % (1U << kLowBits)], high_[v >> kLowBits]);
  }

 private:
  static constexpr unsigned kLowBits = 11;
  std::vector<std::uint64_t> low_, high_;
};

}  // namespace

std::uint32_t extend_crc(std::uint32_t before, std::string_view bytes, const Context& context) {
  constexpr std::size_t kTaskBytes = 1 << 22;
  std::vector<uLong> parts(ceil_div(bytes.size(), kTaskBytes));
  const auto part = [&](std::size_t i) { return bytes.substr(i * kTaskBytes, kTaskBytes); };
  parallel_for(context, parts.size(), [&](std::size_t i, unsigned) {
    parts[i] = crc32(0, reinterpret_cast<const Bytef*>(part(i).data()), part(i).size());
  });
  for (std::size_t i = 0; i < parts.size(); ++i)
    before = crc32_combine(before, parts[i], part(i).size());
  return before;
}

// The arcs u < v must be the reverses of the others. Then for any x, y and c, both halves have the
// same sum of x(lesser) y(greater) c(link from the lesser). Otherwise the difference is a
// polynomial of degree 5 that is not zero (Freivalds, 1977).
const char* fault_in_lists(std::span<const std::size_t> starts, std::span<const Vertex> neighbours,
                           std::span<const Link> links, const Context& context) {
  const std::size_t n = starts.size() - 1;
  if (starts[0] != 0 || starts[n] != neighbours.size() || !std::ranges::is_sorted(starts))
    return "its lists are out of place";
  std::random_device entropy;
  std::seed_seq seeds{entropy(), entropy(), entropy(), entropy()};
  std::mt19937_64 random(seeds);
  const VertexValues x(n, random), y(n, random);
  std::array<std::uint64_t, 4> c{};
  std::ranges::generate(c, [&] { return random() % kMersenne; });
  const auto times = [](__uint128_t sum, std::uint64_t factor) {
    return folded(sum % kMersenne, factor % kMersenne);
  };
  std::mutex mutex;
  std::array<__uint128_t, 2> totals{};
  std::atomic<const char*> fault{nullptr};
  const Context quiet = inner_context(context, 1);
  ProgressMeter meter(neighbours.size() > 16 * kBulkGrain ? context : quiet, "checking",
                      neighbours.size());
  parallel_ranges(
      context, neighbours.size(), 4 * kBulkGrain, [&](std::size_t begin, std::size_t end) {
        std::array<__uint128_t, 2> sums{};
        for (std::size_t u = std::ranges::lower_bound(starts, begin) - starts.begin();
             starts[u] < end; ++u) {
          const auto list = neighbours.subspan(starts[u], starts[u + 1] - starts[u]);
          if (list.empty()) continue;
          const auto kinds = links.empty() ? links : links.subspan(starts[u], list.size());
          const std::size_t lesser =
              std::ranges::adjacent_find(list, std::greater_equal()) == list.end()
                  ? std::ranges::lower_bound(list, u) - list.begin()
                  : list.size() + 1;
          if (lesser > list.size() || list.back() >= n ||
              (lesser < list.size() && list[lesser] == u))
            return void(fault = "a vertex's neighbours are not other vertices in rising order");
          if (std::ranges::any_of(
                  kinds, [](Link link) { return link == Link::none || link > Link::mutual; }))
            return void(fault = "an edge has no valid direction");
          const auto sum = [&](std::size_t first, std::size_t past, const VertexValues& values,
                               bool back) {
            std::array<__uint128_t, 4> by_link{};
            if (kinds.empty()) {
              __uint128_t all = 0;
              for (auto i = first; i < past; ++i) all += values(list[i]);
              return all;
            }
            for (auto i = first; i < past; ++i)
              by_link[static_cast<int>(back ? reversed(kinds[i]) : kinds[i])] += values(list[i]);
            return __uint128_t{times(by_link[1], c[1])} + times(by_link[2], c[2]) +
                   times(by_link[3], c[3]);
          };
          sums[0] += times(sum(0, lesser, x, true), y(u));
          sums[1] += times(sum(lesser, list.size(), y, false), x(u));
        }
        meter.advance(end - begin);
        const std::scoped_lock lock(mutex);
        totals[0] += sums[0], totals[1] += sums[1];
      });
  if (fault != nullptr) return fault;
  return totals[0] % kMersenne == totals[1] % kMersenne ? nullptr
                                                        : "the two ends of an edge disagree";
}

}  // namespace camelot::detail
