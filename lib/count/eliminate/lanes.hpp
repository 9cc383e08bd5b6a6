// A scope in which only trees are left, run with a lane for each pin. Its tables are dense, and lie
// on the parent's spaces, so one walk over those serves many pins.
#pragma once

#include "count/eliminate/frame.hpp"

namespace camelot::detail {

// The share of these places in the time of lanes for all that are left.
inline double dense_seconds(double group_seconds, const Elements& sort, Index begin, Index end,
                            unsigned lanes) {
  const double left = sort.place_count() - begin;
  return group_seconds * std::ceil(left / lanes) * (end - begin) / left;
}

// Its members are public for the GPU's lambdas.
template <class Worker>
struct Lanes {
  using Kind = Program::Space::Kind;
  static constexpr Index kLanes = Worker::kLanes;

  // For each group of lanes.
  struct Cost {
    double seconds = 0, bytes = 0;
  };
  [[nodiscard]] static Cost cost(Frame<Worker>& parent, const Program::Round& round) {
    Cost total;
    for (const auto& use : round.uses) {
      const auto& space = parent.program.spaces[use.space];
      if (space.kind == Kind::pins) continue;
      const double count = parent[space.parent].count;
      const bool links = space.kind == Kind::links;
      total.seconds += count * (links ? use.steps * Worker::kCosts.wide_link
                                      : (use.steps + use.tables + 2) * Worker::kCosts.wide_cell);
      total.bytes += links ? 0 : count * (use.tables + 1) * kLanes * sizeof(Word) * 1.5;
    }
    if (total.bytes > Worker::kCachedBytes) total.seconds *= 3;
    return total;
  }

  // Takes the pins at these places. Their near cells are found as ever, and mark the masks.
  Lanes(Frame<Worker>& own, const Program::Round& round, Index begin, Index end)
      : frame(own),
        parent(*own.parent),
        program(own.program),
        groups((end - begin + kLanes - 1) / kLanes),
        slots(own.spaces.size()),
        masks(own.spaces.size()) {
    for (const auto& use : round.uses) mark(use.space, begin, end);
  }

  void mark(Id id, Index begin, Index end) {
    const auto& space = program.spaces[id];
    if (space.kind == Kind::links) return;
    const Id pins = program.scopes[space.scope].pins;
    if (space.kind == Kind::reached && space.ceiling == Program::Ceiling::none) return;
    if (space.kind == Kind::reached) {
      const auto floors = zeros(pins);
      Word* const floor = floors.get();
      const Index *slot = slots[0], *vertices = frame.vertices(pins);
      const Index gap = space.ceiling == Program::Ceiling::strict;
      frame.worker.each(frame[pins].count, [=]
                        CAMELOT_HOST_DEVICE(Index pin) { floor[slot[pin]] = vertices[pin] + gap; });
      masks[space.place] = frame.worker.pool.template take<Word>(size(id));
      return frame.worker.run_wide(Floors{parent.vertices(space.parent),
                                          {floor, map(id, Map::pin), true, rows(pins)},
                                          {masks[space.place].get(), nullptr, true, rows(id)}},
                                   groups);
    }
    Tab unlimited;
    id == pins ? frame.pin(pins, begin, end) : frame.find_near(id, true, unlimited);
    const Elements& sort = parent[program.spaces[pins].parent];
    const Index *pin_of = frame[id][Map::pin], *pin_cells = frame[pins][Map::up],
                *places = sort.places;
    const Index *up = frame[id][Map::up], *row_of = id == pins ? sort[Map::pin] : nullptr,
                count = rows(id);
    Index* const slot = slots[space.place] = frame.take(frame[id].count);
    if (id != pins) masks[space.place] = zeros(id);
    Word* const mask = masks[space.place].get();
    frame.worker.each(frame[id].count, [=] CAMELOT_HOST_DEVICE(Index i) {
      const Index lane = through(places, pin_cells[through(pin_of, i)]) - begin;
      slot[i] = (lane / kLanes * count + through(row_of, up[i])) * kLanes + lane % kLanes;
      if (mask != nullptr) mask[slot[i]] = 1;
    });
  }

