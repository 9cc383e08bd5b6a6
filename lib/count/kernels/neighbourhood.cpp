// The lists of a large graph come from memory, and a word for each vertex would miss the cache. So
// its lists are fetched ahead, and tested against a bit for each vertex, a vector at a time.
#include "count/kernels/adjacency_bits.hpp"

#include "count/kernels/targets.hpp"
#include "graph/graph_access.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "count/kernels/neighbourhood.cpp"
#include <hwy/foreach_target.h>

#include "count/kernels/bits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

using Room = Neighbourhood::Room;
using List = std::span<const Vertex>;
using Lanes = hn::ScalableTag<Vertex>;

constexpr std::size_t kListSteps = 10, kLineEntries = 16;

// In a small graph, a member's word holds its place from 1. Members are marked while this lives.
class WordMarks {
 public:
  HWY_INLINE WordMarks(Room& room, List members) : places_(room.places.data()), members_(members) {
    for (Vertex i = 0; i < members.size(); ++i) {
      places_[members[i]] = i + 1;
      __builtin_prefetch(room.graph.short_side(members[i]).data());
    }
  }
  WordMarks(const WordMarks&) = delete;
  WordMarks& operator=(const WordMarks&) = delete;
  ~WordMarks() {
    for (const Vertex v : members_) places_[v] = 0;
  }

  // The members in a list. Meanwhile it may fetch the second.
  [[nodiscard]] HWY_INLINE Vertex count(List list, List) const {
    Vertex members = 0;
    for (const Vertex v : list) members += places_[v] != 0;
    return members;
  }
  // Writes what place() takes for each of them, and up to a vector more. Returns their end.
  HWY_INLINE Vertex* keep(List list, List, Vertex* out) const {
    for (const Vertex v : list) out += (*out = places_[v]) != 0;
    return out;
  }
  [[nodiscard]] HWY_INLINE static Vertex place(Vertex kept) { return kept - 1; }

 private:
  Vertex* places_;
  List members_;
};

// The same by a bit for each vertex, and for each word of those the place of its first member.
class BitMarks {
 public:
  HWY_INLINE BitMarks(Room& room, List members)
      : marks_(room.marks.data()),
        places_(room.places.data()),
        members_(members),
        end_(std::to_address(GraphAccess::neighbours(room.graph.graph()).end())) {
    for (Vertex i = members.size(); i-- > 0;) {
      marks_[members[i] / 32] |= 1U << members[i] % 32;
      places_[members[i] / 32] = i;
    }
  }
  BitMarks(const BitMarks&) = delete;
  BitMarks& operator=(const BitMarks&) = delete;
  ~BitMarks() {
    for (const Vertex v : members_) marks_[v / 32] = 0;
  }

  [[nodiscard]] HWY_INLINE Vertex count(List list, List ahead) const {
    Vertex members = 0;
    sift(
        list, ahead, [&](Vertex, bool marked) { members += marked; },
        [&](auto, auto marked) HWY_ATTR { members += hn::CountTrue(Lanes(), marked); });
    return members;
  }
  HWY_INLINE Vertex* keep(List list, List ahead, Vertex* out) const {
    sift(
        list, ahead, [&](Vertex v, bool marked) { *out = v, out += marked; },
        [&](auto entries, auto marked) HWY_ATTR {
          hn::StoreU(hn::Compress(entries, marked), Lanes(), out);
          out += hn::CountTrue(Lanes(), marked);
        });
    return out;
  }
  [[nodiscard]] HWY_INLINE Vertex place(Vertex v) const {
    return places_[v / 32] + std::popcount(marks_[v / 32] & ((1U << v % 32) - 1));
  }

  HWY_INLINE static void fetch(List list, std::size_t from) {
    for (; from < list.size(); from += kLineEntries)
      __builtin_prefetch(&list[from], 0, kSecondCache);
    __builtin_prefetch(list.data() + list.size(), 0, kSecondCache);
  }

 private:
  static constexpr int kSecondCache = 2;

