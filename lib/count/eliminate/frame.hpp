// The spaces of one scope, for one batch of pins, on either device.
//
// A Worker is one thread of the host, and what it drives. It has a `pool`, and:
//   each(count, body), zero(data, bytes), upload(), download(), exclusive_sums(), most();
//   measure(sieves)                     how many links each would look at;
//   sift(kind, sieve, looks, cells, n)  runs one whose heads are below n, and returns how many it
//                                       kept. It makes the cells of a reach, up to their count;
//   run(product), run_wide(kernel, groups), and the constants kLanes and kCosts.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "count/eliminate/pool.hpp"
#include "count/eliminate/program.hpp"
#include "count/kernels/rows.hpp"
#include "graph/graph_view.hpp"

namespace camelot::detail {

// Returns the old value. One thread of the host builds a frame alone.
CAMELOT_HOST_DEVICE inline Index increment(Index& counter) {
#ifdef __CUDA_ARCH__
  const unsigned peers =
      __match_any_sync(__activemask(), reinterpret_cast<unsigned long long>(&counter));
  const unsigned before = __popc(peers << (31 - threadIdx.x % 32) << 1);
  return before +
         __shfl_sync(peers, before == 0 ? atomicAdd(&counter, __popc(peers)) : 0, __ffs(peers) - 1);
#else
  return counter++;
#endif
}

// One space. Members are null until they are needed.
struct Elements {
  Index count = 0;
  Index* maps[static_cast<unsigned>(Map::via) + 1]{};
  Index* vertices = nullptr;  // Those that cells stand for.
  // Each cell's place among those of its pin; the cells by place; and where each place starts.
  Index *places = nullptr, *by_place = nullptr;
  std::vector<Index> place_starts;
  Lists lists[2];          // Of links: from their first sort, and from their second.
  double hasty_looks = 0;  // Taken for want of one of those.

  [[nodiscard]] Index*& operator[](Map map) { return maps[static_cast<unsigned>(map)]; }
  [[nodiscard]] Index* operator[](Map map) const { return maps[static_cast<unsigned>(map)]; }
  [[nodiscard]] Cells cells() const { return {count, (*this)[Map::pin], (*this)[Map::up]}; }
  [[nodiscard]] Index place_count() const {
    return places == nullptr ? count : place_starts.size() - 1;
  }
  [[nodiscard]] Index place_start(Index place) const {
    return places == nullptr ? place : place_starts[place];
  }
};

// What a batch of pins may cost, and does.
struct Tab {
  double most_seconds = INFINITY, most_looks = INFINITY;
  double seconds = 0, looks = 0;
  [[nodiscard]] bool is_over() const { return seconds > most_seconds || looks > most_looks; }
};

// Its members are public for the GPU's lambdas.
template <class Worker>
struct Frame {
  using Kind = Program::Space::Kind;
  using Side = Sieve::Side;

  Frame(const Program& whole, Id scope, Frame* above, Worker& own)
      : program(whole),
        parent(above),
        worker(own),
        spaces(whole.scopes[scope].spaces),
        tables(whole.scopes[scope].tables) {}

  [[nodiscard]] Elements& operator[](Id space) { return spaces[program.spaces[space].place]; }
  [[nodiscard]] Pool::Block<Word>& table(Id id) { return tables[program.tables[id].place]; }
  // They last as long as the batch.
  [[nodiscard]] Index* take(std::size_t count) {
    return held.emplace_back(worker.pool.template take<Index>(count)).get();
  }
  [[nodiscard]] Index* take_zeros(std::size_t count) {
    Index* const zeros = take(count);
    worker.zero(zeros, count * sizeof(Index));
    return zeros;
  }
  [[nodiscard]] Index* composed(Index count, const Index* first, const Index* second) {
    Index* const both = take(count);
    worker.each(count,
                [=] CAMELOT_HOST_DEVICE(Index i) { both[i] = through(second, through(first, i)); });
    return both;
  }

