// Pairs are dealt to buckets of consecutive vertices by their lesser ends, and each bucket is
// sorted in the cache. That gives each vertex's greater neighbours. Dealing those, in order, to the
// buckets of their greater ends gives the lesser neighbours, already sorted.
#include "graph/lists.hpp"

#include <array>
#include <atomic>
#include <bit>
#include <numeric>

#include "camelot/core/error.hpp"
#include "core/integer.hpp"
#include "core/text.hpp"
#include "graph/shape.hpp"

namespace camelot::detail {
namespace {

using KeySpan = std::span<std::uint64_t>;

// A vertex's place in its bucket, and a link, share 16 bits.
constexpr unsigned kMostBucketBits = 14;

// A key without the bits that its bucket gives. These are held together with the pairs, and their
// size decides the most memory that reading takes.
struct [[gnu::packed]] ShortKey {
  static_assert(PairKey::kLowShift + kMostBucketBits <= 48);

  ShortKey() = default;
  explicit ShortKey(std::uint64_t key) : lower(key), upper(key >> 32) {}
  explicit operator std::uint64_t() const { return std::uint64_t{upper} << 32 | lower; }

  std::uint32_t lower;
  std::uint16_t upper;
};

// Where tasks put their items so that each bucket's lie together, in the order of the tasks.
class Deal {
 public:
  Deal(std::size_t vertex_count, std::size_t items, const Context& context) {
    // More buckets than this would be written to more slowly.
    constexpr std::size_t kMostBuckets = 1 << 12, kBucketItems = 1 << 14, kTasksOfAThread = 4;
    const std::size_t wanted = std::clamp<std::size_t>(items / kBucketItems, 1, kMostBuckets);
    bits = std::min<unsigned>(kMostBucketBits, std::bit_width(vertex_count / wanted));
    buckets = ceil_div(vertex_count, std::size_t{1} << bits);
    if (items >= 2 * kBulkGrain)
      tasks = std::min(items / kBulkGrain, kTasksOfAThread * thread_count(context));
    places_.resize((tasks + 1) * (buckets + 1));
  }

  // The task's count for each bucket, and after settle() its next place there.
  [[nodiscard]] std::size_t* of(std::size_t task) { return &places_[(task + 1) * (buckets + 1)]; }
  void settle() {
    std::size_t sum = 0;
    for (std::size_t bucket = 0; bucket < buckets; places_[++bucket] = sum) {
      for (std::size_t task = 0; task < tasks; ++task) sum += std::exchange(of(task)[bucket], sum);
    }
  }
  [[nodiscard]] std::size_t start(std::size_t bucket) const { return places_[bucket]; }
  [[nodiscard]] std::size_t size(std::size_t bucket) const {
    return places_[bucket + 1] - places_[bucket];
  }

  unsigned bits;
  std::size_t buckets, tasks = 1;