  // Calls many(entries, which are members) for each vector of one of the graph's lists, or one()
  // likewise for each entry of a list that is short, or that a vector would read past the last.
  template <class One, class Many>
  HWY_INLINE void sift(List list, List ahead, const One& one, const Many& many) const {
    constexpr std::size_t kShort = 10;
    const Lanes d;
    const std::size_t lanes = hn::Lanes(d);
    const std::uint32_t* const marks = marks_;
    const auto marked = [&](auto entries) HWY_ATTR {
      const auto words = hn::BitCast(hn::RebindToSigned<Lanes>(), hn::ShiftRight<5>(entries));
      return hn::TestBit(hn::GatherIndex(d, marks, words), hn::Set(d, 1)
                                                               << hn::And(entries, hn::Set(d, 31)));
    };
    std::size_t at = 0;
    if (list.size() < kShort ||
        static_cast<std::size_t>(end_ - list.data()) < list.size() + lanes) {
      for (const Vertex v : list) one(v, (marks[v / 32] >> v % 32 & 1) != 0);
    } else {
      for (; at + lanes < list.size(); at += lanes) {
        __builtin_prefetch(ahead.data() + std::min(at, ahead.size()), 0, kSecondCache);
        const auto entries = hn::LoadU(d, &list[at]);
        many(entries, marked(entries));
      }
      const auto in_list = hn::FirstN(d, list.size() - at);
      const auto entries = hn::IfThenElseZero(in_list, hn::LoadU(d, &list[at]));
      many(entries, hn::And(in_list, marked(entries)));
    }
    fetch(ahead, at);
  }

  std::uint32_t* marks_;
  Vertex* places_;
  List members_;
  const Vertex* end_;
};

template <class Body>
HWY_INLINE auto with_marks(Room& room, List members, const Body& body) {
  return room.marks.empty() ? body(WordMarks(room, members)) : body(BitMarks(room, members));
}

// Calls visit(i, list, a list to fetch) with the short side of each member's list, which meets each
// edge once. Returns the steps taken.
template <class Visit>
HWY_INLINE std::size_t for_each_short_side(const Room& room, List members, const Visit& visit) {
  constexpr std::size_t kAhead = 4;
  const RankedGraph& graph = room.graph;
  std::size_t steps = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const List list = graph.short_side(members[i]);
    steps += kListSteps + list.size();
    visit(i, list, graph.short_side(members[std::min(i + kAhead, members.size() - 1)]));
  }
  return steps;
}

// Calls visit(rows, columns) with the places of the ends of those edges, some whole rows at a time.
// Loops over one row's few would mispredict.
template <class Visit>
HWY_INLINE std::size_t for_some_edges(Room& room, List members, const Visit& visit) {
  constexpr std::size_t kEnough = 1024;
  const Lanes d;
  const std::size_t most = kEnough + members.size() + hn::Lanes(d);
  if (room.found.size() < 2 * most) room.found.resize(2 * most);
  Vertex *const rows = room.found.data(), *const columns = rows + most;
  std::size_t count = 0, edges = 0;
  const auto steps = with_marks(room, members, [&](const auto& marks) HWY_ATTR {
    return for_each_short_side(room, members, [&](Vertex i, List list, List ahead) HWY_ATTR {
      const std::size_t end = marks.keep(list, ahead, columns + count) - columns;
      do hn::StoreU(hn::Set(d, i), d, rows + count);
      while ((count += hn::Lanes(d)) < end);
      count = end;
      if (count < kEnough && i + 1 < members.size()) return;
      for (Vertex& kept : std::span(columns, count)) kept = marks.place(kept);
      visit(List(rows, count), List(columns, count));
      edges += std::exchange(count, 0);
    });
  });
  return steps + 2 * edges;
}

std::size_t fill_matrix(Room& room, List members, AdjacencyBits& matrix) {
  matrix.reset(members.size());
  BitWord* const bits = matrix.bits.data();
  const std::size_t words = matrix.words;
  const auto steps = for_some_edges(room, members, [&](List rows, List columns) HWY_ATTR {
    for (std::size_t e = 0; e < rows.size(); ++e) {
      bits[rows[e] * words + columns[e] / kBitWordBits] |= bit_of(columns[e]);
      bits[columns[e] * words + rows[e] / kBitWordBits] |= bit_of(rows[e]);
    }
  });
  return steps + members.size() * words / AlignedWords::kLineWords;
}

std::uint64_t edges_among(Room& room, List members, std::size_t& steps) {
  std::uint64_t edges = 0;
  steps += with_marks(room, members, [&](const auto& marks) HWY_ATTR {
    return for_each_short_side(room, members, [&](std::size_t, List list, List ahead) HWY_ATTR {
      edges += marks.count(list, ahead);
    });
  });
  return edges;
}