  // Makes this the top scope. `graphs` gives each vertex's graph, or is empty if there is one.
  void load(GraphView graph, Index arcs, const Index* tails, std::span<const Index> graphs,
            Index graph_count) {
    const Index n = graph.vertex_count;
    (*this)[Program::kGraphs].count = graph_count;
    Elements &cells = (*this)[Program::kVertices], &links = (*this)[Program::kArcs];
    cells.count = n;
    cells[Map::pin] = take_zeros(n);
    if (!graphs.empty()) worker.upload(cells[Map::pin], graphs.data(), graphs.size_bytes());
    Index *const starts = take(std::size_t{2} * n + 1), *const from = tails ? nullptr : take(arcs);
    worker.each(n + 1, [=] CAMELOT_HOST_DEVICE(Index v) {
      starts[2 * v] = graph.starts[v];
      if (v == n) return;
      starts[2 * v + 1] = graph.starts[v] + graph.earlier[v];
      for (auto arc = graph.starts[v]; from != nullptr && arc < graph.starts[v + 1]; ++arc)
        from[arc] = v;
    });
    links.count = arcs;
    links[Map::from] = tails ? const_cast<Index*>(tails) : from;
    links[Map::to] = const_cast<Index*>(graph.lists);
    links.lists[0] = {starts, graph.lists};
  }

  [[nodiscard]] const Index* flips(Id space) {
    Elements& links = (*this)[space];
    if (links[Map::flip] != nullptr) return links[Map::flip];
    Index* const flip = links[Map::flip] = take(links.count);
    const Index *from = links[Map::from], half = links.count / 2;
    const Lists top = parent == nullptr ? links.lists[0] : Lists{};
    worker.each(links.count, [=] CAMELOT_HOST_DEVICE(Index link) {
      if (top.heads == nullptr) {
        flip[link] = link < half ? link + half : link - half;
      } else if (const Index head = top.heads[link]; head > from[link]) {
        const Index first = top.starts[2 * head], length = top.starts[2 * head + 1] - first;
        flip[flip[link] = first + GraphView::place_in(top.heads + first, length, from[link])] =
            link;
      }
    });
    return flip;
  }

  [[nodiscard]] const Index* vertices(Id sort) {
    Elements& cells = (*this)[sort];
    if (parent == nullptr || cells.vertices != nullptr) return cells.vertices;
    return cells.vertices =
               composed(cells.count, cells[Map::up], parent->vertices(program.spaces[sort].parent));
  }

  // Those of the links from the cells of `sort`.
  [[nodiscard]] Lists lists(Id space, Id sort) {
    const auto& both = program.spaces[space];
    const bool back = sort != both.first;
    Elements& links = (*this)[space];
    if (links.lists[back].starts != nullptr) return links.lists[back];
    const Index *tails = links[back ? Map::to : Map::from],
                *ends = links[back ? Map::from : Map::to];
    const Index *own = vertices(sort), *other = vertices(back ? both.first : both.second);
    const std::size_t keys = std::size_t{2} * (*this)[sort].count;
    Index *const starts = take_zeros(keys + 2), *const heads = take(links.count),
                 *const numbers = take(links.count);
    const auto key = [=] CAMELOT_HOST_DEVICE(Index link) {
      return 2 * tails[link] + (other[ends[link]] > own[tails[link]]) + 1;
    };
    worker.each(links.count, [=] CAMELOT_HOST_DEVICE(Index link) { increment(starts[key(link)]); });
    worker.exclusive_sums(starts, keys + 1);
    worker.each(links.count, [=] CAMELOT_HOST_DEVICE(Index link) {
      const Index place = increment(starts[key(link)]);
      heads[place] = ends[link];
      numbers[place] = link;
    });
    return links.lists[back] = {starts, heads, numbers};
  }

  // Cells at one place have different pins, so a scope below can take them all in one lane.
  void find_places(Id sort) {
    Elements& cells = (*this)[sort];
    const Index pin_count = (*this)[program.scopes[program.spaces[sort].scope].pins].count;
    if (cells.places != nullptr || pin_count == 1) return;
    const Index* const pins = cells[Map::pin];
    Index *const taken = take_zeros(pin_count), *const starts = take_zeros(cells.count + 2);
    Index *const places = cells.places = take(cells.count), *const order = cells.by_place =
                                                                take(cells.count);
    worker.each(cells.count, [=] CAMELOT_HOST_DEVICE(Index cell) {
      increment(starts[1 + (places[cell] = increment(taken[pins[cell]]))]);
    });
    const Index place_count = worker.most(taken, pin_count);
    worker.exclusive_sums(starts, place_count + 1);
    worker.each(cells.count, [=] CAMELOT_HOST_DEVICE(Index cell) {
      order[increment(starts[1 + places[cell]])] = cell;
    });
    cells.place_starts.resize(place_count + 1);
    worker.download(cells.place_starts.data(), starts, (place_count + 1) * sizeof(Index));
  }

