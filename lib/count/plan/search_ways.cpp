// Answers from searches and pivoting. A search whose first one or two slots have no order
// conditions finds, from each root or arc, the copies in which that takes their place.
#include <algorithm>
#include <cstring>
#include <type_traits>

#include "core/integer.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"
#include "count/kernels/link_sums.hpp"
#include "count/plan/formula.hpp"
#include "count/plan/overlap.hpp"
#include "count/plan/ways.hpp"
#include "count/search/clusters.hpp"
#include "count/search/connected_sets.hpp"
#include "graph/pattern_names.hpp"
#include "graph/restating.hpp"

namespace camelot::detail {
namespace {

using Kind = Search::Kind;

Natural maps_for_each_copy(const Pattern& pattern, const Query& query) {
  return query.counted == Counted::copies ? 1 : maps_of_a_copy(pattern, query.per, query.rooted);
}

// The one row that these copies of the patterns make.
Integers as_asked(const std::vector<Natural>& copies, const Query& query) {
  Integers row(copies.size());
  for (std::size_t i = 0; i < copies.size(); ++i)
    row.set(i, copies[i] * maps_for_each_copy(query.patterns[i], query));
  return row;
}

class SearchWay final : public Way {
 public:
  SearchWay(Question& question, const Query& query, double to_beat)
      : question_(question), searcher_(question.searcher), query_(query) {
    // A long formula has thousands, whose careful samples can wait until they are to run.
    constexpr double kManyTerms = 300, kWorthOfAll = 30;
    if (query.per == Per::graph && query.patterns.size() > kManyTerms && !searcher_.on_gpu())
      most_worth_ = kWorthOfAll / query.patterns.size();
    for (const Pattern& pattern : query.patterns) {
      plan(pattern, std::min(to_beat, most_worth_));
      // Once the sum has lost, no more are sampled.
      for (Job& job : std::span(jobs_).subspan(ends_.empty() ? 0 : ends_.back()))
        to_beat -= job.search.is_modelled() ? searcher_.seconds(job.search) : 0;
      ends_.push_back(jobs_.size());
    }
  }

  double seconds() override {
    double sum = 0;
    for (auto& job : jobs_) sum += searcher_.seconds(job.search);
    return sum;
  }
  [[nodiscard]] double bytes() const override {
    constexpr double kBytesPerPlace = 48;
    return query_.per == Per::graph
               ? 0
               : kBytesPerPlace * (question_.rows() + 2 * searcher_.graph().edge_count());
  }

  void describe(std::vector<PlanStep>& steps) override {
    constexpr std::array kHow{"", ", over wedges", ", in a matrix of bits",
                              ", in each neighbourhood", ", over lists"};
    for (auto& [search, both_arcs] : jobs_) {
      const auto name = name_of(search.pattern);
      const bool on_host = search.kind == Kind::cliques && search.rooting != Rooting::none;
      steps.push_back({search.kind == Kind::cliques  ? Method::pivot
                       : search.kind == Kind::wedges ? Method::eliminate
                                                     : Method::search,
                       searcher_.on_gpu() && !on_host ? Device::gpu : Device::cpu,
                       searcher_.seconds(search),
                       text("{}{}{}{}", search.pattern.is_induced() ? "induced " : "",
                            name.empty() ? search.pattern.text() : name,
                            search.rooting == Rooting::none ? "" : " from a root",
                            kHow[static_cast<int>(search.kind)])});
    }
  }

