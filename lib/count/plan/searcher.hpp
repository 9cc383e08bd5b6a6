// Chooses and runs searches in one graph, on either device, and keeps the forms of the graph that
// they need. Each is made when it is first used, and most stay with the graph.
#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <vector>

#include "count/eliminate/eliminate.hpp"
#include "count/pivot/pivoting.hpp"
#include "count/search/search.hpp"

namespace camelot::detail {

// All give the same count. `automatic` takes the least predicted time, and tests force each other.
enum class SearchKinds {
  automatic,
  backtracking,  // Likewise, but never pivoting or wedges.
  bits,
  local_bits,  // Where that cannot be, as `lists`.
  lists,
};

class Searcher {
 public:
  static constexpr double kNever = std::numeric_limits<double>::infinity();

  // It refers to the context, and to the peers that plan in step with it. Those have one GPU each.
  Searcher(Graph graph, const Context& context, Peers* peers = nullptr, std::vector<int> gpus = {})
      : graph_(std::move(graph)),
        context_(context),
        peers_(peers),
        gpus_(peers == nullptr ? std::move(gpus) : std::vector<int>()) {}

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] const DegreeSums& degrees();
  [[nodiscard]] const CostModel& model();
  [[nodiscard]] const RankedGraph& ranked();  // By falling degree.
  [[nodiscard]] const AdjacencyBits& bits(const Rules& rules);

  // How many times more walks of two edges there are than those that pass no greater hub.
  [[nodiscard]] double hub_walks();
  [[nodiscard]] bool has_triangle() const;
  [[nodiscard]] bool can_pivot(const Pattern& pattern) const;
  // About the time to write the formula of a pattern that is not induced.
  [[nodiscard]] static double formula_seconds(unsigned size);

  // The device that the calls below plan for and run on.
  void target_gpu(bool on_gpu) { on_gpu_ = on_gpu; }
  // Settles it. plan() plans for the current target, and seconds() gives that plan's time. The last
  // plan made is for the target chosen.
  void choose_target(const std::function<void()>& plan, const std::function<double()>& seconds);
  [[nodiscard]] bool on_gpu() const { return on_gpu_; }

  // A measurement, made the same for all peers.
  [[nodiscard]] double agreed(double own) const {
    return peers_ == nullptr ? own : peers_->most(own);
  }
  [[nodiscard]] double free_memory(bool on_gpu = false) const {
    return -agreed(-1.0 * available_memory(context_, on_gpu));
  }

  // The time by which to size the planning of work that takes `seconds`.
  [[nodiscard]] double worth(double seconds) const {
    return std::min(seconds / (peers_ == nullptr ? 1 : peers_->size()), most_worth_);
  }

  // With no samples, times are only bounds, but the host need not order the graph.
  void allow_samples(bool allowed) { samples_ = allowed; }
  // Whether work that the model puts at this time on the clock is long enough to repay a sample.
  [[nodiscard]] bool worth_sampling(double seconds) const;
  // The fastest search that is `allowed`. Unless it is the only one, it samples those that may
  // take less than `to_beat` on the clock.
  [[nodiscard]] Search choose(const Pattern& pattern, SearchKinds allowed, double to_beat = kNever,
                              Rooting rooting = Rooting::none);
  // Its time on the clock, without setting up. A search that had no rival is sampled now.
  [[nodiscard]] double seconds(Search& search);
  // For work of this time on one thread, on the host.
  [[nodiscard]] double host_seconds(double one) const { return shared_seconds(context_, one); }
  // To bring the graph to the target and to order it.
  [[nodiscard]] double setup_seconds() const;

  // The number of copies.
  [[nodiscard]] Natural count(const Search& search, const Pass& pass);
  // Adds the copies from each root or arc of ranked(), as the search is rooted.
  void add_rooted(const Search& search, std::vector<Tally>& totals, const Pass& pass);
  // Entry k is the number of cliques of k vertices.
  [[nodiscard]] std::vector<Natural> count_cliques(CliqueSizes sizes, const Pass& pass);
  void eliminate(const Elimination& job, const Pass& pass);

 private:
  [[nodiscard]] std::vector<Search::Kind> kinds(SearchKinds allowed);
  [[nodiscard]] double clock_seconds(const Search& search) const;
  // As use_gpu(), for work that the peers share, and only if it holds for all of them.
  [[nodiscard]] bool takes_gpu(double cpu_seconds, double gpu_seconds) const;
  [[nodiscard]] std::shared_ptr<const DeviceGraph> on_device(const Context& context) const;
  // Calls work(its pass) for each of the GPUs, as peers, and gives the first one's result.
  template <class Count>
  auto on_gpus(const Pass& pass, const Count& work) const;
  [[nodiscard]] std::vector<Tally> search_on_gpus(const Search& search, const Rules& rules,
                                                  const Pass& pass) const;
  [[nodiscard]] Natural gpu_cliques(unsigned size, const Pass& pass) const;
  void sample(Search& search, double worth_seconds);
  [[nodiscard]] RootSearch backtracking(Search::Kind kind, const Rules& rules,
                                        RootedTotals totals = {});

  Graph graph_;
  const Context& context_;
  Peers* peers_;
  std::vector<int> gpus_;
  bool on_gpu_ = false, samples_ = true;
  double most_worth_ = kNever;
  std::shared_ptr<const DegreeSums> degrees_;
  std::shared_ptr<const CostModel> model_;
  std::shared_ptr<const RankedGraph> ranked_;
  AdjacencyBits bits_;
  std::vector<std::uint8_t> bit_planes_;
};

}  // namespace camelot::detail
