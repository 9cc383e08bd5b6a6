#include "certify/terms/term_prover.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

#include "core/integer.hpp"
#include "core/profile.hpp"

namespace camelot::detail {
namespace {

// So that a sample is a small share of the work.
constexpr std::size_t kRowsForADraw = 256;

// The first is the same on every machine: it makes the choices, and sizes a GPU's tasks. The second
// is larger, and forecasts this CPU's time.
enum class TermSampling { counted, timed };

// One part, modulo one prime.
class TermPeeling {
 public:
  TermPeeling(const check::Verifier& verifier, std::size_t part, unsigned prime, InputRows& rows,
              double gpu_bytes, const Pass& pass)
      : crew(Field127(kPrimeGaps[prime]), verifier.inputs().ranks.size(), gpu_bytes, pass),
        f_(crew.field),
        bits_(verifier.header().bits()),
        ones_(vector_of(verifier.inputs(), 0, {check::kGaps[prime]}), true) {
    const check::Header& header = verifier.header();
    const check::Leaf& leaf = header.leaves[header.leaf_of(part)];
    append_field(opening_, header.digest);
    append_word(opening_, part);
    rows.fill(leaf, whole_);
    for (const auto& [a, b] : leaf.schedule)
      crew.lasting.insert({{whole_.matrices[a][b], {}}, {whole_.matrices[b][a], {}}});
    const auto factors = verifier.first_weights({check::kGaps[prime]}, part);
    for (unsigned v = 0; v < leaf.term.size; ++v) {
      whole_.vectors[v] = &ones_;
      if (leaf.term.at(v, v) == 0 && leaf.shifts[v] == 0) continue;
      whole_.vectors[v] = &weights_[v].emplace(
          vector_of(verifier.inputs(), leaf.vectors[v], {check::kGaps[prime]}), false);
      reweigh(v, table_of(f_, factors[v]));
    }
  }

  void peel(const StageMoves& moves, unsigned a, unsigned b, double steps) {
    const SparseRows &matrix = *whole_.matrices[a][b], &back = *whole_.matrices[b][a];
    factors_ = whole_;
    for (const Fold& one : moves.folds) fold(one, steps);
    Element127 factor = 1;
    for (const unsigned v : Members(moves.alone))
      factor = f_.mul(factor, factors_.vectors[v]->total(f_));

    Elements127 row, point, eq(ones_.values.size());
    if (moves.rows) {
      const auto opened = [this](Element127 sum) -> Transcript& { return open(sum); };
      point = prove_rows(crew, {factors_, *moves.rows, matrix, factor, bits_, steps}, opened, row);
    } else {
      // T has rank one, so the rounds for u are those of two vectors.
      Elements127 first(eq.size()),
          second = matrix.times(f_, factors_.vectors[b]->values, crew.context);
      multiply_each(f_, factors_.vectors[a]->values, factor, first, crew.context);
      ProductSum sum;
      for (std::size_t u = 0; !transcript_ && u < first.size(); ++u) sum.add(first[u], second[u]);
      const FoldedProduct folded = prove_product(open(f_.reduce(sum)), first, second, crew.context);
      point = folded.point;
      row = std::move(first);
      multiply_each(f_, factors_.vectors[b]->values, folded.t, row, crew.context);
    }
    folded_vectors_.clear();
    folded_rows_.clear();
    eq_table(f_, point, eq, crew.context);
    reweigh(a, eq);
    Elements127 column = back.times(f_, eq, crew.context);
    const FoldedProduct folded = prove_product(*transcript_, row, column, crew.context);
    transcript_->send({folded.t});
    eq_table(f_, folded.point, eq, crew.context);
    reweigh(b, eq);
  }

  // The value, and then the rounds.
  std::pair<Element127, std::string> finish() {
    if (!transcript_) open(whole_.vectors[0]->total(f_));
    return {value_, transcript_->sent()};
  }

  Crew crew;

 private:
  // The first sum is the part's value.
  Transcript& open(Element127 sum) {
    if (transcript_) return *transcript_;
    append_field(opening_, value_ = sum);
    return transcript_.emplace(f_, opening_);
  }

  void reweigh(unsigned v, const Elements127& factors) {
    Elements127 values(factors.size());
    multiply_each(f_, whole_.vectors[v]->values, factors, values, crew.context);
    whole_.vectors[v] = &weights_[v].emplace(std::move(values), false);
  }

  static SparseVector support_of(const SparseVector& vector) {
    SparseVector marks(vector.values.size());
    for (const Vertex v : vector.support) marks.set(v, 1);
    return marks;
  }