  Integers run(Work& work) override {
    if (query_.per == Per::graph) return count_all(work);
    const std::size_t rows = question_.rows(), columns = ends_.size();
    const RowPlaces places(question_, query_.per);
    Integers table(rows * columns);
    for (std::size_t column = 0, first = 0; column < columns; first = ends_[column++]) {
      const Natural each = maps_for_each_copy(query_.patterns[column], query_);
      const auto jobs = std::span(jobs_).subspan(first, ends_[column] - first);
      const auto put = [&](std::size_t row, const Natural& copies) {
        table.set(row * columns + column, copies * each);
      };
      if (jobs.empty()) continue;
      if (jobs[0].search.kind == Kind::cliques) {
        pivot(jobs[0].search, places, work, put);
      } else {
        const auto totals = search_from_roots(jobs, places, work);
        const bool plain = each == 1;
        for (std::size_t row = 0; row < rows; ++row) {
          if (plain && totals[row] >> 64 == 0)
            table[row * columns + column][0] = totals[row];
          else
            put(row, as_natural(totals[row]));
        }
      }
    }
    return table;
  }

 private:
  struct Job {
    Search search;
    bool both_arcs = false;  // Whether a row takes its reverse's total too.
  };

  [[nodiscard]] SearchKinds kinds() const {
    const SearchKinds pinned = question_.tactics.searches;
    return query_.method == Method::search ? std::max(pinned, SearchKinds::backtracking) : pinned;
  }

  // One search for each orbit of vertices, or of edges.
  void plan(const Pattern& pattern, double to_beat) {
    const auto add = [&](const Pattern& ordered, Rooting rooting, bool both_arcs) {
      jobs_.push_back({searcher_.choose(ordered, kinds(), to_beat, rooting), both_arcs});
    };
    if (query_.per == Per::graph) return add(pattern, Rooting::none, false);
    std::optional<Search> pivoting;
    const bool must_pivot = is_large(pattern) || query_.method == Method::pivot;
    if (must_pivot || (pattern.vertex_count() > 3 && !searcher_.on_gpu() &&
                       kinds() == SearchKinds::automatic && searcher_.can_pivot(pattern))) {
      pivoting = rooted_pivoting(pattern);
      if (must_pivot) return jobs_.push_back({*pivoting});
      to_beat = std::min(to_beat, searcher_.seconds(*pivoting));
    }
    const Shape shape = Shape::of(pattern);
    Places places(shape);
    for (const unsigned u : Members(query_.rooted ? 1 : shape.all())) {
      if (query_.per == Per::vertex && places.is_new(u, u))
        add(led_by(pattern, u, u), Rooting::vertex, false);
      for (const unsigned v : Members(query_.per == Per::vertex ? 0
                                      : query_.rooted           ? 2
                                                                : shape.rows[u])) {
        if ((shape.link(u, v) == Link::in && !query_.rooted) || !places.is_new(u, v)) continue;
        const bool reversible = !places.is_new(v, u), mutual = shape.link(u, v) == Link::mutual;
        add(led_by(pattern, u, v), reversible ? Rooting::edge : Rooting::arc,
            query_.per == Per::edge || reversible || (mutual && !query_.rooted));
      }
    }
    // A search is sooner for small cliques, unless hubs share many neighbours.
    if (pivoting && searcher_.seconds(*pivoting) < searcher_.seconds(jobs_.back().search))
      jobs_.back() = {*pivoting};
  }

  Search rooted_pivoting(const Pattern& clique) {
    Search search{Kind::cliques, clique.induced(false), Rooting::edge};
    if (searcher_.on_gpu()) return search;
    std::vector<Natural> unused;
    search.sample = sample_roots(
        edge_clique_search(searcher_.ranked(), clique.vertex_count(), unused), searcher_.context());
    search.seconds = search.sample->seconds = searcher_.agreed(search.sample->seconds);
    return search;
  }

  // Each pattern has one job.
  Integers count_all(Work& work) {
    const auto has_arcs = [](const Job& job) { return job.search.pattern.is_directed(); };
    // Without directions, all searches in bits read one matrix.
    const bool one_matrix = !searcher_.on_gpu() && !searcher_.graph().is_directed() &&
                            std::ranges::none_of(jobs_, has_arcs);
    std::vector<Pass> passes;
    passes.reserve(jobs_.size());
    for (Job& job : jobs_) {
      if (searcher_.seconds(job.search) > most_worth_)
        job.search = searcher_.choose(job.search.pattern, kinds());
      passes.push_back(work.pass(searcher_.seconds(job.search)));
      if (one_matrix && job.search.kind == Kind::bits) (void)searcher_.bits({});
    }
    std::vector<Natural> copies(jobs_.size());
    overlap(question_, jobs_.size(), one_matrix ? seconds() : 0,
            [&](std::size_t i) { copies[i] = searcher_.count(jobs_[i].search, passes[i]); });
    return as_asked(copies, query_);
  }