  // The parent's space that this one's tables lie on.
  [[nodiscard]] Id lies_on(Id id) const {
    const Id above = program.spaces[id].parent;
    return program.spaces[id].kind == Kind::pins ? program.scopes[program.spaces[above].scope].pins
                                                 : above;
  }
  [[nodiscard]] Index rows(Id id) const { return parent[lies_on(id)].count; }
  [[nodiscard]] std::size_t size(Id id) const { return std::size_t{groups} * rows(id) * kLanes; }
  [[nodiscard]] Pool::Block<Word> zeros(Id id) const {
    auto table = frame.worker.pool.template take<Word>(size(id));
    frame.worker.zero(table.get(), size(id) * sizeof(Word));
    return table;
  }
  [[nodiscard]] Operand<const Word> mask(Id sort, const Index* by = nullptr) const {
    return {masks[program.spaces[sort].place].get(), by, true, rows(sort)};
  }
  // Whether these links' first sort lies on the second sort of the parent's.
  [[nodiscard]] bool is_crossed(const Program::Space& links) const {
    return program.spaces[links.first].parent != program.spaces[links.parent].first;
  }
  [[nodiscard]] const Index* map(Id id, Map wanted) const {
    const auto& space = program.spaces[id];
    if (wanted == Map::from || wanted == Map::to)
      return parent[space.parent][(wanted == Map::to) != is_crossed(space) ? Map::to : Map::from];
    return wanted == Map::pin ? parent[space.parent][Map::pin] : nullptr;
  }

  template <class Value>
  [[nodiscard]] Operand<Value> operand(Id id, Factor factor, bool sparse) const {
    const bool above = factor.map == Map::up || factor.map == Map::via;
    Value* const values = (above ? parent : frame).table(factor.table).get();
    if (sparse) return {values, above ? frame[id][factor.map] : slots[program.spaces[id].place]};
    return {values, map(id, factor.map), !above,
            above ? 0 : rows(program.tables[factor.table].space)};
  }

  // With `sets`, the table is made now.
  void run(Id table, const Step& step, bool sets, Product product) {
    const auto& space = program.spaces[step.space];
    const auto factors = step.factors();
    const auto has = [&](Map by) { return std::ranges::count(factors, by, &Factor::map) != 0; };
    const bool sparse = space.kind == Kind::pins || step.target == Map::via || has(Map::via);
    const bool spreads = step.target == Map::from || step.target == Map::to;
    product.sets = sets && !sparse && step.target == Map::same;
    if (sets) {
      const Id target = program.tables[table].space;
      frame.table(table) = product.sets || spreads
                               ? frame.worker.pool.template take<Word>(size(target))
                               : zeros(target);
    }
    if (spreads) return spread(table, step, product.ring);
    product.out = operand<Word>(step.space, {table, step.target}, sparse);
    for (const Factor factor : factors)
      product.in[product.factors++] = operand<const Word>(step.space, factor, sparse);
    product.count = sparse ? frame[step.space].count : rows(step.space);
    if (sparse) return frame.worker.run(product);
    // A wide table is already 0 outside its sort.
    const auto confine = [&](Id sort, Map by) {
      const auto own = mask(sort, map(step.space, by));
      if (!has(by) && own.values != nullptr) product.in[product.factors++] = own;
    };
    if (space.kind != Kind::links) confine(step.space, Map::same);
    if (space.kind == Kind::links) confine(space.first, Map::from), confine(space.second, Map::to);
    frame.worker.run_wide(product, groups);
  }

  // In a tree, such a step is its table's only one.
  void spread(Id table, const Step& step, Ring ring) {
    const auto& links = program.spaces[step.space];
    const bool forward = step.target == Map::from;
    const Id sort = forward ? links.first : links.second,
             source = forward ? links.second : links.first;
    Spread kernel{ring, parent.lists(links.parent, program.spaces[sort].parent), mask(source)};
    kernel.mask = mask(sort);
    kernel.out = {frame.table(table).get(), nullptr, true, rows(sort)};
    for (const Factor factor : step.factors()) {
      if (factor.map != Map::up) kernel.rows.values = frame.table(factor.table).get();
      if (factor.map == Map::up) kernel.weights.values = parent.table(factor.table).get();
    }
    const bool one_parent = program.spaces[sort].parent == program.spaces[source].parent;
    if (!forward && one_parent && kernel.weights.values != nullptr)
      kernel.weights.map = parent.flips(links.parent);
    frame.worker.run_wide(kernel, groups);
  }

  Frame<Worker>& frame;
  Frame<Worker>& parent;
  const Program& program;
  const Index groups;
  std::vector<Index*> slots;  // Of pins and near cells, in their wide tables.
  std::vector<Pool::Block<Word>> masks;
};

}  // namespace camelot::detail