  void fold(const Fold& one, double steps) {
    const auto& [x, y, move] = one;
    const SparseVector& own = *factors_.vectors[x];
    if (x != y) return fold_onto_edge(one, steps);
    Elements127 sums(own.values.size());
    if (!move.pins)
      sums = factors_.matrices[x][move.vertex]->times(f_, factors_.vectors[move.vertex]->values,
                                                      crew.context);
    const auto add = [&](std::size_t first, std::size_t end, Contractor& contractor, unsigned) {
      for (auto i = first; i < end; ++i)
        sums[own.support[i]] = contractor.row(one.move, own.support[i]).factor;
    };
    if (move.pins && crew.has_gpu()) {
      std::ranges::copy(crew.on_gpu({factors_, move, support_of(own), steps}).sums, sums.begin());
    } else if (move.pins) {
      crew.share(factors_, own.support.size(), 1, steps, add);
    }
    multiply_each(f_, own.values, sums, sums, crew.context);
    factors_.vectors[x] = &folded_vectors_.emplace_back(std::move(sums), false);
  }

  void fold_onto_edge(const Fold& one, double steps) {
    const SparseRows& before = *factors_.matrices[one.x][one.y];
    const SparseVector& own = *factors_.vectors[one.x];
    TermFactors bare = factors_;
    bare.vectors[one.y] = &ones_;
    Elements127 values(before.columns.size());
    const auto add = [&](std::size_t first, std::size_t end, Contractor& contractor, unsigned) {
      for (const Vertex u : std::span(own.support).subspan(first, end - first)) {
        const auto [factor, vector] = contractor.row(one.move, u);
        for (auto at = before.begin(u); factor != 0 && at < before.end(u); ++at)
          values[at] = f_.mul(factor, vector->values[before.columns[at]]);
      }
    };
    if (crew.has_gpu()) {
      values = crew.on_gpu({bare, one.move, support_of(own), steps, 0, &before}).sums;
    } else {
      crew.share(bare, own.support.size(), 1, steps, add);
    }
    SparseRows& after = folded_rows_.emplace_back();
    for (Vertex u = 0; u < crew.vertices; ++u) {
      for (auto at = before.begin(u); at < before.end(u); ++at) {
        if (values[at] != 0)
          after.columns.push_back(before.columns[at]), after.values.push_back(values[at]);
      }
      after.starts.push_back(after.columns.size());
    }
    after.bound = std::reduce(values.begin(), values.end(), Element127{1}, std::bit_or());
    factors_.matrices[one.x][one.y] = &after;
    factors_.matrices[one.y][one.x] = &folded_rows_.emplace_back(after.transposed());
  }

  const Field127 f_;
  const unsigned bits_;
  const SparseVector ones_;
  std::array<std::optional<SparseVector>, kMaxShapeSize> weights_;
  TermFactors whole_, factors_;  // The second has this stage's pieces folded in.
  std::deque<SparseVector> folded_vectors_;
  std::deque<SparseRows> folded_rows_;
  std::string opening_;
  std::optional<Transcript> transcript_;
  Element127 value_ = 0;
};

// Samples the passes over a pin's rows. Ranks fall by degree, so rows are drawn from ranges, each
// three times as long as all before it.
class RowSampler {
 public:
  struct Sample {
    double steps = 0, entries = 0;
  };

  RowSampler(Contractor& contractor, std::size_t vertices, TermSampling sampling)
      : contractor_(contractor), n_(vertices), is_timed_(sampling == TermSampling::timed) {}

  [[nodiscard]] Sample rows(const Move& move) const {
    return draw(
        n_, [&](Vertex image) { return measured([&] { return contractor_.row(move, image); }); });
  }

  // The steps of all passes, for a pin with one neighbour. Merged rows are fewer but longer, so
  // each pass takes up to half of the one before.
  [[nodiscard]] double linear_passes(const Move& move, const SparseRows& matrix) const {
    double last = linear_rows(move, matrix, 0, kLinearBits).steps, all = last;
    for (unsigned fixed = kLinearBits; is_timed_ && 6 * last > all && (n_ >> fixed) > 1;
         fixed += kLaterBits) {
      last = linear_rows(move, matrix, fixed, kLaterBits).steps;
      all += last;
    }
    return all + last / 2;
  }

