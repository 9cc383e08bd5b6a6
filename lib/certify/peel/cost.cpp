#include "certify/peel/cost.hpp"

#include <algorithm>
#include <cmath>

#include "certify/peel/frame.hpp"
#include "certify/peel/plan.hpp"
#include "certify/peel/row_sums.hpp"
#include "core/profile.hpp"

namespace camelot::detail {
namespace {

constexpr auto kTime = kProfile.peel;

class PeelModel {
 public:
  PeelModel(const PeelInstance& instance, const SearchSample& sample,
            std::span<const std::uint32_t> moduli)
      : instance_(instance),
        sample_(sample),
        moduli_(moduli),
        n_(instance.graph().vertex_count()),
        edges_(instance.graph().graph().edge_count()),
        support_(n_ * n_),
        most_support_(support_) {
    if (sample.sharing.empty()) return;
    // A pair is in a part's table if any of the frames that hold it is in the part.
    double sum = 0;
    for (const double frames : sample.sharing) {
      sum += (1 - std::pow(1 - 1 / modulus(0), frames)) / frames;
    }
    const double widest = instance.widest_frame();
    support_ = std::min(support_, sample.frame_pairs * sum / sample.sharing.size());
    most_support_ = std::min({most_support_, sample.frame_pairs, 1.5 * support_ + widest * widest});
  }

  void add_stage(unsigned a, unsigned j, PeelCost& cost) const {
    const DepthSample& last = sample_.depths[j];
    const double rows = last.candidates[j] * share(j + 1), split = modulus(j) * modulus(a);
    const double row_words = last.node_words * share(j + 1);
    const double terms = last.pairs[a] * share(j + 1) / modulus(a);
    const double entries = std::min(terms, support_ / split);
    const double listed = edges_ * (instance_.rule(j, a).ordered ? 1 : 2) / modulus(j);
    const double cells = entries + std::min(listed, rows * (1 + edges_ / std::max(n_, 1.0)));

    double search = walk_seconds(j) + leaf_seconds(a, j);
    if (j + 2 == instance_.slots()) {
      search += std::min(rows * kTime.node + terms * kTime.term, row_words * kTime.word);
    } else {
      search += rows * kTime.node + std::min(terms * kTime.product, 8 * row_words * kTime.word);
    }
    // Each frame or batch adds once to every entry that it touches.
    const double batches = last.prefixes * share(j) / batch_prefixes(0);
    const double touched =
        std::max(sample_.frame_pairs / modulus(0) / split, batches * entries / 8);
    search += std::min(terms, std::max(entries, touched)) * kTime.product;
    // Cells are alone in their pairs, and so not halved, for about this many rounds.
    const double sparse_rounds = std::log2(1 + n_ * n_ / modulus(j) / (4 * cells + 1));
    const double rounds = cells * kTime.product * (10 + 2 * sparse_rounds);

    const double most = std::min(2 * last.pairs[a], most_support_) / split + n_;
    cost.stages.push_back({j, a, most, search, rounds + vector_seconds()});
    // A row that has just grown is a quarter full.
    const double places = std::min(4 * most, n_ * std::ceil(n_ / modulus(j)));
    cost.table_bytes = std::max(
        cost.table_bytes, RowSums::kBytesPerEntry * places + sizeof(TableCell) * (most + listed));
    const double least = std::min(TableRoom::least_places(instance_) + listed + n_, n_ * n_);
    cost.gpu_bytes = std::max(cost.gpu_bytes, kGpuCellBytes * least);
    cost.gpu_table_bytes = std::max(
        cost.gpu_table_bytes, kGpuCellBytes * (std::min(most + listed + n_, n_ * n_) - least));
    // A warp adds each row of a frame to the table once, or once for each slice of it.
    const double flushed =
        instance_.is_rooted() ? sample_.frame_pairs / modulus(0) / split : 32 * entries;
    const double gpu_search =
        gpu_nodes(j) * kTime.gpu_node + std::min(terms, flushed) * kTime.gpu_term;
    cost.stages.back().gpu_search_seconds = gpu_search;
    cost.gpu_seconds += gpu_search + (entries + listed) * kTime.gpu_cell +
                        (instance_.bits() + 30) * kTime.gpu_round;
  }

  // What a stage does with vectors over the vertices.
  [[nodiscard]] double vector_seconds() const {
    constexpr double kProductsPerVertex = 8, kNodesPerRound = 500;
    return kProductsPerVertex * instance_.padded() * kTime.product + 2 * edges_ * kTime.term +
           kNodesPerRound * instance_.bits() * kTime.node;
  }