 private:
  std::vector<std::size_t> places_;
};

template <class Visit>
void each_key_of(const PairSource& listing, std::size_t first, std::size_t end,
                 const Visit& visit) {
  std::array<std::uint64_t, 512> block;
  for (; first < end; first += block.size()) {
    const KeySpan some(block.data(), std::min(block.size(), end - first));
    listing.keys(first, some);
    for (const auto key : some) visit(key);
  }
}

// Calls use(bucket, its keys in order, its stretch of the array that is returned).
template <class Key, class Use>
Bulk<Key> sort_in_buckets(const PairSource& listing, Deal& deal, const Context& context,
                          ProgressMeter& meter, const Use& use) {
  const unsigned shift = PairKey::kLowShift + deal.bits;
  const auto each_key = [&](std::size_t task, const auto& visit) {
    const std::size_t end = listing.size * (task + 1) / deal.tasks;
    for (auto first = listing.size * task / deal.tasks; first < end; first += kBulkGrain) {
      each_key_of(listing, first, std::min(end, first + kBulkGrain), visit);
      check_cancelled(context);
    }
  };
  parallel_for(context, deal.tasks, [&](std::size_t task, unsigned) {
    each_key(task, [counts = deal.of(task), shift](auto key) { ++counts[key >> shift]; });
  });
  deal.settle();
  Bulk<Key> all(listing.size);
  parallel_for(context, deal.tasks, [&](std::size_t task, unsigned) {
    each_key(task, [places = deal.of(task), out = all.data(), shift](auto key) {
      out[places[key >> shift]++] = static_cast<Key>(key);
    });
    meter.advance(listing.size / deal.tasks);
  });
  listing.release();
  std::vector<Bulk<std::uint64_t>> spares(deal.buckets < 2 ? 1 : thread_count(context));
  parallel_for(context, deal.buckets, [&](std::size_t bucket, unsigned worker) {
    const std::span own(all.data() + deal.start(bucket), deal.size(bucket));
    auto& room = spares[worker];
    if (room.size() < 2 * own.size()) {
      room = Bulk<std::uint64_t>();
      require_memory(context, false, 2.0 * sizeof room[0] * own.size(), "sorting the edges");
      room.resize(2 * own.size());
    }
    KeySpan keys(room.data(), own.size()), spare(room.data() + own.size(), own.size());
    std::ranges::transform(own, keys.begin(), [first = bucket << shift](Key key) {
      return first | static_cast<std::uint64_t>(key);
    });
    if (!std::ranges::is_sorted(keys, {}, [](auto key) { return key >> PairKey::kHighShift; })) {
      radix_sort(keys, spare, PairKey::kHighShift, std::bit_width(listing.vertex_count - 1));
      radix_sort(keys, spare, PairKey::kLowShift, deal.bits);
    }
    use(bucket, keys, own);
    meter.advance(keys.size());
  });
  return all;
}

// Each vertex's greater neighbours, end to end.
struct UpperLists {
  Bulk<Vertex> degrees, heads;
  Bulk<Link> links;
  std::vector<std::size_t> firsts;  // Of each bucket.
};

UpperLists upper_lists(const PairSource& listing, Deal& deal, bool directed, const Context& context,
                       ProgressMeter& meter) {
  const std::size_t n = listing.vertex_count;
  UpperLists upper{Bulk<Vertex>(n), {}, {}, std::vector<std::size_t>(deal.buckets + 1)};
  const auto bits = [](ShortKey key) { return static_cast<std::uint64_t>(key); };
  const auto is_mutual = [](std::uint64_t key) { return PairKey::link(key) == Link::mutual; };
  std::atomic<bool> is_symmetric = true;
  const auto merge = [&](std::size_t bucket, KeySpan keys, std::span<ShortKey> out) {
    const std::size_t first = bucket << deal.bits;
    std::fill_n(&upper.degrees[first], std::min(n - first, std::size_t{1} << deal.bits), 0);
    std::size_t kept = 0;
    for (std::uint64_t last = 0; const auto key : keys) {
      if (PairKey::low(key) == PairKey::high(key)) continue;
      if ((last ^ key) >> PairKey::kHighShift == 0) {
        out[kept - 1] = ShortKey(last |= key);
      } else {
        out[kept++] = ShortKey(last = key);
        ++upper.degrees[PairKey::low(key)];
      }
    }
    upper.firsts[bucket + 1] = kept;
    if (!std::ranges::all_of(out.first(kept), is_mutual, bits)) is_symmetric = false;
  };
  const auto keys = sort_in_buckets<ShortKey>(listing, deal, context, meter, merge);
  if (listing.is_symmetric != nullptr) *listing.is_symmetric = is_symmetric;
  std::partial_sum(upper.firsts.begin(), upper.firsts.end(), upper.firsts.begin());
  upper.heads.resize(upper.firsts.back());
  upper.links.resize(directed ? upper.firsts.back() : 0);
  parallel_for(context, deal.buckets, [&](std::size_t bucket, unsigned) {
    const std::size_t first = upper.firsts[bucket];
    const std::span own(keys.data() + deal.start(bucket), upper.firsts[bucket + 1] - first);
    std::ranges::transform(own, upper.heads.begin() + first, &PairKey::high, bits);
    if (directed) std::ranges::transform(own, upper.links.begin() + first, &PairKey::link, bits);
  });
  return upper;
}

// The deal has the same buckets as that which made `upper`.
OwnLists both_sides(const UpperLists& upper, Deal& deal, const Context& context,
                    ProgressMeter& meter) {
  const std::size_t n = upper.degrees.size(), edges = upper.heads.size();
  const bool directed = !upper.links.empty();
  const unsigned bits = deal.bits;
  const auto first_bucket = [&](std::size_t task) -> std::size_t {
    return std::ranges::lower_bound(upper.firsts, edges * task / deal.tasks) - upper.firsts.begin();
  };
  parallel_for(context, deal.tasks, [&](std::size_t task, unsigned) {
    std::size_t* const counts = deal.of(task);
    const std::size_t end = upper.firsts[first_bucket(task + 1)];
    for (auto at = upper.firsts[first_bucket(task)]; at < end; ++at)
      ++counts[upper.heads[at] >> bits];
  });
  deal.settle();
  // A bucket's lesser neighbours wait at the start of the stretch that its lists will take.
  OwnLists lists{Bulk<std::size_t>(n + 1), Bulk<Vertex>(2 * edges),
                 Bulk<Link>(directed ? 2 * edges : 0)};
  Bulk<std::uint16_t> owners(edges);
  parallel_for(context, deal.tasks, [&](std::size_t task, unsigned) {
    std::size_t* const places = deal.of(task);
    const std::size_t first = upper.firsts[first_bucket(task)];
    const std::size_t past = std::min(n, first_bucket(task + 1) << bits);
    std::size_t at = first;
    for (std::size_t u = first_bucket(task) << bits; u < past; ++u) {
      for (const std::size_t end = at + upper.degrees[u]; at < end; ++at) {
        const Vertex v = upper.heads[at], bucket = v >> bits;
        const std::size_t place = places[bucket]++;
        lists.neighbours[place + upper.firsts[bucket]] = u;
        owners[place] = (v - (bucket << bits)) << 2 |
                        (directed ? static_cast<unsigned>(reversed(upper.links[at])) : 0);
      }
    }
    meter.advance(at - first);
  });
  parallel_for(context, deal.buckets, [&](std::size_t bucket, unsigned) {
    const std::span own(owners.data() + deal.start(bucket), deal.size(bucket));
    const std::size_t first = bucket << bits, count = std::min(n - first, std::size_t{1} << bits);
    std::size_t from = upper.firsts[bucket], at = deal.start(bucket) + from;
    const std::vector<Vertex> waiting(lists.neighbours.begin() + at,
                                      lists.neighbours.begin() + at + own.size());
    // Each start passes through the end of the vertex's lesser neighbours, which fill backwards.
    std::size_t* const starts = &lists.starts[first];
    std::fill_n(starts, count, 0);
    for (const auto owner : own) ++starts[owner >> 2];
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t degree = upper.degrees[first + i];
      starts[i] = at += starts[i];
      std::copy_n(upper.heads.begin() + from, degree, lists.neighbours.begin() + at);
      if (directed) std::copy_n(upper.links.begin() + from, degree, lists.links.begin() + at);
      at += degree, from += degree;
    }
    for (std::size_t i = own.size(); i-- > 0;) {
      const std::size_t place = --starts[own[i] >> 2];
      lists.neighbours[place] = waiting[i];
      if (directed) lists.links[place] = PairKey::link(own[i]);
    }
    meter.advance(own.size());
  });
  lists.starts[n] = 2 * edges;
  return lists;
}

// A small graph that is not too sparse is sorted soonest by a matrix of bits.
std::size_t row_words(const PairSource& listing) {
  return ceil_div(listing.vertex_count, std::size_t{64});
}
bool suits_matrix(const PairSource& listing) {
  return listing.size < kBulkGrain &&
         listing.vertex_count * row_words(listing) <= listing.size + 64;
}

OwnLists lists_by_matrix(const PairSource& listing, bool directed) {
  const std::size_t n = listing.vertex_count, words = row_words(listing);
  struct Bits {
    std::uint64_t out = 0, in = 0;
  };
  std::vector<Bits> rows(n * words);
  each_key_of(listing, 0, listing.size, [words, at = rows.data()](std::uint64_t key) {
    const Vertex u = PairKey::low(key), v = PairKey::high(key);
    const std::uint64_t forth = u != v ? key & 1 : 0, back = u != v ? key >> 1 & 1 : 0;
    Bits &lesser = at[u * words + v / 64], &greater = at[v * words + u / 64];
    lesser.out |= forth << v % 64, lesser.in |= back << v % 64;
    greater.out |= back << u % 64, greater.in |= forth << u % 64;
  });
  listing.release();
  std::size_t ends = 0;
  for (const auto [out, in] : rows) ends += std::popcount(out | in);
  if (listing.is_symmetric != nullptr)
    *listing.is_symmetric = std::ranges::all_of(rows, [](Bits row) { return row.out == row.in; });
  OwnLists lists{Bulk<std::size_t>(n + 1, 0), Bulk<Vertex>(ends), Bulk<Link>(directed ? ends : 0)};
  for (std::size_t u = 0, at = 0; u < n; lists.starts[++u] = at) {
    for (std::size_t word = 0; word < words; ++word) {
      const auto [out, in] = rows[u * words + word];
      for (const unsigned bit : Members(out | in)) {
        lists.neighbours[at] = 64 * word + bit;
        if (directed) lists.links[at] = static_cast<Link>((out >> bit & 1) | (in >> bit & 1) << 1);
        ++at;
      }
    }
  }
  return lists;
}

// Small work takes one thread, and is not worth reporting.
Context context_for(const PairSource& listing, const Context& context) {
  return listing.size + listing.vertex_count < 2 * kBulkGrain ? inner_context(context, 1) : context;
}

}  // namespace

