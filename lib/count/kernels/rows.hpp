// Products of tables, and sparse matrices times thin dense ones, on either device.
//
// A wide table has a lane for each of several pins. Code takes a Pack of lanes at once: all of them
// in the CPU's vectors, and one in a GPU's thread. It must be inlined to get the caller's
// instruction set.
#pragma once

#include "count/kernels/sieve.hpp"

namespace camelot::detail {

using Word = std::uint64_t;

// Arithmetic modulo 2^64, or modulo a prime below 2^31. Sums are then reduced only once a table is
// complete: no entry takes 2^33 terms.
struct Ring {
  Word prime = 0;

  template <class Pack>
  [[gnu::always_inline]] CAMELOT_HOST_DEVICE void multiply(Pack& a, const Pack& b) const {
    a *= b;
    if (prime != 0) a %= prime;
  }
};

// A table as one loop sees it. A wide one has groups of lanes, each with `size` entries.
template <class Value>
struct Operand {
  Value* values = nullptr;
  const Index* map = nullptr;
  bool wide = false;
  Index size = 0;
};

template <class Pack, unsigned kLanes>
struct Lane {
  Index group = 0, first = 0;

  template <class Value>
  [[nodiscard]] CAMELOT_HOST_DEVICE Value* at(const Operand<Value>& table, Index entry) const {
    return table.values + (std::size_t{group} * table.size + entry) * kLanes + first;
  }
  [[gnu::always_inline]] CAMELOT_HOST_DEVICE void load(Pack& pack, const Word* from) const {
    pack = *reinterpret_cast<const Pack*>(from);
  }
  [[gnu::always_inline]] CAMELOT_HOST_DEVICE void store(const Pack& pack, Word* to) const {
    *reinterpret_cast<Pack*>(to) = pack;
  }
  [[gnu::always_inline]] CAMELOT_HOST_DEVICE void load(Pack& pack, const Operand<const Word>& table,
                                                       Index i) const {
    if (kLanes > 1 && table.wide) return load(pack, at(table, through(table.map, i)));
    pack = Pack(table.values[through(table.map, i)]);
  }
};

// For each of `count` elements, adds `times` the product of the factors to `out`.
struct Product {
  static constexpr unsigned kMaxFactors = 4;

  Ring ring;
  Index count = 0;
  Word times = 1;
  unsigned factors = 0;
  Operand<const Word> in[kMaxFactors]{};
  Operand<Word> out{};
  bool sets = false;    // `out` is written in order, and not read.
  bool shared = false;  // Other threads of the host add to it too.

  template <class Pack, unsigned kLanes>
  [[gnu::always_inline]] CAMELOT_HOST_DEVICE void term(Pack& value, Index i,
                                                       Lane<Pack, kLanes> lane) const {
    value = Pack(1);
    if (factors != 0) lane.load(value, in[0], i);
    for (unsigned f = 1; f < kMaxFactors; ++f) {
      if (f >= factors) break;
      Pack other(0);
      lane.load(other, in[f], i);
      ring.multiply(value, other);
    }
    if (times != 1) ring.multiply(value, Pack(times));
  }

  void add_on_host(Index entry, Word sum) const {
    if (!shared) out.values[entry] += sum;
    if (shared && sum != 0) __atomic_fetch_add(out.values + entry, sum, __ATOMIC_RELAXED);
  }

  // Calls add(entry, sum) for each run of elements with one target.
  template <class Pack, unsigned kLanes, class Add>
  [[gnu::always_inline]] CAMELOT_HOST_DEVICE void sum_runs(Index begin, Index end,
                                                           Lane<Pack, kLanes> lane,
                                                           const Add& add) const {
    while (begin < end) {
      const Index target = through(out.map, begin);
      Pack sum(0), value(0);
      do {
        term(value, begin++, lane);
        sum += value;
      } while (begin < end && through(out.map, begin) == target);
      add(target, sum);
    }
  }
};

// Sets each row of the wide table `out` to its mask times the weighted sum of its neighbours' rows.
// Any table but `out` may be null, and is then all ones.
struct Spread {
  Ring ring;
  Lists lists;
  Operand<const Word> rows{}, weights{}, mask{};  // The weights are by link.
  Operand<Word> out{};

  // any(pack) says whether some lane of the group is not 0.
  template <class Pack, unsigned kLanes, class Any>
  [[gnu::always_inline]] CAMELOT_HOST_DEVICE void row(Index cell, Lane<Pack, kLanes> lane,
                                                      const Any& any) const {
    Pack sum(0), kept(1), value(1);
    if (mask.values != nullptr) lane.load(kept, mask, cell);
    if (mask.values == nullptr || any(kept)) {
      const Index end = lists.starts[std::size_t{2} * cell + 2];
      Index place = lists.starts[std::size_t{2} * cell];
      for (; place < end && rows.values != nullptr && weights.values == nullptr; ++place) {
        lane.load(value, lane.at(rows, lists.heads[place]));
        sum += value;
      }
      for (; place < end; ++place) {
        const Index link = through(weights.map, through(lists.links, place));
        const Word weight = weights.values == nullptr ? 1 : weights.values[link];
        if (weight == 0) continue;
        value = Pack(1);
        if (rows.values != nullptr) lane.load(value, lane.at(rows, lists.heads[place]));
        if (weight != 1) ring.multiply(value, Pack(weight));
        sum += value;
      }
      if (mask.values != nullptr) sum *= kept;
    }
    lane.store(sum, lane.at(out, cell));
  }
};

// Sets the wide table `out` to 1 where the cell's vertex is at least its pin's floor, else to 0.
struct Floors {
  const Index* vertices;
  Operand<const Word> floors;
  Operand<Word> out;

  template <class Pack, unsigned kLanes>
  [[gnu::always_inline]] CAMELOT_HOST_DEVICE void row(Index cell, Lane<Pack, kLanes> lane) const {
    Pack floor(0);
    lane.load(floor, floors, cell);
    floor += Pack(~Word{through(vertices, cell)});
    floor >>= 63;
    lane.store(floor, lane.at(out, cell));
  }
};

}  // namespace camelot::detail