 private:
  [[nodiscard]] double modulus(unsigned slot) const {
    return std::clamp<double>(n_, 1, moduli_[slot]);
  }
  // Of the prefixes of this depth, in one part.
  [[nodiscard]] double share(unsigned depth) const {
    double parts = 1;
    for (unsigned slot = 0; slot < depth; ++slot) parts *= moduli_[slot];
    return 1 / parts;
  }

  // In nodes of up to eight words, each once for its columns and once for each leaf.
  [[nodiscard]] double gpu_nodes(unsigned j) const {
    const DepthSample& last = sample_.depths[j];
    const double length = std::max(1.0, last.words / (8 * last.prefixes + 1));
    const unsigned leaves = instance_.slots() - j - 2;
    if (leaves != 0) return last.candidates[j] * share(j + 1) * (1 + leaves) * length;
    const double shorter = instance_.is_rooted() ? 0 : n_ * sample_.depths[j - 1].prefixes;
    return 2 * std::max(last.prefixes, shorter) * share(j) * length;
  }

  [[nodiscard]] double walk_seconds(unsigned stop) const {
    double seconds =
        (4 * sample_.frame_members * kTime.node + sample_.frame_pairs * kTime.term) * share(1);
    for (unsigned depth = 1; depth < stop; ++depth) {
      const DepthSample& level = sample_.depths[depth];
      seconds +=
          share(depth + 1) * (level.candidates[depth] * kTime.node +
                              level.node_words * instance_.sets(depth + 1).size() * kTime.word / 4);
    }
    return seconds + 4 * sample_.depths[stop].words * share(stop) * kTime.word;
  }

  [[nodiscard]] double leaf_seconds(unsigned a, unsigned j) const {
    const DepthSample& last = sample_.depths[j];
    double seconds = 0;
    for (unsigned leaf = j + 1; leaf < instance_.slots(); ++leaf) {
      if (leaf > a) {
        seconds +=
            share(j) * (2 * last.prefixes * kTime.product + last.candidates[leaf] * kTime.term);
      } else if (leaf < a) {
        seconds +=
            share(j + 1) * (2 * last.candidates[j] * kTime.product + last.node_words * kTime.word +
                            sample_.depths[j + 1].candidates[leaf] * kTime.term);
      }
    }
    return seconds;
  }

  const PeelInstance& instance_;
  const SearchSample& sample_;
  std::span<const std::uint32_t> moduli_;
  double n_, edges_;
  // The pairs that share a frame, in the mean part and in the largest.
  double support_, most_support_;
};

}  // namespace

PeelCost peel_cost(const PeelInstance& instance, const SearchSample& sample,
                   std::span<const std::uint32_t> moduli) {
  const PeelModel model(instance, sample, moduli);
  const unsigned slots = instance.slots();
  PeelCost cost;
  for (const auto& [a, j] : peel_schedule(slots)) {
    if (j != 0) model.add_stage(a, j, cost);
  }
  cost.first_slot_seconds = 2.0 * slots * model.vector_seconds();
  cost.core_seconds = cost.first_slot_seconds;
  for (const StageCost& stage : cost.stages) {
    cost.core_seconds += stage.search_seconds + stage.round_seconds;
  }
  cost.host_seconds = cost.first_slot_seconds + cost.stages.size() * model.vector_seconds();
  const unsigned primes = instance.prime_count();
  for (double* seconds : {&cost.core_seconds, &cost.gpu_seconds, &cost.host_seconds}) {
    *seconds *= primes;
  }

  const double n = instance.graph().vertex_count();
  const double vector = 1.0 * sizeof(Element127) * instance.padded();
  const double graph = 24 * n + 10.0 * instance.graph().graph().edge_count();
  cost.vector_bytes = graph + sizeof(SlotMask) * n + (2 * slots + 4) * vector;
  cost.fixed_bytes = cost.vector_bytes + RowSums::kBytesPerVertex * n;
  if (slots < 3) return cost;
  cost.least_table_bytes = std::min(cost.table_bytes, TableRoom::least_bytes(instance));
  cost.search_bytes = batch_bytes(instance);
  (instance.is_rooted() ? cost.search_bytes : cost.fixed_bytes) += SearchFrame::bytes_for(instance);

  // The GPU has the graph twice while it ranks it, and each plane with its transpose.
  const std::size_t side = instance.widest_frame();
  cost.gpu_bytes += 2 * graph + (slots + 2) * vector + 1024.0 * slots +
                    (1 + 2.0 * instance.frame_rules()) * AdjacencyBits::bytes_for(side);
  if (side > kWidestGpuFrame) cost.gpu_bytes = INFINITY;
  return cost;
}

}  // namespace camelot::detail