  // Makes all that a round below reads, so that threads may share this frame.
  void prepare(const Program::Round& round) {
    for (const auto& use : round.uses) {
      const auto& space = program.spaces[use.space];
      if (space.kind != Kind::links) (void)vertices(space.parent);
      if (space.kind == Kind::near) (void)lists(space.second, program.spaces[space.first].parent);
      if (space.kind != Kind::links) continue;
      const Id first = program.spaces[space.first].parent,
               second = program.spaces[space.second].parent;
      (void)lists(space.parent, first);
      (void)lists(space.parent, second);
      if (first == second && use.with_links) (void)flips(space.parent);
    }
  }

  // Starts a batch, with the parent's cells at these places as its pins.
  void pin(Id pins, Index begin, Index end) {
    held.clear();
    std::ranges::fill(spaces, Elements{});
    const Elements& sort = (*parent)[program.spaces[pins].parent];
    const Index first = sort.place_start(begin), count = sort.place_start(end) - first;
    const Index* const order = sort.by_place;
    Index* const up = (*this)[pins][Map::up] = take(count);
    (*this)[pins].count = count;
    worker.each(count, [=] CAMELOT_HOST_DEVICE(Index i) { up[i] = through(order, first + i); });
  }

  [[nodiscard]] Sieve sieve(Id source, Id along, Side side) {
    const auto& space = program.spaces[source];
    return {(*this)[program.scopes[space.scope].pins].count, (*this)[source].cells(),
            parent->lists(along, space.parent), side};
  }

  [[nodiscard]] bool charge(Tab& tab, double looks) const {
    tab.looks += looks;
    tab.seconds += looks * Worker::kCosts.look;
    return !tab.is_over();
  }

  void find_near(Id sort, bool with_via, Tab& tab) {
    const auto& space = program.spaces[sort];
    Sieve one = sieve(space.first, space.second,
                      space.ceiling == Program::Ceiling::none ? Side::both : Side::later);
    const auto looks = worker.measure(std::array{one})[0];
    if (!charge(tab, looks)) return;
    Elements& cells = (*this)[sort];
    one.tails = cells[Map::pin] = take(looks + kSlack);
    one.heads = cells[Map::up] = take(looks + kSlack);
    one.links = cells[Map::via] = with_via ? take(looks + kSlack) : nullptr;
    Cells unused;
    cells.count = worker.sift(Sieve::Kind::near, one, looks, unused, 0);
  }

  // With the links that reach them.
  void find_reached(Id sort, bool with_up, Tab& tab) {
    const auto& space = program.spaces[sort];
    Sieve one = sieve(space.first, space.second, Side::both);
    const Id pins = program.scopes[space.scope].pins;
    if (space.ceiling != Program::Ceiling::none) {
      one.floors = vertices(pins);
      one.vertices = parent->vertices(space.parent);
      one.gap = space.ceiling == Program::Ceiling::strict;
    }
    const auto looks = worker.measure(std::array{one})[0];
    if (!charge(tab, looks)) return;
    Elements &cells = (*this)[sort], &links = (*this)[sort + 1];
    const Index heads = (*parent)[space.parent].count;
    const auto most = std::min<std::size_t>(looks, std::size_t{heads} * (*this)[pins].count);
    Cells found{static_cast<Index>(most), cells[Map::pin] = take(most + 1),
                cells[Map::up] = take(most + 1)};
    one.tails = links[Map::from] = take(looks + kSlack);
    one.heads = links[Map::to] = take(looks + kSlack);
    one.links = links[Map::up] = with_up ? take(looks + kSlack) : nullptr;
    links.count = worker.sift(Sieve::Kind::reach, one, looks, found, heads);
    cells.count = found.count;
  }