Graph OwnLists::graph(bool directed, bool lasting) && {
  const auto own = std::make_shared<const OwnLists>(std::move(*this));
  return GraphAccess::adopt(own->starts, own->neighbours,
                            directed ? std::optional(std::span(own->links)) : std::nullopt, own,
                            lasting);
}

void require_vertex_count(std::size_t vertex_count) {
  if (vertex_count <= Graph::kMaxVertices) return;
  throw InvalidArgument(
      text("a graph may have at most {} vertices, got {}", Graph::kMaxVertices, vertex_count));
}

Bulk<std::uint64_t> sorted_keys(const PairSource& listing, const Context& context) {
  const Context own = context_for(listing, context);
  Deal deal(listing.vertex_count, listing.size, own);
  ProgressMeter meter(own, "sorting", 2 * listing.size);
  return sort_in_buckets<std::uint64_t>(
      listing, deal, own, meter,
      [](std::size_t, KeySpan keys, KeySpan out) { std::ranges::copy(keys, out.begin()); });
}

Graph build_lists(const PairSource& listing, bool directed, const Context& context) {
  require_vertex_count(listing.vertex_count);
  if (suits_matrix(listing)) return lists_by_matrix(listing, directed).graph(directed);
  const Context own = context_for(listing, context);
  Deal by_lesser(listing.vertex_count, listing.size, own), by_greater = by_lesser;
  ProgressMeter meter(own, "building the graph", 4 * listing.size);
  return both_sides(upper_lists(listing, by_lesser, directed, own, meter), by_greater, own, meter)
      .graph(directed);
}

}  // namespace camelot::detail