 private:
  // The rows are merged in runs of 2^fixed. Each is wanted only
  // where the rows of `matrix` in its block are not 0.
  [[nodiscard]] Sample linear_rows(const Move& move, const SparseRows& matrix, unsigned fixed,
                                   unsigned bits) const {
    const TermFactors whole = contractor_.factors;
    const SparseRows& lists = *whole.matrices[move.vertex][std::countr_zero(move.narrowed)];
    SparseVector wanted(n_);
    const auto add_run = [&](const SparseRows& rows, std::size_t run, unsigned run_bits) {
      wanted.clear();
      for (auto u = run << run_bits; u < std::min(n_, (run + 1) << run_bits); ++u)
        rows.add_to(Field127(kPrimeGaps[0]), u, 1, wanted);
    };
    contractor_.factors.vectors[move.rooted->root] = &wanted;
    const Sample sample = draw(ceil_div(n_, std::size_t{1} << fixed), [&](Vertex group) {
      SparseRows merged;
      if (fixed != 0) {
        add_run(lists, group, fixed);
        merged = {{0, wanted.support.size()}, {}, wanted.support};
      }
      add_run(matrix, group >> bits, fixed + bits);
      return measured([&] {
        return fixed == 0 ? contractor_.row(move, group) : contractor_.merged_row(move, merged, 0);
      });
    });
    contractor_.factors = whole;
    return sample;
  }

  template <class One>
  [[nodiscard]] Sample draw(std::size_t rows, const One& one) const {
    const std::size_t most_draws = is_timed_ ? 128 : 1;
    Sample all;
    for (std::size_t first = 0, end = 1; first < rows; first = end, end = 4 * end) {
      const std::size_t length = std::min(end, rows) - first;
      const std::size_t draws = std::clamp<std::size_t>(length / kRowsForADraw, 1, most_draws);
      const double count = 1.0 * length / draws;
      for (std::size_t i = 0; i < draws; ++i) {
        const Sample row = one(first + static_cast<std::size_t>((i + 0.4) * count));
        all.steps += count * row.steps;
        all.entries += count * row.entries;
      }
    }
    return all;
  }

  // A step takes twice as long in a graph that is scattered through the caches, which only a clock
  // shows. The limits are for rows too short to time.
  template <class Make>
  [[nodiscard]] Sample measured(const Make& make) const {
    constexpr double kLeastPace = 0.25, kMostPace = 3;
    const auto clock = [&] { return is_timed_ ? thread_seconds() / kProfile.terms.step : 0; };
    const double steps = contractor_.steps, taken = contractor_.steps_taken, start = clock();
    const Contractor::Row row = make();
    const double pace = (clock() - start) / (1 + contractor_.steps_taken - taken);
    return {(contractor_.steps - steps) * (is_timed_ ? std::clamp(pace, kLeastPace, kMostPace) : 1),
            row.vector == nullptr ? 0.0 : row.vector->support.size()};
  }