  std::vector<Tally> search_from_roots(std::span<Job> jobs, const RowPlaces& places, Work& work) {
    const Graph& graph = searcher_.graph();
    std::vector<Tally> totals(places.forward.size()), ranked;
    const auto at = [&](Index place) { return place == kNowhere ? 0 : ranked[place]; };
    for (auto& [search, both_arcs] : jobs) {
      ranked.assign(query_.per == Per::vertex ? graph.vertex_count() : 2 * graph.edge_count(), 0);
      searcher_.add_rooted(search, ranked, work.pass(searcher_.seconds(search)));
      for (std::size_t row = 0; row < totals.size(); ++row)
        totals[row] += at(places.forward[row]) + (both_arcs ? at(places.backward[row]) : 0);
    }
    return totals;
  }

  // An edge's cliques are with its arc to the earlier end. Each has size - 1 edges at a vertex.
  void pivot(Search& search, const RowPlaces& places, Work& work, const auto& put) {
    const RankedGraph& ranked = searcher_.ranked();
    const unsigned size = search.pattern.vertex_count();
    std::vector<Natural> by_arc(2 * ranked.graph().edge_count()), by_vertex;
    const Pass pass = work.pass(searcher_.seconds(search));
    sum_over_roots(edge_clique_search(ranked, size, by_arc), pass);
    if (pass.peers != nullptr) pass.peers->add_up(by_arc);
    by_vertex.resize(query_.per == Per::vertex ? ranked.vertex_count() : 0);
    for (Vertex v = 0; v < by_vertex.size(); ++v) {
      std::size_t arc = ranked.start(v);
      for (const Vertex u : ranked.earlier(v))
        by_vertex[u] += by_arc[arc], by_vertex[v] += by_arc[arc++];
    }
    for (std::size_t row = 0; row < places.forward.size(); ++row) {
      const Index place = places.forward[row];
      if (query_.per == Per::vertex)
        put(row, by_vertex[place] / (size - 1));
      else if (place != kNowhere)
        put(row, by_arc[place] + by_arc[places.backward[row]]);
    }
  }

  Question& question_;
  Searcher& searcher_;
  const Query query_;
  std::vector<Job> jobs_;
  std::vector<std::size_t> ends_;  // Of each pattern's jobs.
  double most_worth_ = Searcher::kNever;
};

// One pass on the CPU, which gives the copies of all patterns.
class PassWay final : public Way {
 public:
  using Run = std::function<std::vector<Natural>(const Pass&)>;

  PassWay(const Query& query, PlanStep step, Run run)
      : query_(query), step_(std::move(step)), run_(std::move(run)) {}

  double seconds() override { return step_.seconds; }
  void describe(std::vector<PlanStep>& steps) override { steps.push_back(step_); }
  Integers run(Work& work) override { return as_asked(run_(work.pass(step_.seconds)), query_); }

