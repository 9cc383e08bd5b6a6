#include "count/plan/searcher.hpp"

#include <algorithm>
#include <mutex>

#include "camelot/core/error.hpp"
#include "core/gpu.hpp"
#include "core/parallel.hpp"
#include "core/profile.hpp"
#include "count/kernels/wedges.hpp"
#include "graph/forms.hpp"
#include "graph/restating.hpp"

namespace camelot::detail {
namespace {

using Kind = Search::Kind;

// A sample for the GPU counts steps that take no time.
constexpr double kGpuEffort = 8;
// Those sampled for a long search, and not only the model's best.
constexpr std::size_t kMoreOrders = 8;
// In a graph this small, cliques and wedges take less time than a sample.
constexpr std::size_t kTinyEdges = 200;
constexpr std::size_t kManyEdges = 1 << 25;
constexpr double kMaxMatrixBytes = 32 << 20;

Profile::Count::GpuSearch gpu_times(Kind kind) {
  const auto& count = kProfile.count;
  if (kind == Kind::cliques) return count.gpu_cliques;
  if (kind == Kind::wedges) return count.gpu_wedges;
  return kind == Kind::lists ? count.gpu_lists : count.gpu_bits;
}

Rules rules_of(const Search& search, const Graph& graph) {
  Rules rules = Rules::of(search.pattern, graph);
  for (VertexMask& above : rules.above) above &= ~((1U << rooted_slots(search.rooting)) - 1);
  if (search.rooting == Rooting::edge) rules.above[1] = 1;
  return rules;
}

// A budget is the memory of the device that is demanded.
std::shared_ptr<const RankedGraph> ranked_on_host(const Graph& graph, Context context) {
  if (context.device == Device::gpu) context.memory_budget = 0;
  return RankedGraph::of(graph, Ranking::falling_degree, context);
}

// Searches in two orders would share out the copies in two ways.
void require_same_search(const Search& search, const Pass& pass) {
  if (pass.peers == nullptr) return;
  pass.peers->require_same(std::hash<std::string>{}(search.pattern.text()) +
                           static_cast<int>(search.kind));
}

}  // namespace

const DegreeSums& Searcher::degrees() {
  if (!degrees_)
    degrees_ = GraphForms::of<DegreeSums>(graph_, 0, [&] { return DegreeSums(graph_); });
  return *degrees_;
}

const CostModel& Searcher::model() {
  if (!model_)
    model_ = GraphForms::of<CostModel>(graph_, 0, [&] { return CostModel(graph_, degrees()); });
  return *model_;
}

const RankedGraph& Searcher::ranked() {
  if (!ranked_) ranked_ = ranked_on_host(graph_, context_);
  return *ranked_;
}

double Searcher::hub_walks() {
  return 2 * model().moment(2) / (1 + model().lesser_degree() * model().moment(1));
}

bool Searcher::has_triangle() const {
  return *GraphForms::of<bool>(graph_, 0, [&] { return detail::has_triangle(graph_); });
}

bool Searcher::can_pivot(const Pattern& pattern) const {
  return !graph_.is_directed() && !pattern.is_directed() && pattern.colours().empty() &&
         pattern.is_basic() && is_complete(pattern);
}

double Searcher::formula_seconds(unsigned size) { return kProfile.count.formula_plan[size]; }

const AdjacencyBits& Searcher::bits(const Rules& rules) {
  const std::vector planes(rules.plane_links, rules.plane_links + rules.planes);
  if (planes != bit_planes_) {
    require_memory(context_, false, planes.size() * AdjacencyBits::bytes_for(graph_.vertex_count()),
                   "counting");
    bits_ = AdjacencyBits::of(ranked().graph(), rules);
    bit_planes_ = planes;
  }
  return bits_;
}

std::shared_ptr<const DeviceGraph> Searcher::on_device(const Context& context) const {
  constexpr std::size_t kMostOnGpu = 1 << 28;
  if (graph_.vertex_count() > kMostOnGpu)
    throw ResourceError("a GPU takes graphs of at most 2^28 vertices", {{Setting::device, "cpu"}});
  if constexpr (kWithCuda) {
    const auto make = [&](const Context& own) {
      return std::make_shared<const DeviceGraph>(graph_, Ranking::falling_degree, own);
    };
    return std::static_pointer_cast<const DeviceGraph>(
        keep_on_gpu(GraphAccess::forms(graph_), context, make));
  }
  return nullptr;
}

bool Searcher::takes_gpu(double cpu_seconds, double gpu_seconds) const {
  if (context_.device != Device::automatic) return use_gpu(context_, cpu_seconds, gpu_seconds);
  const double peers = peers_ == nullptr ? 1 : peers_->size();
  return agreed(use_gpu(context_, cpu_seconds / peers, gpu_seconds / peers) ? 0 : 1) == 0;
}

void Searcher::choose_target(const std::function<void()>& plan,
                             const std::function<double()>& seconds) {
  on_gpu_ = context_.device == Device::gpu;
  if (context_.device != Device::automatic || !kWithCuda) return plan();
  // The first plan is a hasty one, since a GPU would end the work before a careful one paid.
  most_worth_ = 2 * kProfile.gpu.start;
  plan();
  const double on_cpu = seconds();
  const bool hasty = on_cpu > most_worth_;
  on_gpu_ = takes_gpu(on_cpu, 0);
  const bool tried = on_gpu_;
  if (tried) {
    most_worth_ = on_cpu * kProfile.count.gpu_clock_share;
    plan();
    on_gpu_ = takes_gpu(on_cpu, seconds() + setup_seconds());
  }
  most_worth_ = kNever;
  if (!on_gpu_ && (tried || hasty)) plan();
}

double Searcher::setup_seconds() const {
  const auto& count = kProfile.count;
  const double words = 2.0 * (graph_.vertex_count() + graph_.edge_count());
  return on_gpu_ ? count.gpu_setup + kProfile.gpu.copy_word * words : count.ordered_word * words;
}

bool Searcher::worth_sampling(double seconds) const {
  const double words = 2.0 * (graph_.vertex_count() + graph_.edge_count());
  return samples_ && seconds > std::max(kProfile.count.sampled_from,
                                        ranked_ ? 0 : kProfile.count.ordered_word * words);
}

double Searcher::clock_seconds(const Search& search) const {
  if (!on_gpu_) return host_seconds(search.seconds);
  if (!search.sample) return kProfile.gpu.call + search.seconds * kProfile.count.gpu_share;
  return kProfile.gpu.call + search.sample->steps * gpu_times(search.kind).step;
}

double Searcher::seconds(Search& search) {
  if (!search.is_modelled() && !search.sample && graph_.edge_count() > kTinyEdges &&
      search.pattern.vertex_count() > 2) {
    if (!samples_) return 10 * setup_seconds();  // Enough to say whether threads pay.
    // A GPU counts these sooner than the host orders the graph, and their time goes by the wedges.
    if (search.pattern.vertex_count() <= 4 && search.rooting == Rooting::none &&
        (on_gpu_ || (graph_.edge_count() > kManyEdges && takes_gpu(kNever, 0)))) {
      const double wedges = graph_.edge_count() * model().lesser_degree();
      search.seconds = wedges * kProfile.count.scan;
      search.sample = {search.kind == Kind::wedges ? wedges / 2 : 2 * wedges, search.seconds};
    }
    sample(search, kNever);
  }
  return clock_seconds(search);
}

void Searcher::sample(Search& search, double worth_seconds) {
  if (search.sample) return;
  const Pattern& pattern = search.pattern;
  const auto estimate = [&](RootSearch roots) {
    if (on_gpu_)
      roots.node_steps =
          static_cast<std::size_t>(gpu_times(search.kind).node / gpu_times(search.kind).step);
    return sample_roots(roots, context_, worth(worth_seconds) * (on_gpu_ ? kGpuEffort : 1));
  };
  if (search.kind == Kind::wedges) {
    WedgeSums unused;
    search.sample = sample_roots(wedge_search(ranked(), Shape::of(pattern), unused), context_);
  } else if (search.kind == Kind::cliques) {
    CliqueWays unused;
    const CliqueSizes sizes{pattern.vertex_count(), pattern.vertex_count()};
    search.sample = estimate(clique_search(ranked(), sizes, unused));
  } else {
    const Rules rules = rules_of(search, graph_);
    search.sample = estimate(backtracking(search.kind, rules));
  }
  search.seconds = search.sample->seconds = agreed(search.sample->seconds);
}

RootSearch Searcher::backtracking(Kind kind, const Rules& rules, RootedTotals totals) {
  if (kind == Kind::bits) return bit_search(ranked(), &bits(rules), rules, totals);
  if (kind == Kind::local_bits) return bit_search(ranked(), nullptr, rules, totals);
  return list_search(ranked(), rules, totals);
}

std::vector<Kind> Searcher::kinds(SearchKinds allowed) {
  if (allowed == SearchKinds::bits) return {Kind::bits, Kind::lists};
  if (allowed == SearchKinds::local_bits) return {Kind::local_bits, Kind::lists};
  if (allowed == SearchKinds::lists) return {Kind::lists};
  std::vector<Kind> found;
  const auto fits = [&](std::size_t side) {
    const double bytes = AdjacencyBits::bytes_for(side);
    const unsigned planes = graph_.is_directed() ? Rules::kMaxPlanes : 1;
    return bytes <= kMaxMatrixBytes &&
           (context_.memory_budget == 0 || 2 * planes * bytes <= context_.memory_budget);
  };
  if (fits(graph_.vertex_count())) found.push_back(Kind::bits);
  if (fits(model().most_neighbours()) && !graph_.is_directed() && !graph_.is_coloured())
    found.push_back(Kind::local_bits);
  found.push_back(Kind::lists);
  return found;
}

Search Searcher::choose(const Pattern& pattern, SearchKinds allowed, double to_beat,
                        Rooting rooting) {
  const bool automatic = allowed <= SearchKinds::backtracking;
  if (allowed == SearchKinds::automatic && rooting == Rooting::none) {
    if (can_pivot(pattern)) return {Kind::cliques, pattern.induced(false)};
    const Shape shape = Shape::of(pattern);
    const bool roofs_fit =
        context_.memory_budget == 0 || 32.0 * graph_.edge_count() < context_.memory_budget;
    if (!graph_.is_directed() && shape.is_plain() && !pattern.is_induced() &&
        (is_wedge_cycle(shape) ||
         (!on_gpu_ && (has_wedge_twins(shape) || (roofs_fit && is_house(shape))))))
      return {Kind::wedges, pattern};
  }
  std::vector<Search> found;
  for (const Kind kind : kinds(allowed)) {
    const auto orders = plan_orders(pattern, kind, model(), 1, rooting, on_gpu_);
    found.insert(found.end(), orders.begin(), orders.end());
    if (!found.empty() &&
        (!automatic || std::min(found.back().seconds, to_beat) < kProfile.count.order_plan))
      return found.back();
  }
  const auto clock = [&](const Search& search) { return clock_seconds(search); };
  std::ranges::sort(found, {}, clock);
  // The GPU's searches differ more from the model than the CPU's do.
  if (!worth_sampling(
          std::min(on_gpu_ ? found.front().seconds / 4 : clock(found.front()), to_beat)))
    return found.front();

  std::optional<Search> best;
  const auto consider = [&](Search search, double effort) {
    const double rival = std::min(to_beat, clock(best ? *best : search));
    const bool builds = search.kind == Kind::bits && bit_planes_.empty();
    if (best && builds &&
        AdjacencyBits::bytes_for(graph_.vertex_count()) * kProfile.count.step > rival)
      return;
    sample(search, effort * rival);
    if (!best || clock(search) < clock(*best)) best = search;
  };
  for (const auto& search : found) consider(search, 1);
  // Another order can be many times as fast, and on the CPU a sample that is losing ends early.
  if (on_gpu_
          ? worth(clock(*best)) > kProfile.count.gpu_more_orders_from && clock(*best) < 2 * to_beat
          : clock(*best) > kProfile.count.more_orders_from) {
    for (const auto& search :
         plan_orders(pattern, best->kind, model(), kMoreOrders, rooting, on_gpu_)) {
      if (search.pattern != best->pattern) consider(search, 2.0 / kMoreOrders);
    }
  }
  return *best;
}

template <class Count>
auto Searcher::on_gpus(const Pass& pass, const Count& work) const {
  if (gpus_.empty()) return work(pass);
  decltype(work(pass)) result{};
  run_as_peers(gpus_.size(), [&](Peers& peers, std::size_t i) {
    Context own = pass.context;
    if (own.gpu != gpus_[i]) own.gpu = gpus_[i], own.stream = nullptr;
    require_gpu(own);
    auto found = work(Pass{own, pass.meter, pass.seconds, pass.units, &peers});
    if (peers.is_first()) result = std::move(found);
  });
  return result;
}

std::vector<Tally> Searcher::search_on_gpus(const Search& search, const Rules& rules,
                                            const Pass& pass) const {
  return on_gpus(pass, [&](const Pass& own) -> std::vector<Tally> {
    if constexpr (kWithCuda) {
      return gpu_search(*on_device(own.context), rules, search.kind,
                        search.rooting != Rooting::none, own);
    }
    return {};
  });
}

void Searcher::eliminate(const Elimination& job, const Pass& pass) {
  if (!on_gpu_) return detail::eliminate(ranked(), job, pass);
  std::mutex loading;  // An input may be the first to need the host's order.
  on_gpus(pass, [&](const Pass& own) {
    Elimination part = job;
    part.load = [&](const Program::Table& table, std::span<Word> entries) {
      const std::scoped_lock lock(loading);
      job.load(table, entries);
    };
    if (!gpus_.empty() && !own.peers->is_first()) part.deliver = [](auto&&...) {};
    if constexpr (kWithCuda) detail::eliminate(*on_device(own.context), part, own);
    return true;
  });
}

void Searcher::add_rooted(const Search& search, std::vector<Tally>& totals, const Pass& pass) {
  require_same_search(search, pass);
  const Rules rules = rules_of(search, graph_);
  const bool by_root = search.rooting == Rooting::vertex;
  if (on_gpu_ && rules.size >= 3) {
    const auto by_unit = search_on_gpus(search, rules, pass);
    const bool gathers = by_root && rules.are_joined(0, 1);
    Vertex root = 0;
    for (std::size_t unit = 0; unit < by_unit.size(); ++unit) {
      while (gathers && ranked().start(root + 1) <= unit) ++root;
      totals[gathers ? root : unit] += by_unit[unit];
    }
    return;
  }
  const RootedTotals places{by_root ? totals.data() : nullptr, by_root ? nullptr : totals.data()};
  sum_over_roots(backtracking(search.kind, rules, places), pass);
  if (pass.peers != nullptr) pass.peers->add_up(std::span(totals));
}

std::vector<Natural> Searcher::count_cliques(CliqueSizes sizes, const Pass& pass) {
  // The better order takes about as long again as the first, and repays that in a deep search.
  const bool deep = sizes.most > 5 && pass.seconds > 20 * setup_seconds();
  if (pass.peers != nullptr) pass.peers->require_same(deep);
  const auto graph = deep ? RankedGraph::of(graph_, Ranking::degeneracy, context_) : nullptr;
  CliqueWays ways;
  sum_over_roots(clique_search(deep ? *graph : ranked(), sizes, ways), pass);
  auto counts = ways.counts(sizes.most);
  if (pass.peers != nullptr) pass.peers->add_up(counts);
  return counts;
}

Natural Searcher::gpu_cliques(unsigned size, const Pass& pass) const {
  const auto most = [&](double own) { return pass.peers == nullptr ? own : pass.peers->most(own); };
  CliqueWays ways;
  if constexpr (kWithCuda) {
    std::shared_ptr<const DeviceGraph> whole;
    try {
      whole = on_device(pass.context);
    } catch (const ResourceError&) {  // NOLINT(bugprone-empty-catch): it goes by in parts.
    }
    if (most(whole ? 0 : 1) == 0) {
      ways = gpu_count_cliques(whole ? *whole : *on_device(pass.context), size, pass);
    } else {
      // A pool whose blocks come and go needs some slack.
      const auto workers = std::max<std::ptrdiff_t>(1, std::ranges::count(gpus_, pass.context.gpu));
      const double bytes = -most(-0.9 * available_memory(pass.context, true) / workers);
      ways = gpu_count_cliques(*ranked_on_host(graph_, pass.context), size, bytes, pass);
    }
  }
  auto counts = ways.counts(size);
  if (pass.peers != nullptr) pass.peers->add_up(counts);
  return size < counts.size() ? counts[size] : 0;
}

Natural Searcher::count(const Search& search, const Pass& pass) {
  require_same_search(search, pass);
  const unsigned size = search.pattern.vertex_count();
  if (search.kind == Kind::cliques) {
    if (size < 3) return size == 1 ? graph_.vertex_count() : graph_.edge_count();
    if (on_gpu_) return on_gpus(pass, [&](const Pass& own) { return gpu_cliques(size, own); });
    const auto counts = count_cliques({size, size}, pass);
    return size < counts.size() ? counts[size] : 0;
  }
  if (search.kind == Kind::wedges) {
    const auto copies = [&](const Pass& own) {
      WedgeSums sums;
      if constexpr (kWithCuda) {
        if (on_gpu_) sums = gpu_sum_cycles(*on_device(own.context), size, own);
      }
      if (!on_gpu_) sums = sum_wedges(ranked(), Shape::of(search.pattern), own);
      for (Tally* sum : {&sums.plus, &sums.minus}) {
        if (own.peers != nullptr) own.peers->add_up(std::span(sum, 1));
      }
      return as_natural(sums.copies());
    };
    return on_gpu_ ? on_gpus(pass, copies) : copies(pass);
  }
  const Rules rules = rules_of(search, graph_);
  if (on_gpu_ && size >= 3) return as_natural(search_on_gpus(search, rules, pass).front());
  return sum_over_roots(backtracking(search.kind, rules), pass);
}

}  // namespace camelot::detail
