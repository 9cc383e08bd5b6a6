#include "certify/terms/row_rounds.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>

#include "certify/rounds/block_sums.hpp"
#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/integer.hpp"
#include "core/parallel.hpp"

namespace camelot::detail {
namespace {

// Row g is the sum of the rows of group g, each times its entry of `eq`, and of `weights` if given.
SparseRows merged_rows(Field127 field, const SparseRows& rows, const Elements127& eq,
                       const SparseVector* weights) {
  const std::size_t n = rows.starts.size() - 1;
  SparseRows merged;
  SparseVector sum(n);
  for (std::size_t first = 0; first < n; first += eq.size(), sum.clear()) {
    for (auto u = first; u < std::min(n, first + eq.size()); ++u) {
      const Element127 factor =
          weights == nullptr ? eq[u - first] : field.mul(eq[u - first], weights->values[u]);
      if (factor != 0) rows.add_to(field, u, factor, sum);
    }
    sum.settle(field);
    for (const Vertex v : sum.support)
      merged.columns.push_back(v), merged.values.push_back(sum.values[v]);
    merged.starts.push_back(merged.columns.size());
  }
  return merged;
}

class RowProver {
 public:
  RowProver(Crew& crew, const RowsTask& task)
      : crew_(crew),
        task_(task),
        f_(crew.field),
        n_(crew.vertices),
        own_(*task.factors.vectors[task.move.vertex]),
        is_linear_(size_of(task.move.narrowed) == 1),
        workers_(crew.members.size()) {}

  Elements127 run(const std::function<Transcript&(Element127)>& open, Elements127& row) {
    Transcript* transcript = nullptr;
    while (point_.size() < task_.bits) {
      const std::size_t side = std::size_t{1}
                               << std::min<std::size_t>(next_bits(), task_.bits - point_.size());
      BlockSums sums(f_, side, pass(side));
      if (transcript == nullptr) transcript = &open(sums.total());
      while (sums.has_rounds())
        sums.fold(point_.emplace_back(transcript->challenge(sums.round_sums())));
      if (gpu_table_) take_gpu_table();
    }
    row = pass(0);
    row.resize(std::size_t{1} << task_.bits);
    return point_;
  }

 private:
  // A share of one merged row.
  struct Piece {
    Vertex group;
    std::vector<Vertex> columns;
    Elements127 values;
  };
  struct Worker {
    Elements127 sums;  // The table G, or in the last pass the one row.
    std::optional<SparseVector> merged, wanted;
    std::vector<Piece> pieces;
  };

  [[nodiscard]] unsigned next_bits() const {
    constexpr unsigned kGpuBits = 5;  // A pass there has a launch to repay.
    if (kept_) return kLaterBits;
    if (is_linear_) return crew_.has_gpu() ? kGpuBits : point_.empty() ? kLinearBits : kLaterBits;
    return std::max(block_bits(task_.steps, task_.matrix.columns.size()),
                    crew_.has_gpu() ? kGpuBits : 0);
  }

  // With a side of 0, all rows are one, and it gives that.
  Elements127 pass(std::size_t side) {
    const std::size_t fixed = point_.size();
    side_ = side;
    eq_.resize(std::size_t{1} << (fixed - kept_bits_));
    eq_table(f_, Elements127(point_.begin() + kept_bits_, point_.end()), eq_, crew_.context);
    if (fixed != 0 && side != 0) {
      Elements127 all(std::size_t{1} << fixed);
      eq_table(f_, point_, all, crew_.context);
      merged_matrix_ = merged_rows(f_, task_.matrix, all, nullptr);
    }
    if (fixed != 0 && is_linear_) {
      const unsigned next = std::countr_zero(task_.move.narrowed);
      starts_ = merged_rows(f_, *task_.factors.matrices[task_.move.vertex][next], eq_, &own_);
    }
    entries_ = is_linear_ || side == 0 ? kMostKeptEntries + 1 : 0;
    const std::size_t count = kept_ ? kept_->size() : is_linear_ ? ceil_div(n_, eq_.size()) : n_;
    const double steps =
        kept_ ? 10.0 * kept_entries_ : task_.steps * (is_linear_ ? 2.0 / eq_.size() : 1);
    if (fixed != 0) crew_.units = 0;
    if (crew_.has_gpu() && !kept_) return gpu_pass(count, steps);
    crew_.share(task_.factors, count, is_linear_ ? std::max<std::size_t>(side, 1) : 1, steps,
                [&](std::size_t first, std::size_t end, Contractor& contractor, unsigned number) {
                  Worker& worker = workers_[number];
                  worker.sums.resize(side == 0 ? n_ : side * side);
                  is_linear_ ? add_linear(first, end, contractor, worker)
                             : add_rows(first, end, contractor, worker);
                });
    return collect();
  }

