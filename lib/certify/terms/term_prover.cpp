#include "certify/terms/term_prover.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

#include "core/profile.hpp"

namespace camelot::detail {
namespace {

// So that a sample is a small share of the work.
constexpr std::size_t kRowsForADraw = 256;

struct TermSampling {
  std::size_t most_draws;  // From each range of ranks.
  double scatter_share;
};
// The first makes the choices and sizes a GPU's tasks, and the second forecasts the CPU's time.
constexpr TermSampling kRoughSampling{1, 1}, kCpuSampling{128, 0.6};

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

// The steps of all the pin's rows, and their entries. Ranks fall by degree, so they are sampled in
// ranges, each three times as long as all before it. With `block_rows`, a row is wanted only where
// those of its block are not 0.
std::pair<double, double> sample_rows(Contractor& contractor, const Move& move,
                                      std::size_t vertices, std::size_t most_draws,
                                      const SparseRows* block_rows = nullptr) {
  double steps = 0, entries = 0;
  const TermFactors whole = contractor.factors;
  SparseVector wanted(block_rows == nullptr ? 0 : vertices);
  if (block_rows != nullptr) contractor.factors.vectors[move.rooted->root] = &wanted;
  for (std::size_t first = 0, end = 1; first < vertices; first = end, end = 4 * end) {
    const std::size_t length = std::min(end, vertices) - first;
    const std::size_t draws = std::clamp<std::size_t>(length / kRowsForADraw, 1, most_draws);
    const double count = 1.0 * length / draws;
    for (std::size_t draw = 0; draw < draws; ++draw, wanted.clear()) {
      const Vertex image = first + static_cast<std::size_t>((draw + 0.4) * count);
      const std::size_t top = image - image % (1U << kLinearBits);
      for (auto u = top; block_rows != nullptr && u < std::min(vertices, top + (1U << kLinearBits));
           ++u)
        block_rows->add_to(Field127(kPrimeGaps[0]), u, 1, wanted);
      const double before = contractor.steps;
      const auto row = contractor.row(move, image);
      steps += count * (contractor.steps - before);
      entries += row.vector == nullptr ? 0 : count * row.vector->support.size();
    }
  }
  contractor.factors = whole;
  return {steps, entries};
}

TermCost drawn_cost(const check::Leaf& leaf, const check::LabelTable& labels,
                    const MoveChooser& chooser, InputRows& rows, std::size_t vertices,
                    TermSampling sampling, const Context& context) {
  const auto& times = kProfile.terms;
  Contractor contractor(Field127(kPrimeGaps[0]), vertices, context, true);
  contractor.scatter_share = sampling.scatter_share;
  const SparseVector ones(Elements127(vertices, 1), true);
  contractor.factors.vectors.fill(&ones);
  rows.fill(leaf, contractor.factors);
  TermCost cost;
  std::array<double, kMaxShapeSize> by_pin{};
  Shape shape = shape_of(leaf.term, labels);
  for (const auto& [a, b] : leaf.schedule) {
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
      if (fold.move.pins)
        add(fold.move, sample_rows(contractor, fold.move, vertices, sampling.most_draws).first);
    }
    cost.part_seconds += times.stage + times.vertex * vertices +
                         times.step * chooser.arcs * (4 + moves.folds.size());
    if (!moves.rows) continue;
    const bool is_linear = size_of(moves.rows->narrowed) == 1;
    const auto [steps, entries] =
        sample_rows(contractor, *moves.rows, vertices, sampling.most_draws,
                    is_linear ? contractor.factors.matrices[a][b] : nullptr);
    const unsigned bits = block_bits(steps, chooser.arcs);
    const double passes =
        1 + std::ceil(std::log2(std::max(1.0, entries / kMostKeptEntries)) / bits);
    add(*moves.rows, is_linear ? 1.5 * steps + 100 * chooser.arcs
                               : passes * (steps + 12 * entries + (1U << bits) * chooser.arcs));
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
  return drawn_cost(leaf, labels, chooser, rows, vertices, kRoughSampling, context);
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
    costs[i].cpu_scale = seconds(drawn_cost(header.leaves[i], header.labels, chooser, rows,
                                            header.outline.vertices, kCpuSampling, context)) /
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
