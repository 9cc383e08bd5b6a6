#include "certify/peel/prover.hpp"

#include <optional>
#include <utility>

#include "core/bytes.hpp"
#include "core/parallel.hpp"

namespace camelot::detail {
namespace {

// The stages of one part, modulo one prime at a time.
class Peeling {
 public:
  Peeling(const PeelInstance& instance, const Context& context)
      : instance_(instance), context_(context), weights_(instance.slots()) {}

  void start(std::span<const SlotMask> open, Field127 field) {
    field_ = field;
    Elements127* const others[] = {&t_, &m_, &eq_};
    // The first touch of a large vector is worth sharing among threads.
    const unsigned threads = instance_.padded() > 4 * kElementGrain ? context_.threads : 1;
    parallel_for(inner_context(context_, threads), weights_.size() + std::size(others),
                 [&](std::size_t slot, unsigned) {
                   if (slot >= weights_.size())
                     return others[slot - weights_.size()]->resize(instance_.padded());
                   Elements127& weights = weights_[slot];
                   weights.resize(instance_.padded());
                   for (std::size_t v = 0; v < open.size(); ++v) weights[v] = open[v] >> slot & 1;
                 });
  }

  // For one slot or two, which need no table.
  [[nodiscard]] Element127 small_count() {
    if (instance_.slots() == 1) return total(weights_[0]);
    tie_leaf(1, weights_.data(), t_);
    return total(t_);
  }

  [[nodiscard]] PeelStage stage(unsigned a, unsigned j, double entries) const {
    return {j, a, field_, weights_, entries};
  }

  void peel(Transcript& transcript, unsigned a, unsigned j, std::unique_ptr<CellTable> table) {
    const Elements127 point = prove_columns(transcript, *table, instance_.bits());
    table->read_column(t_);
    table.reset();
    finish_stage(transcript, a, j, point);
  }

  // With no prefix, T(u, v) is f(u) w_a(v), and is never stored. The rounds for v are then those of
  // w_a(v) times the sum of f(u) M(u, v).
  void peel_first_slot(Transcript& transcript) {
    const unsigned slots = instance_.slots();
    // Entry i is the product of the sums of the leaves from 1 to i + 1.
    std::vector<Elements127> tied;
    for (unsigned leaf = 1; leaf + 1 < slots; ++leaf) {
      Elements127 sums(instance_.padded());
      tie_leaf(leaf, leaf == 1 ? nullptr : &tied.back(), sums);
      tied.push_back(std::move(sums));
    }
    Element127 free_leaves = 1;
    for (unsigned a = slots - 1; a > 0; --a) {
      multiply_each(field_, weights_[0], free_leaves, t_, context_);
      if (a > 1) multiply_each(field_, tied[a - 2], t_, t_, context_);
      instance_.rule(0, a).times(instance_.graph(), /*transposed=*/true, field_, t_, m_, context_);
      multiply_each(field_, weights_[a], 1, eq_, context_);
      const FoldedProduct folded = prove_product(transcript, eq_, m_, context_);
      multiply_each(field_, t_, folded.t, t_, context_);
      finish_stage(transcript, a, 0, folded.point);
      free_leaves = field_.mul(free_leaves, total(weights_[a]));
    }
  }

 private:
  // The rounds for u, where t_ holds T with the point in place of v.
  void finish_stage(Transcript& transcript, unsigned a, unsigned j, const Elements127& point) {
    reweigh(a, point);
    instance_.rule(j, a).times(instance_.graph(), /*transposed=*/false, field_, eq_, m_, context_);
    const FoldedProduct folded = prove_product(transcript, t_, m_, context_);
    transcript.send({folded.t});
    reweigh(j, folded.point);
  }

  // Leaves the point's table in eq_.
  void reweigh(unsigned slot, const Elements127& point) {
    eq_table(field_, point, eq_, context_);
    multiply_each(field_, weights_[slot], eq_, weights_[slot], context_);
  }

  // For each image of slot 0, the sum of the leaf's weights, times `factors` if there are any.
  void tie_leaf(unsigned leaf, const Elements127* factors, Elements127& sums) const {
    instance_.rule(0, leaf).times(instance_.graph(), /*transposed=*/false, field_, weights_[leaf],
                                  sums, context_);
    if (factors != nullptr) multiply_each(field_, sums, *factors, sums, context_);
  }

  [[nodiscard]] Element127 total(const Elements127& values) const {
    ElementSum sum;
    for (const Element127 value : values) sum.add(value);
    return field_.reduce(sum);
  }

  const PeelInstance& instance_;
  const Context& context_;
  Field127 field_{1};
  std::vector<Elements127> weights_;
  Elements127 t_, m_, eq_;
};

}  // namespace

PeelPart prove_part(const PeelInstance& instance, const PeelCost& cost, std::string_view header,
                    unsigned primes, std::uint32_t part, TableMaker* tables, Work& work,
                    const Context& context) {
  const auto open = instance.open_slots(part);
  if (tables != nullptr) tables->start_part(part, open);
  const auto report = [&](double seconds) {
    const Pass pass = work.pass(seconds);
    pass.meter.advance(pass.units);
  };
  Peeling peeling(instance, context);
  PeelPart result{.index = part, .count = 0, .bytes = {}};
  for (const std::uint32_t gap : std::span(kPrimeGaps).first(primes)) {
    const Field127 field(gap);
    peeling.start(open, field);
    std::optional<Transcript> transcript;
    // A search adds less than 2^56 a step, so no count that it reaches is as large as a prime.
    const auto begin = [&](Element127 count) {
      std::string count_bytes(primes * sizeof count, '\0'), opening(header);
      std::memcpy(count_bytes.data(), &count, sizeof count);
      append_word(opening, part);
      transcript.emplace(field, opening + count_bytes);
      if (!result.bytes.empty()) return;
      result.count = as_natural(count);
      result.bytes = count_bytes;
    };
    if (tables == nullptr) begin(peeling.small_count());
    for (const StageCost& stage : cost.stages) {
      const unsigned a = stage.column_slot, j = stage.row_slot;
      auto table =
          tables->make(peeling.stage(a, j, stage.entries), work.pass(stage.search_seconds));
      if (!transcript) begin(table->total());
      peeling.peel(*transcript, a, j, std::move(table));
      report(stage.round_seconds);
    }
    peeling.peel_first_slot(*transcript);
    report(cost.first_slot_seconds);
    result.bytes += transcript->sent();
  }
  return result;
}

}  // namespace camelot::detail