  Elements127 gpu_pass(std::size_t count, double steps) {
    const bool is_merged = is_linear_ && !point_.empty();
    TermFactors factors = task_.factors;
    if (is_merged)
      factors.matrices[task_.move.vertex][std::countr_zero(task_.move.narrowed)] = &starts_;
    Elements127 shares(count, 1);
    for (std::size_t u = 0; !is_merged && u < count; ++u)
      shares[u] = f_.mul(own_.values[u], eq_[u % eq_.size()]);
    const SparseVector weights(std::move(shares), false);
    RowGroups groups{factors, task_.move, weights, steps};
    if (side_ != 0) {
      groups.group_bits = is_merged ? 0 : point_.size();
      groups.matrix = &matrix();
      groups.side = side_;
      groups.keeps = !is_linear_ && 1.0 * n_ * ceil_div(n_, eq_.size()) <= kMostKeptEntries;
    }
    GroupSums result = crew_.on_gpu(groups);
    gpu_table_ = std::move(result.merged);
    gpu_table_bits_ = point_.size();
    multiply_each(f_, result.sums, task_.factor, result.sums, crew_.context);
    return std::move(result.sums);
  }

  // The last rounds have merged its rows into few, which the CPU finishes.
  void take_gpu_table() {
    Elements127 eq(std::size_t{1} << (point_.size() - gpu_table_bits_));
    eq_table(f_, Elements127(point_.begin() + gpu_table_bits_, point_.end()), eq, crew_.context);
    const Elements127 table = std::exchange(gpu_table_, nullptr)(eq);
    kept_.emplace(table.size() / n_);
    for (Vertex group = 0; Piece& piece : *kept_) {
      for (Vertex v = 0; v < n_; ++v) {
        if (const Element127 value = table[group * n_ + v]; value != 0)
          piece.columns.push_back(v), piece.values.push_back(value);
      }
      piece.group = group++;
      kept_entries_ += piece.columns.size();
    }
    kept_bits_ = point_.size();
  }

  Elements127 collect() {
    Elements127 sums(side_ == 0 ? n_ : side_ * side_);
    std::vector<Piece> pieces;
    for (Worker& worker : workers_) {
      for (std::size_t i = 0; i < worker.sums.size(); ++i)
        sums[i] = f_.add(sums[i], worker.sums[i]);
      worker.sums.clear();
      std::ranges::move(std::exchange(worker.pieces, {}), std::back_inserter(pieces));
    }
    multiply_each(f_, sums, task_.factor, sums, crew_.context);
    if (entries_ <= kMostKeptEntries) {
      std::ranges::sort(pieces, {}, &Piece::group);
      kept_ = std::move(pieces);
      kept_bits_ = point_.size();
      kept_entries_ = entries_;
    }
    return sums;
  }

  [[nodiscard]] const SparseRows& matrix() const {
    return point_.empty() ? task_.matrix : merged_matrix_;
  }
  [[nodiscard]] std::pair<Vertex, Vertex> block_of(Vertex group) const {
    const std::size_t first = group / side_ * side_;
    return {first, std::min(first + side_, matrix().starts.size() - 1)};
  }

  // One row serves a whole group, and is wanted only where M's rows of its block are not 0.
  void add_linear(std::size_t first, std::size_t end, Contractor& contractor, Worker& worker) {
    const unsigned root = task_.move.rooted->root;
    const SparseVector& weights = *task_.factors.vectors[root];
    if (!worker.wanted) worker.wanted.emplace(n_);
    for (auto group = first; group < end; ++group) {
      if (side_ != 0 && group % side_ == 0) {
        worker.wanted->clear();
        const auto [top, bottom] = block_of(group);
        for (auto at = matrix().begin(top); at < matrix().starts[bottom]; ++at) {
          const Vertex v = matrix().columns[at];
          if (worker.wanted->values[v] == 0 && weights.values[v] != 0)
            worker.wanted->set(v, weights.values[v]);
        }
        contractor.factors.vectors[root] = &*worker.wanted;
      }
      if (point_.empty() && own_.values[group] == 0) continue;
      const auto [factor, vector] = point_.empty()
                                        ? contractor.row(task_.move, group)
                                        : contractor.merged_row(task_.move, starts_, group);
      if (factor != 0)
        take(group, point_.empty() ? f_.mul(factor, own_.values[group]) : factor, *vector, worker);
    }
  }