// A row holds only the earlier members, so an edge's triangles are known once its row is made.
std::uint64_t triangles_among(Room& room, List members, AlignedWords& matrix, Pace& pace) {
  const AdjacencyRows<0>::Tag d;
  const std::size_t lanes = hn::Lanes(d), width = lanes * kBitWordBits;
  const std::size_t words = lanes * ceil_div(members.size(), width);
  matrix.assign_zeros(members.size() * words);
  BitWord* const bits = matrix.data();
  std::uint64_t triangles = 0;
  pace.tick(for_some_edges(room, members, [&](List rows, List columns) HWY_ATTR {
    if (rows.empty()) return;
    const std::size_t stride = words;  // A copy, which the stores cannot change.
    for (std::size_t e = 0; e < rows.size(); ++e)
      bits[rows[e] * stride + columns[e] / kBitWordBits] |= bit_of(columns[e]);
    auto sums = hn::Zero(d);
    for (const BitWord* own = bits; own < bits + ceil_div(rows.back(), kBitWordBits);
         own += lanes) {
      for (std::size_t e = 0; e < rows.size(); ++e)
        sums = hn::Add(sums, count_common(d, own + rows[e] * stride, own + columns[e] * stride));
    }
    triangles += hn::GetLane(hn::SumOfLanes(d, sums));
    pace.tick(rows.size() * ceil_div(rows.back(), width));
  }));
  return triangles;
}

// The lists of the later neighbours are read only up to the middle, which is half of the entries
// that a triangle's last vertex would read.
std::uint64_t triangles_between(Room& room, Vertex middle, Pace& pace) {
  constexpr std::size_t kAhead = 8, kFarAhead = 3 * kAhead;
  const RankedGraph& graph = room.graph;
  const List firsts = graph.earlier(middle), lasts = graph.later(middle);
  if (firsts.empty() || lasts.empty()) return 0;
  for (const Vertex v : lasts.first(std::min(kFarAhead, lasts.size()))) graph.prefetch(v);
  // The share of a list that lies before the middle is about that of those so far.
  float read = 1, whole = 2;
  const auto guess = [&](std::size_t i) {
    const List list = graph.earlier(lasts[std::min(i, lasts.size() - 1)]);
    const auto length = static_cast<std::size_t>(list.size() * (read / whole)) + kLineEntries;
    return list.first(i < lasts.size() ? std::min(length, list.size()) : 0);
  };
  const BitMarks marks(room, firsts);
  for (std::size_t i = 0; i < kAhead; ++i) BitMarks::fetch(guess(i), 0);
  std::uint64_t triangles = 0;
  for (std::size_t i = 0; i < lasts.size(); ++i) {
    if (i + kFarAhead < lasts.size()) graph.prefetch(lasts[i + kFarAhead]);
    const List list = graph.earlier(lasts[i]);
    std::size_t length = kLineEntries;
    while (length < list.size() && list[length] < middle) length += kLineEntries;
    length = std::min(length, list.size());
    triangles += marks.count(list.first(length), guess(i + kAhead));
    read += length, whole += list.size();
    pace.tick(kListSteps + length);
  }
  return triangles;
}

}  // namespace
}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {
namespace {

HWY_EXPORT(fill_matrix);
HWY_EXPORT(edges_among);
HWY_EXPORT(triangles_among);
HWY_EXPORT(triangles_between);

}  // namespace

bool Neighbourhood::is_large(const RankedGraph& graph) {
  return graph.vertex_count() > 1 << 19 || graph.graph().edge_count() > 1 << 24;
}

Neighbourhood::Neighbourhood(const RankedGraph& graph) : room_{graph} {
  room_.marks.resize(is_large(graph) ? graph.vertex_count() / 32 + 1 : 0);
  room_.places.resize(is_large(graph) ? room_.marks.size() : graph.vertex_count());
}

// Not inline, since g++ drops the calls of a function that it sees only prefetch.
void Neighbourhood::prefetch(std::span<const Vertex> next, std::span<const Vertex> after) const {
  constexpr std::size_t kMostLists = 16;
  for (const Vertex v : after) room_.graph.prefetch(v);
  for (const Vertex v : next.first(std::min(next.size(), kMostLists))) {
    const auto list = room_.graph.short_side(v);
    if (room_.marks.empty()) __builtin_prefetch(&room_.places[v], 1);
    __builtin_prefetch(list.data());
    __builtin_prefetch(list.data() + list.size());
  }
}

std::size_t Neighbourhood::gather(std::span<const Vertex> members) {
  return HWY_DYNAMIC_DISPATCH(fill_matrix)(room_, members, bits_);
}

std::uint64_t Neighbourhood::count_edges(std::span<const Vertex> members, std::size_t& steps) {
  return HWY_DYNAMIC_DISPATCH(edges_among)(room_, members, steps);
}

std::uint64_t Neighbourhood::count_triangles(std::span<const Vertex> members, Pace& pace) {
  return HWY_DYNAMIC_DISPATCH(triangles_among)(room_, members, bits_.bits, pace);
}

std::uint64_t Neighbourhood::count_between(Vertex middle, Pace& pace) {
  return HWY_DYNAMIC_DISPATCH(triangles_between)(room_, middle, pace);
}

}  // namespace camelot::detail
#endif