  // From all the lists of either sort, or from the earlier parts of both, which are short at hubs.
  void find_links(Id id, bool with_up, Tab& tab) {
    const auto& space = program.spaces[id];
    const Id sorts[] = {space.first, space.second};
    const bool one_sort = sorts[0] == sorts[1];
    // Lists are made when they are first read. Those of the second sort wait until they would pay.
    constexpr double kLooksToList = 4;
    Elements& above = (*parent)[space.parent];
    const bool back = program.spaces[sorts[1]].parent != program.spaces[space.parent].first;
    std::array<Sieve, 4> ways{};
    std::array<Word, 4> looks{};
    ways[2] = sieve(sorts[0], space.parent, Side::both);
    bool hasty = !one_sort && above.lists[back].starts == nullptr;
    if (hasty) looks[2] = worker.measure(std::array{ways[2]})[0];
    hasty = hasty && (above.hasty_looks += looks[2]) < kLooksToList * above.count;
    if (!hasty) {
      ways = {sieve(sorts[0], space.parent, Side::earlier),
              sieve(sorts[1], space.parent, Side::earlier), ways[2],
              sieve(sorts[1], space.parent, Side::both)};
      for (unsigned way = 1; one_sort && way < ways.size(); ++way) ways[way].sources.count = 0;
      looks = worker.measure(ways);
    }
    const unsigned whole = hasty || looks[2] <= looks[3] ? 2 : 3;
    const bool halves = !hasty && (one_sort || looks[0] + looks[1] < looks[whole]);
    const auto total = halves ? looks[0] + looks[1] : looks[whole];
    if (!charge(tab, total)) return;
    const std::size_t room = (one_sort ? 2 : 1) * total + kSlack;
    Elements& links = (*this)[id];
    Index* const ends[] = {links[Map::from] = take(room), links[Map::to] = take(room)};
    Index* const up = links[Map::up] = with_up ? take(room) : nullptr;
    const bool one_parent = program.spaces[sorts[0]].parent == program.spaces[sorts[1]].parent;
    const Index* const flip = with_up && one_parent ? parent->flips(space.parent) : nullptr;
    for (unsigned way = halves ? 0 : whole; way <= (halves ? 1 : whole); ++way) {
      if (looks[way] == 0) continue;
      const unsigned side = way % 2;
      ways[way].flips = side == 1 ? flip : nullptr;
      ways[way].tails = ends[side] + links.count;
      ways[way].heads = ends[1 - side] + links.count;
      ways[way].links = with_up ? up + links.count : nullptr;
      Cells targets = (*this)[sorts[1 - side]].cells();
      links.count += worker.sift(Sieve::Kind::meet, ways[way], looks[way], targets,
                                 (*parent)[program.spaces[sorts[1 - side]].parent].count);
    }
    if (!one_sort) return;
    const Index half = std::exchange(links.count, 2 * links.count);
    Index *const from = ends[0], *const to = ends[1];
    worker.each(half, [=] CAMELOT_HOST_DEVICE(Index link) {
      from[half + link] = to[link];
      to[half + link] = from[link];
      if (up != nullptr) up[half + link] = flip[up[link]];
    });
  }

  // Starts a batch, and finds the spaces of a round, unless that puts the tab over.
  void find(const Program::Round& round, Index begin, Index end, Tab& tab) {
    pin(program.scopes[round.scope].pins, begin, end);
    for (auto use = round.uses.begin(); use != round.uses.end() && !tab.is_over(); ++use) {
      const auto& space = program.spaces[use->space];
      const auto& second = program.spaces[space.second];
      if (space.kind == Kind::near) find_near(use->space, use->with_links, tab);
      if (space.kind == Kind::reached) find_reached(use->space, use[1].with_links, tab);
      if (space.kind == Kind::links &&
          (second.kind != Kind::reached || second.first != space.first))
        find_links(use->space, use->with_links, tab);
      const double count = (*this)[use->space].count;
      tab.seconds += count * use->steps * Worker::kCosts.term;
      tab.looks += count * use->tables / 2;
    }
  }

  const Program& program;
  Frame* const parent;
  Worker& worker;
  std::vector<Elements> spaces;
  std::vector<Pool::Block<Word>> tables;
  std::vector<Pool::Block<Index>> held;
};

}  // namespace camelot::detail
