// Answers from matching, on the CPU. A count at each vertex or edge visits every copy.
#include <atomic>

#include "core/profile.hpp"
#include "core/text.hpp"
#include "count/match/matcher.hpp"
#include "count/plan/formula.hpp"
#include "count/plan/ways.hpp"
#include "graph/graph_access.hpp"
#include "graph/pattern_names.hpp"

namespace camelot::detail {
namespace {

class MatchVisitor final : public RootVisitor {
 public:
  MatchVisitor(const MatchPlan& plan, const Matcher::Take* take, const Context& context)
      : RootVisitor(context), matcher_(plan, pace(), take) {}

  void visit(Vertex unit) override { matcher_.run(unit); }
  Natural finish() override { return matcher_.count(); }

 private:
  Matcher matcher_;
};

class MatchWay final : public Way {
 public:
  explicit MatchWay(Question& question)
      : question_(question), query_(question.query), context_(question.searcher.context()) {
    for (const Pattern& pattern : query_.patterns) {
      Job& job = jobs_.emplace_back(forecast(pattern));
      job.seconds = question.searcher.agreed(job.seconds);
    }
  }

  double seconds() override {
    double sum = 0;
    for (const Job& job : jobs_) sum += job.seconds;
    return sum;
  }
  [[nodiscard]] double bytes() const override { return bytes_; }

  void describe(std::vector<PlanStep>& steps) override {
    for (std::size_t i = 0; i < jobs_.size(); ++i) {
      const Pattern& pattern = query_.patterns[i];
      const auto name = pattern.is_basic() ? name_of(pattern) : "";
      steps.push_back({Method::search, Device::cpu, jobs_[i].seconds,
                       text("{}{}, among its candidates", pattern.is_induced() ? "induced " : "",
                            name.empty() ? pattern.text() : name)});
    }
  }

  Integers run(Work& work) override {
    const std::size_t rows = question_.rows(), columns = jobs_.size();
    Integers table(rows * columns);
    for (std::size_t column = 0; column < columns; ++column) {
      const Pattern& pattern = query_.patterns[column];
      const Natural each =
          query_.counted == Counted::maps ? maps_of_a_copy(pattern, query_.per, query_.rooted) : 1;
      const Pass pass = work.pass(jobs_[column].seconds);
      if (query_.per == Per::graph) {
        const auto& known = jobs_[column].copies;
        table.set(column, each * (known ? *known : search(pattern, nullptr, pass)));
        continue;
      }
      const auto copies = copies_by_row(pattern, pass);
      for (std::size_t row = 0; row < rows; ++row)
        table.set(row * columns + column, each * copies[row]);
    }
    return table;
  }

 private:
  struct Job {
    double seconds;
    std::optional<Natural> copies{};  // If the sample turned out to be the whole search.
  };

  [[nodiscard]] Candidates candidates_for(const Pattern& pattern) const {
    return {question_.searcher.graph(), rooted_labels(pattern, query_.per, query_.rooted), true,
            context_};
  }
  static RootSearch roots_of(const MatchPlan& plan, const Matcher::Take* take) {
    return {plan.units(), plan.bytes_for_a_thread(), [&plan, take](const Context& context) {
              return std::make_unique<MatchVisitor>(plan, take, context);
            }};
  }

  // Jumps make a thinned search a poor guide to a short one, so that is simply tried.
  Job forecast(const Pattern& pattern) {
    constexpr std::uint64_t kTrialSteps = 4'000'000;
    const double start = thread_seconds();
    const Candidates candidates = candidates_for(pattern);
    const MatchPlan plan(candidates);
    const double filtering = thread_seconds() - start;
    bytes_ =
        std::max(bytes_, candidates.bytes + thread_count(context_) * plan.bytes_for_a_thread());
    const Matcher::Take ignore = [](const auto&) { return true; };
    const Matcher::Take* const take = query_.per == Per::graph ? nullptr : &ignore;
    Pace pace(context_);
    Matcher trial(plan, pace, take);
    trial.most_steps = kTrialSteps;
    std::size_t unit = 0;
    while (unit < plan.units() && trial.run(unit)) ++unit;
    if (unit == plan.units())
      return {take == nullptr ? 0 : thread_seconds() - start, trial.count()};
    const double per_copy = take == nullptr ? 1 : 1 + pattern.vertex_count() / 2.0;
    const double one = per_copy * sample_roots(roots_of(plan, take), context_).seconds;
    return {filtering +
            question_.searcher.host_seconds(std::max(one, kTrialSteps * kProfile.count.step))};
  }

  Natural search(const Pattern& pattern, const Matcher::Take* take, const Pass& pass) const {
    const Candidates candidates = candidates_for(pattern);
    MatchPlan plan(candidates);
    const unsigned threads =
        pass.seconds < kProfile.count.threaded_from ? 1 : thread_count(context_);
    plan.split_for(threads * (pass.peers == nullptr ? 1 : pass.peers->size()));
    return sum_over_roots(roots_of(plan, take), pass);
  }

  std::vector<std::uint64_t> copies_by_row(const Pattern& pattern, const Pass& pass) const {
    const Graph& graph = question_.asked;
    const bool by_vertex = query_.per == Per::vertex, by_edge = query_.per == Per::edge;
    std::vector<Edge> places = query_.rooted ? std::vector<Edge>{{0, by_vertex ? 0 : 1}}
                               : by_edge     ? pattern.edges()
                                             : pattern.arcs();
    if (by_vertex) places.resize(query_.rooted ? 1 : pattern.vertex_count());
    std::vector<std::uint64_t> copies(by_vertex ? graph.vertex_count() : 2 * graph.edge_count());
    const auto add_one = [&](std::span<const Vertex> copy) {
      for (std::size_t i = 0; i < places.size(); ++i) {
        Vertex u = copy[by_vertex ? i : places[i].first], v = copy[places[i].second];
        if (by_edge && u > v) std::swap(u, v);
        std::atomic_ref(copies[by_vertex ? u : GraphAccess::arc(graph, u, v)])
            .fetch_add(1, std::memory_order_relaxed);
      }
      return true;
    };
    const Matcher::Take add = [&](const Matcher::Copies& some) { return some.all_of(add_one); };
    search(pattern, &add, pass);
    if (pass.peers != nullptr) pass.peers->add_up(std::span(copies));
    if (by_vertex) return copies;
    // Rows are in the order of the arcs, and no more of them.
    for (std::size_t row = 0; const auto& [u, v] : by_edge ? graph.edges() : graph.arcs())
      copies[row++] = copies[GraphAccess::arc(graph, u, v)];
    return copies;
  }

  Question& question_;
  const Query& query_;
  const Context& context_;
  std::vector<Job> jobs_;
  double bytes_ = 0;
};

}  // namespace

std::unique_ptr<Way> by_matching(Question& question) {
  return std::make_unique<MatchWay>(question);
}

}  // namespace camelot::detail