  Contractor& contractor_;
  std::size_t n_;
  bool is_timed_;
};

TermCost drawn_cost(const check::Leaf& leaf, const check::LabelTable& labels,
                    const MoveChooser& chooser, InputRows& rows, std::size_t vertices,
                    TermSampling sampling, const Context& context) {
  const auto& times = kProfile.terms;
  Contractor contractor(Field127(kPrimeGaps[0]), vertices, context, true);
  const RowSampler sampler(contractor, vertices, sampling);
  const SparseVector ones(Elements127(vertices, 1), true),
      weighed(Elements127(vertices, Element127{3} << 120), false);
  contractor.factors.vectors.fill(&ones);
  rows.fill(leaf, contractor.factors);
  TermCost cost;
  std::array<double, kMaxShapeSize> by_pin{};
  Shape shape = shape_of(leaf.term, labels);
  VertexMask challenged = 0;
  for (const auto& [a, b] : leaf.schedule) {
    for (const unsigned v : Members(std::exchange(challenged, 1U << a | 1U << b)))
      contractor.factors.vectors[v] = &weighed;
    remove_edge(shape, {a, b});
    const StageMoves moves = chooser.stage(shape, a, b);
    double& stage_steps = cost.stage_steps.emplace_back();
    const auto add = [&](const Move& move, double steps) {
      stage_steps += steps;
      ++cost.loops;
      by_pin[move.vertex] += steps;
      cost.thread_bytes = std::max(cost.thread_bytes, Contractor::bytes_for(move, vertices));
    };
    for (const Fold& fold : moves.folds) {
      if (fold.move.pins) add(fold.move, sampler.rows(fold.move).steps);
    }
    cost.part_seconds += times.stage + times.vertex * vertices +
                         times.step * chooser.arcs * (4 + moves.folds.size());
    if (!moves.rows) continue;
    if (size_of(moves.rows->narrowed) == 1) {
      add(*moves.rows, sampler.linear_passes(*moves.rows, *contractor.factors.matrices[a][b]) +
                           100 * chooser.arcs);
      continue;
    }
    const auto [steps, entries] = sampler.rows(*moves.rows);
    const unsigned bits = block_bits(steps, chooser.arcs);
    const double passes =
        1 + std::ceil(std::log2(std::max(1.0, entries / kMostKeptEntries)) / bits);
    add(*moves.rows, passes * (steps + 12 * entries + (1U << bits) * chooser.arcs));
  }
  cost.heaviest = std::ranges::max_element(by_pin) - by_pin.begin();
  cost.host_seconds = cost.part_seconds;
  cost.seconds = times.step * std::reduce(by_pin.begin(), by_pin.end());
  // Loops over other pins are shorter in a part, but only by about half.
  cost.part_seconds += (cost.seconds - times.step * by_pin[cost.heaviest]) / 2;
  cost.seconds -= (cost.seconds - times.step * by_pin[cost.heaviest]) / 2;
  return cost;
}

}  // namespace

Shape shape_of(const check::Term& term, const check::LabelTable& labels) {
  Shape shape{term.size};
  for (unsigned u = 0; u < term.size; ++u) {
    for (unsigned v = 0; v < u; ++v) {
      if (term.joins(u, v, labels)) shape.join(u, v);
    }
  }
  return shape;
}

const SparseRows& InputRows::of(const check::Input& input, bool transposed) {
  transposed &= input.kind == check::Input::Kind::rising || input.label != input.back;
  if (const auto known = kept_.find({input, transposed}); known != kept_.end())
    return known->second;
  return kept_[{input, transposed}] =
             transposed ? of(input, false).transposed() : SparseRows::of(inputs_, input, field_);
}

void InputRows::fill(const check::Leaf& leaf, TermFactors& factors) {
  tidy();
  for (const auto& [a, b] : leaf.schedule) {
    factors.matrices[a][b] = &of(leaf.input_of(a, b), leaf.is_ordered(b, a));
    factors.matrices[b][a] = &of(leaf.input_of(a, b), !leaf.is_ordered(b, a));
  }
}

void InputRows::tidy() {
  constexpr std::size_t kMostKept = 8;
  if (kept_.size() > kMostKept) kept_.clear();
}

TermCost sample_term(const check::Leaf& leaf, const check::LabelTable& labels,
                     const MoveChooser& chooser, InputRows& rows, std::size_t vertices,
                     const Context& context) {
  return drawn_cost(leaf, labels, chooser, rows, vertices, TermSampling::counted, context);
}

// Whether one row of a long range lies beside a hub can change a rough sum manyfold.
void refine_costs(std::span<TermCost> costs, const check::Header& header,
                  const MoveChooser& chooser, InputRows& rows, const Context& context) {
  constexpr std::size_t kMostRefined = 8;
  if (header.outline.vertices < 8 * kRowsForADraw) return;
  const auto seconds = [](const TermCost& cost) { return cost.seconds + cost.part_seconds; };
  std::vector<std::size_t> longest(costs.size());
  std::iota(longest.begin(), longest.end(), 0);
  std::ranges::stable_sort(longest, std::greater(),
                           [&](std::size_t i) { return seconds(costs[i]); });
  for (const std::size_t i : std::span(longest).first(std::min(kMostRefined, costs.size()))) {
    if (costs[i].loops == 0) continue;
    costs[i].cpu_scale =
        seconds(drawn_cost(header.leaves[i], header.labels, chooser, rows, header.outline.vertices,
                           TermSampling::timed, context)) /
        seconds(costs[i]);
  }
}

TermProver::TermProver(const check::Verifier& verifier, const MoveChooser& chooser,
                       double gpu_bytes)
    : verifier_(verifier), chooser_(chooser), gpu_bytes_(gpu_bytes) {
  for (unsigned prime = 0; prime < verifier.header().primes; ++prime)
    rows_.emplace_back(verifier.inputs(), prime);
}

std::string TermProver::prove(std::size_t part, const TermCost& cost, const Pass& pass) {
  const check::Header& header = verifier_.header();
  const check::Leaf& leaf = header.leaves[header.leaf_of(part)];
  const double all_steps =
      header.primes * (1 + std::reduce(cost.stage_steps.begin(), cost.stage_steps.end()));
  std::string values, rounds;
  for (unsigned prime = 0; prime < header.primes; ++prime) {
    TermPeeling peeling(verifier_, part, prime, rows_[prime], gpu_bytes_, pass);
    Shape shape = shape_of(leaf.term, header.labels);
    for (std::size_t stage = 0; const auto& [a, b] : leaf.schedule) {
      remove_edge(shape, {a, b});
      const StageMoves moves = chooser_.stage(shape, a, b);
      const double steps = cost.stage_steps[stage++];
      const double loops =
          1 + std::ranges::count_if(moves.folds, [](const Fold& fold) { return fold.move.pins; });
      peeling.crew.units = static_cast<std::uint64_t>(pass.units * steps / all_steps / loops);
      peeling.peel(moves, a, b, steps);
    }
    const auto [value, sent] = peeling.finish();
    append_field(values, value);
    rounds += sent;
  }
  pass.meter.advance(0);
  return values + rounds;
}

}  // namespace camelot::detail