  void add_rows(std::size_t first, std::size_t end, Contractor& contractor, Worker& worker) {
    if (!worker.merged) worker.merged.emplace(n_);
    SparseVector& merged = *worker.merged;
    const auto source = [&](std::size_t i) -> Vertex { return kept_ ? (*kept_)[i].group : i; };
    for (auto i = first; i < end; ++i) {
      const Vertex group = source(i) / eq_.size();
      const Element127 share = eq_[source(i) % eq_.size()];
      if (kept_) {
        const Piece& piece = (*kept_)[i];
        for (std::size_t at = 0; at < piece.columns.size(); ++at)
          merged.add(f_, piece.columns[at], f_.mul(share, piece.values[at]));
      } else if (const auto [factor, vector] =
                     own_.values[i] == 0 ? Contractor::Row() : contractor.row(task_.move, i);
                 factor != 0) {
        const Element127 all = f_.mul(f_.mul(factor, own_.values[i]), share);
        if (eq_.size() == 1) take(group, all, *vector, worker);
        for (const Vertex v :
             std::span(vector->support).first(eq_.size() == 1 ? 0 : vector->support.size()))
          merged.add(f_, v, f_.mul(all, vector->values[v]));
      }
      if (i + 1 != end && source(i + 1) / eq_.size() == group) continue;
      merged.settle(f_);
      take(group, 1, merged, worker);
      merged.clear();
    }
  }

  void take(Vertex group, Element127 factor, const SparseVector& row, Worker& worker) {
    if (row.support.empty()) return;
    const auto scaled = [&](Element127 value) {
      return factor == 1 ? value : f_.mul(factor, value);
    };
    if (side_ == 0) {
      for (const Vertex v : row.support)
        worker.sums[v] = f_.add(worker.sums[v], scaled(row.values[v]));
      return;
    }
    Element127* sum = &worker.sums[group % side_ * side_];
    for (auto [other, end] = block_of(group); other < end; ++other, ++sum)
      *sum = f_.add(*sum, scaled(matrix().dot(f_, other, row.values.data())));
    if (entries_ > kMostKeptEntries ||
        entries_.fetch_add(row.support.size() + 4) > kMostKeptEntries)
      return;
    Piece& piece =
        worker.pieces.emplace_back(Piece{group, row.support, Elements127(row.support.size())});
    for (std::size_t at = 0; at < row.support.size(); ++at)
      piece.values[at] = scaled(row.values[row.support[at]]);
  }

  Crew& crew_;
  const RowsTask& task_;
  const Field127 f_;
  const std::size_t n_;
  const SparseVector& own_;
  const bool is_linear_;
  std::vector<Worker> workers_;
  Elements127 point_, eq_;  // The second is over the bits that the rows at hand still have apart.
  std::size_t side_ = 0, kept_bits_ = 0, kept_entries_ = 0, gpu_table_bits_ = 0;
  SparseRows merged_matrix_, starts_;
  std::optional<std::vector<Piece>> kept_;
  decltype(GroupSums::merged) gpu_table_;
  std::atomic<std::size_t> entries_{0};
};

}  // namespace

Crew::Crew(Field127 own_field, std::size_t count, double gpu_bytes, const Pass& pass)
    : field(own_field),
      vertices(count),
      context(pass.context),
      gpu_bytes_(gpu_bytes),
      meter_(pass.meter) {
  for (unsigned i = 0; i < thread_count(context); ++i)
    members.emplace_back(field, vertices, context);
}

void Crew::share(const TermFactors& factors, std::size_t count, std::size_t unit, double steps,
                 const std::function<void(std::size_t, std::size_t, Contractor&, unsigned)>& body) {
  constexpr double kSharedSteps = 2e5;
  // The first rows are the hubs', so ranges start short and grow.
  constexpr std::size_t kRanges = 128;
  std::vector<std::size_t> ends{0};
  while (ends.back() < count)
    ends.push_back(std::min(
        count, ends.back() + round_up(1 + std::min(ends.back() / 16, count / kRanges), unit)));
  const Context team = inner_context(context, steps < kSharedSteps ? 1 : members.size());
  parallel_for(team, ends.size() - 1, [&](std::size_t range, unsigned worker) {
    members[worker].factors = factors;
    body(ends[range], ends[range + 1], members[worker], worker);
    if (units != 0) meter_.advance(units / (ends.size() - 1));
  });
}

GroupSums Crew::on_gpu([[maybe_unused]] const RowGroups& groups) {
  if constexpr (kWithCuda)
    return gpu_group_sums(field, vertices, groups, lasting, gpu_bytes_,
                          {context, meter_, 0, units});
  return {};
}

unsigned block_bits(double steps, double arcs) {
  return static_cast<unsigned>(std::clamp(std::log2(1 + steps / (4 * arcs + 1)), 2.0, 8.0));
}

Elements127 prove_rows(Crew& crew, const RowsTask& task,
                       const std::function<Transcript&(Element127)>& open, Elements127& row) {
  return RowProver(crew, task).run(open, row);
}

}  // namespace camelot::detail
