// Chooses and runs searches in one graph, on either device, and keeps the forms of the graph that
// they need. Each form is made when it is first used.
#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "count/pivot/pivoting.hpp"
#include "count/search/search.hpp"

namespace camelot::detail {

class DeviceGraph;

// All give the same count. Tests force each one; `automatic` takes the least predicted time.
enum class CountMethod {
  automatic,
  bit_search,
  local_bit_search,  // Where that cannot be, as list_search.
  list_search,
  meeting_search,  // Likewise.
  formulas,        // Inclusion and exclusion over counts of homomorphisms.
  one_pass,        // Classifying every connected set of vertices. For induced patterns only.
};

class Searcher {
 public:
  static constexpr double kNever = std::numeric_limits<double>::infinity();

  // It refers to the context.
  Searcher(Graph graph, const Context& context) : graph_(std::move(graph)), context_(context) {}

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] const CostModel& model();
  [[nodiscard]] const RankedGraph& ranked();  // By falling degree.
  [[nodiscard]] std::span<const Vertex> by_degree();
  [[nodiscard]] const AdjacencyBits& bits(const Rules& rules);
  [[nodiscard]] const DeviceGraph& on_device();

  // The device that the calls below plan for and run on.
  void target_gpu(bool on_gpu) { on_gpu_ = on_gpu; }
  // Settles it. plan() plans for the current target, and seconds() gives that plan's time. The last
  // plan made is for the target chosen.
  void choose_target(const std::function<void()>& plan, const std::function<double()>& seconds);
  [[nodiscard]] bool on_gpu() const { return on_gpu_; }

  // The time by which to size the planning of work that takes `seconds`.
  [[nodiscard]] double worth(double seconds) const { return std::min(seconds, most_worth_); }

  // Whether work that the model puts at this time on the clock is long enough to repay a sample.
  [[nodiscard]] bool worth_sampling(double seconds) const;
  // The fastest search that `method` allows. Unless it is the only one, it samples those that may
  // take less than `to_beat` on the clock.
  [[nodiscard]] Search choose(const Pattern& pattern, CountMethod method, double to_beat = kNever,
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
  [[nodiscard]] CliqueWays count_cliques(CliqueSizes sizes, const Pass& pass);

 private:
  [[nodiscard]] std::vector<Search::Kind> kinds(CountMethod method);
  [[nodiscard]] double clock_seconds(const Search& search) const;
  void sample(Search& search, double worth_seconds);
  [[nodiscard]] RootSearch backtracking(Search::Kind kind, const Rules& rules,
                                        RootedTotals totals = {});

  Graph graph_;
  const Context& context_;
  bool on_gpu_ = false;
  double most_worth_ = kNever;
  std::optional<CostModel> model_;
  std::optional<RankedGraph> ranked_;
  std::vector<Vertex> by_degree_;
  AdjacencyBits bits_;
  std::vector<std::uint8_t> bit_planes_;
  std::shared_ptr<const DeviceGraph> on_device_;
};

// The rules that the search follows, and how many maps of each copy meet them.
struct SearchRules {
  Rules rules;
  std::uint32_t maps_per_copy = 1;
};
[[nodiscard]] SearchRules rules_of(const Search& search, const Graph& graph);

}  // namespace camelot::detail