 private:
  const Query& query_;
  PlanStep step_;
  Run run_;
};

// Each process has met its own shapes.
void add_up_shapes(Peers& peers, ShapeCounts& counts) {
  static_assert(std::is_trivially_copyable_v<Shape>);
  constexpr std::size_t kWords = ceil_div(sizeof(Shape), sizeof(std::uint64_t)) + 1;
  std::vector<std::uint64_t> words(kWords * counts.size());
  for (auto* at = words.data(); const auto& [shape, count] : counts) {
    *at = count;
    std::memcpy(at + 1, &shape, sizeof shape);
    at += kWords;
  }
  words = peers.gather(words);
  counts.clear();
  for (std::size_t at = 0; at < words.size(); at += kWords) {
    Shape shape;
    std::memcpy(static_cast<void*>(&shape), &words[at + 1], sizeof shape);
    counts[shape] += words[at];
  }
}

// Whether it asks for the totals of induced patterns of one size, with no colours.
bool is_census(const Query& query) {
  return query.per == Per::graph && std::ranges::all_of(query.patterns, [&](const Pattern& one) {
           return one.is_induced() && one.vertex_count() == query.patterns[0].vertex_count() &&
                  one.colours().empty();
         });
}

}  // namespace

std::unique_ptr<Way> by_searches(Question& question, const Query& query, double to_beat) {
  return std::make_unique<SearchWay>(question, query, to_beat);
}

std::unique_ptr<Way> by_one_pass(Question& question, double to_beat) {
  Searcher& searcher = question.searcher;
  const unsigned size = question.query.patterns[0].vertex_count();
  if (!is_census(question.query) || searcher.graph().is_directed() || size < 2) return nullptr;
  std::vector<Shape> shapes;
  for (const Pattern& pattern : question.query.patterns) {
    if (!shapes.emplace_back(Shape::of(pattern)).is_plain()) return nullptr;
  }
  const double clusters = cluster_seconds(shapes);
  if (clusters > to_beat) return nullptr;
  double pass = searcher.host_seconds(connected_sets_seconds(size, searcher.model()));
  if (searcher.worth_sampling(std::min(pass, to_beat))) {
    ShapeCounts unused;
    const auto search = connected_set_search(searcher.ranked().graph(), size, unused);
    const double worth =
        searcher.worth(std::min({pass, to_beat, 100 * Searcher::formula_seconds(size)}));
    pass = searcher.host_seconds(
        searcher.agreed(sample_roots(search, searcher.context(), worth).seconds));
  }
  if (pass + clusters > to_beat) return nullptr;
  const auto run = [&searcher, shapes, size](const Pass& whole) {
    ShapeCounts connected;
    sum_over_roots(connected_set_search(searcher.ranked().graph(), size, connected), whole);
    if (whole.peers != nullptr) add_up_shapes(*whole.peers, connected);
    std::vector<Natural> copies(shapes.size());
    for (std::size_t i = 0; i < shapes.size(); ++i)
      copies[i] = induced_copies(canonical(shapes[i]), connected, whole.context);
    return copies;
  };
  return std::make_unique<PassWay>(question.query,
                                   PlanStep{Method::search, Device::cpu, pass + clusters,
                                            text("every connected set of up to {} vertices", size)},
                                   run);
}

std::unique_ptr<Way> by_link_sums(Question& question) {
  const Graph& graph = question.searcher.graph();
  const auto& patterns = question.query.patterns;
  const unsigned size = patterns[0].vertex_count();
  if (size < 3 || size > 4 || !is_census(question.query)) return nullptr;
  const CostModel& model = question.searcher.model();
  const double seconds =
      graph.edge_count() *
      (2 * model.visit_seconds() +
       model.lesser_degree() * (size == 3 ? kProfile.count.scan / 2 : kProfile.count.direct_set));
  const auto run = [&graph, &patterns, size](const Pass& pass) {
    std::vector<Tally> sums;
    sum_over_roots(
        link_search(*RankedGraph::of(graph, Ranking::rising_degree, pass.context), size, sums),
        pass);
    if (pass.peers != nullptr) sums.resize(code_count(size)), pass.peers->add_up(std::span(sums));
    sums = induced_digraphs(std::move(sums), graph.vertex_count(), size);
    std::vector<Natural> copies(patterns.size());
    for (std::size_t i = 0; i < copies.size(); ++i)
      copies[i] = as_natural(sums[digraph_class(patterns[i])]);
    return copies;
  };
  return std::make_unique<PassWay>(
      question.query,
      PlanStep{Method::eliminate, Device::cpu, question.searcher.host_seconds(seconds),
               "degrees, triangles and wedges, by their links"},
      run);
}

}  // namespace camelot::detail
