#include "scheme/tuples/tuple_lists.hpp"

#include <algorithm>

#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/profile.hpp"
#include "graph/symmetry.hpp"

namespace camelot::detail {
namespace {

constexpr std::uint64_t kMaxSteps = std::uint64_t{1} << 30;
constexpr std::uint64_t kCheckEvery = 1 << 16;
constexpr std::size_t kMaxTuples = std::size_t{1} << 27;

class TupleSearch {
 public:
  TupleSearch(const Graph& graph, const Conditions& conditions, std::span<const unsigned> group,
              const TimeCheck& check, const Context& context)
      : graph_(graph),
        conditions_(conditions),
        group_(group),
        check_(check),
        context_(context),
        joined_(graph.vertex_count()) {}

  // Calls found(tuple) for each tuple that extends the first `placed` vertices.
  template <class Found>
  void extend(std::size_t placed, const Found& found) {
    if (placed == group_.size()) return found(tuple_);
    const auto place = [&](Vertex v) {
      for (std::size_t i = 0; i < placed; ++i) {
        if (!conditions_(group_[i], group_[placed])
                 .allows(tuple_[i], v, (joined_[v] >> i & 1) != 0))
          return;
      }
      std::fill(tuple_.begin() + placed, tuple_.end(), v);
      const bool last = placed + 1 == group_.size();
      if (!last) toggle_neighbours(v, placed);
      extend(placed + 1, found);
      if (!last) toggle_neighbours(v, placed);
    };
    // The candidates are the shortest list of neighbours that must hold them, if there is one.
    std::size_t candidates = graph_.vertex_count();
    std::span<const Vertex> listed;
    for (std::size_t i = 0; i < placed; ++i) {
      const auto neighbours = graph_.neighbours(tuple_[i]);
      if (!conditions_(group_[i], group_[placed]).may_be_apart && neighbours.size() < candidates) {
        listed = neighbours;
        candidates = listed.size();
      }
    }
    spend(candidates);
    for (std::size_t i = 0; i < candidates; ++i) place(listed.empty() ? i : listed[i]);
  }

 private:
  void toggle_neighbours(Vertex v, std::size_t place) {
    spend(graph_.neighbours(v).size() / 4);  // Much quicker than trying a candidate.
    for (const Vertex w : graph_.neighbours(v)) joined_[w] ^= 1U << place;
  }

  void spend(std::uint64_t steps) {
    check_cancelled(context_);
    steps_ += steps;
    if (check_ && steps_ % kCheckEvery < steps) check_(2 * kProfile.tuples.list_step * steps_);
    if (steps_ > kMaxSteps) {
      throw ResourceError("listing the tuples of a group takes more than the limit of 2^30 steps");
    }
  }

  const Graph& graph_;
  const Conditions& conditions_;
  std::span<const unsigned> group_;
  const TimeCheck& check_;
  const Context& context_;
  std::vector<std::uint8_t> joined_;  // Bit i: the vertex is joined to tuple_[i].
  Tuple tuple_{};
  std::uint64_t steps_ = 0;
};

}  // namespace

Conditions::Conditions(const Pattern& pattern) {
  for (unsigned a = 0; a < pattern.vertex_count(); ++a) {
    for (unsigned b = 0; b < pattern.vertex_count(); ++b) {
      relations_[a][b].may_be_apart = !pattern.adjacent(a, b);
      relations_[a][b].may_be_joined = pattern.adjacent(a, b) || !pattern.is_induced();
    }
  }
  for (const auto& [low, high] : order_conditions(pattern)) {
    relations_[low][high].may_be_greater = false;
    relations_[high][low].may_be_less = false;
  }
}

TupleLists list_tuples(const Graph& graph, const Conditions& conditions, const Groups& groups,
                       const TimeCheck& check, const Context& context) {
  std::array<double, 3> counts{};
  for (std::size_t i = 0; i < groups.size(); ++i) {
    TupleSearch(graph, conditions, groups[i], check, context).extend(0, [&](const Tuple&) {
      if (++counts[i] > kMaxTuples)
        throw ResourceError("a group has more than the limit of 2^27 tuples");
    });
  }
  // Unless a list is empty, an evaluation reads a bit for each two tuples of different lists.
  const auto [a, b, c] = counts;
  if (const double words = (a * b + a * c + b * c) / 64; check && a * b * c != 0) {
    check(context.device == Device::gpu ? kProfile.tuples.gpu_word * words
                                        : shared_seconds(context, kProfile.tuples.word * words));
  }
  require_memory(context, false, (a + b + c) * sizeof(Tuple), "listing the tuples");
  TupleLists lists;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    lists[i].reserve(counts[i]);
    TupleSearch(graph, conditions, groups[i], check, context).extend(0, [&](const Tuple& tuple) {
      lists[i].push_back(tuple);
    });
  }
  return lists;
}

}  // namespace camelot::detail
