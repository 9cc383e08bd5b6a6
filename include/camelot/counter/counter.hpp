/// @file
/// @brief Counting, proving and verifying: the library's main job.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "camelot/classic/classic.hpp"
#include "camelot/core/context.hpp"
#include "camelot/count/census.hpp"
#include "camelot/count/count.hpp"
#include "camelot/count/local.hpp"
#include "camelot/count/motifs.hpp"
#include "camelot/count/orbits.hpp"
#include "camelot/counter/certificate.hpp"
#include "camelot/field/natural.hpp"
#include "camelot/graph/graph.hpp"
#include "camelot/graph/pattern.hpp"
#include "camelot/proof/forecast.hpp"
#include "camelot/scheme/options.hpp"

namespace camelot {
namespace detail {
class ProofTask;
}  // namespace detail

/// @brief A certificate of either kind whose choices are settled, but which is not computed yet.
///
/// It keeps its input alive, and copies cost O(1). Ask it what the work will cost, then prove it
/// here or hand it to Job::create().
class ProofPlan {
 public:
  /// @brief What the certificate will be about.
  [[nodiscard]] const Statement& statement() const noexcept;
  /// @brief The predicted cost of prove().
  /// @throws DeviceError if a GPU is demanded and none is usable.
  [[nodiscard]] Forecast forecast(const Context& context = {}) const;
  /// @brief The predicted cost of verifying the certificate, with the default options.
  /// @throws DeviceError if a GPU is demanded and none is usable.
  [[nodiscard]] Forecast verify_forecast(const Context& context = {}) const;
  /// @brief Computes the certificate. Its bytes depend on the plan alone, not on the device.
  ///
  /// It takes about n^6 products for each prime in the dense scheme, and at most about the product
  /// of the three lists' lengths in the tuple scheme, and a few searches or passes over each term
  /// in the sumcheck scheme; forecast() predicts the time and memory.
  /// @throws ResourceError, before the work starts, if it cannot fit in memory, or is a sumcheck
  /// certificate that is predicted to take over 30 days.
  /// @throws DeviceError if a GPU is demanded and none is usable, or the GPU fails.
  /// @throws Error if the values computed contradict each other, as after a hardware fault.
  [[nodiscard]] Certificate prove(const Context& context = {}) const;

 private:
  friend class SubgraphCounter;
  friend class FormCounter;
  friend class Job;
  explicit ProofPlan(std::shared_ptr<const detail::ProofTask> task) : task_(std::move(task)) {}

  std::shared_ptr<const detail::ProofTask> task_;
};

/// @brief Counts the copies of small patterns in one graph, exactly, with a proof or without.
///
/// A count is of copies, not of maps: K6 holds one K6 and sixty C6.
/// @snippet snippets_test.cpp certify
class SubgraphCounter {
 public:
  /// @brief A counter for `graph`, in time O(1).
  explicit SubgraphCounter(Graph graph) : graph_(std::move(graph)) {}

  /// @brief The graph.
  [[nodiscard]] const Graph& graph() const noexcept { return graph_; }

  /// @brief The number of copies, with no proof, by the fastest method that suits the graph.
  ///
  /// For k pattern vertices it takes time O(n^k) at worst, and far less in most graphs;
  /// a CountPlan predicts it, and then runs without planning again.
  /// @throws InvalidArgument if the pattern has colours and the graph has none.
  /// @throws DeviceError if a GPU is demanded and none is usable.
  /// @throws ResourceError if a GPU is demanded and the graph is too large for it.
  [[nodiscard]] Natural count(const Pattern& pattern, const Context& context = {}) const;
  /// @brief The predicted time of count() on the context's CPU threads, as CountPlan gives it.
  [[nodiscard]] double count_seconds(const Pattern& pattern, const Context& context = {}) const;
  /// @brief The induced count of every pattern of `size` vertices, as camelot::census() gives it,
  /// with the same cost and errors.
  [[nodiscard]] std::vector<CensusRow> census(unsigned size, const Context& context = {}) const;

  /// @brief Settles what `options` leaves open, by predicted cost on the context's device. With the
  /// scheme and levels given, the plan is the same on every machine.
  ///
  /// For the tuple scheme it makes the three lists, each in at most 2^30 steps and of at most 2^27
  /// tuples. For the sumcheck scheme it samples the search, and adds parts until one fits in
  /// memory.
  /// @throws InvalidArgument if the options do not suit their scheme. The dense scheme takes
  /// patterns of six vertices and the tuple scheme of 3 to 9, with at most 7 levels and with no
  /// arcs or colours. For the sumcheck scheme, see the plan of a Query.
  /// @throws ResourceError if no choice fits in memory and within those limits.
  [[nodiscard]] ProofPlan plan(const Pattern& pattern, const ProofOptions& options = {},
                               const Context& context = {}) const;
  /// @brief Plans a sumcheck certificate of a query's whole answer: a count, a census or a table.
  ///
  /// It lists the copies or proves the terms of their formula, whichever is predicted to be
  /// quicker, unless Query::method says Method::search or Method::eliminate.
  /// @throws InvalidArgument as QueryPlan does; for weights that are not integers below 2^63; if
  /// the answer may pass 2^999; or if the formula is too long and the query cannot be listed. Only
  /// the total of one pattern can be, of up to 9 vertices or a clique or independent set, for which
  /// Pattern::is_basic().
  /// @throws ResourceError if no choice fits in memory.
  [[nodiscard]] ProofPlan plan(const Query& query, const ProofOptions& options = {},
                               const Context& context = {}) const;
  /// @brief The certificate of that plan.
  /// @snippet count_snippets_test.cpp certify-query
  [[nodiscard]] Certificate certify(const Query& query, const Context& context = {}) const;
  /// @brief The count with a sumcheck certificate, which is checked in a few passes
  /// over the edges. It is prove() with Scheme::sumcheck, and has its cost and errors; plan() with
  /// that scheme gives the forecast.
  [[nodiscard]] Certificate certify(const Pattern& pattern, const Context& context = {}) const;
  /// @brief The count with its proof, by default a polynomial one: plan(), then ProofPlan::prove(),
  /// with their cost and errors.
  [[nodiscard]] Certificate prove(const Pattern& pattern, const ProofOptions& options = {},
                                  const Context& context = {}) const;

  /// @brief Checks that an untrusted certificate proves its count of `pattern` in this graph.
  ///
  /// A sumcheck certificate costs a few passes over the edges, and time linear in its length,
  /// always on the CPU. A polynomial proof costs a few evaluations where proving costs 3
  /// * 7^levels, on the CPU unless the context demands the GPU. The pattern may be numbered
  /// differently from the certificate's.
  /// @throws ResourceError if the check would exceed the options' time or the context's memory.
  /// That says nothing of whether the certificate is true.
  /// @throws InvalidArgument if `options.bits` exceeds kMaxVerifyBits, or 126 for a sumcheck
  /// certificate, or 120 for one of a table.
  [[nodiscard]] Verdict verify(const Pattern& pattern, const Certificate& certificate,
                               const VerifyOptions& options = {},
                               const Context& context = {}) const;

  /// @brief As verify() of a pattern, for a query's whole answer. Its patterns must be in the
  /// certificate's order. It also throws InvalidArgument if the query contradicts itself.
  [[nodiscard]] Verdict verify(const Query& query, const Certificate& certificate,
                               const VerifyOptions& options = {},
                               const Context& context = {}) const;
  /// @brief What a certificate claims, with this graph's rows, as QueryPlan::run() would give it.
  /// Trust it only once verify() has accepted the certificate.
  /// @throws InvalidArgument if it has terms, and is about another graph.
  [[nodiscard]] Counts answer(const Certificate& certificate) const;

  /// @brief The cliques of every size, as camelot::clique_counts() gives them, with the same cost.
  [[nodiscard]] std::vector<Natural> clique_counts(const Context& context = {}) const {
    return camelot::clique_counts(graph_, context);
  }
  /// @brief The copies at each vertex, as camelot::vertex_counts() gives them, with the same cost
  /// and errors.
  [[nodiscard]] std::vector<Natural> vertex_counts(const Pattern& pattern,
                                                   const Context& context = {}) const {
    return camelot::vertex_counts(graph_, pattern, context);
  }
  /// @brief The copies at each edge, as camelot::edge_counts() gives them, with the same cost and
  /// errors.
  [[nodiscard]] std::vector<Natural> edge_counts(const Pattern& pattern,
                                                 const Context& context = {}) const {
    return camelot::edge_counts(graph_, pattern, context);
  }
  /// @brief Each vertex's graphlet degree vector, as camelot::vertex_orbits() gives it, with the
  /// same cost and errors.
  [[nodiscard]] OrbitCounts vertex_orbits(unsigned size, const Context& context = {}) const {
    return camelot::vertex_orbits(graph_, size, context);
  }
  /// @brief Each edge's, as camelot::edge_orbits() gives it, with the same cost and errors.
  [[nodiscard]] OrbitCounts edge_orbits(unsigned size, const Context& context = {}) const {
    return camelot::edge_orbits(graph_, size, context);
  }
  /// @brief Each connected pattern against random graphs, as camelot::motifs() gives it, with the
  /// same cost and errors.
  [[nodiscard]] std::vector<MotifRow> motifs(unsigned size, const MotifOptions& options = {},
                                             const Context& context = {}) const {
    return camelot::motifs(graph_, size, options, context);
  }

 private:
  Graph graph_;
};

/// @brief As SubgraphCounter, for weights: its "count" is an instance's value, modulo its prime.
class FormCounter {
 public:
  /// @brief A counter for `instance`, in time O(1).
  explicit FormCounter(classic::Instance instance) : instance_(std::move(instance)) {}

  /// @brief The instance.
  [[nodiscard]] const classic::Instance& instance() const noexcept { return instance_; }

  /// @brief The value, with no proof, as classic::direct_sum() finds it, in about n^6 products.
  [[nodiscard]] Natural count(const Context& context = {}) const;
  /// @brief The predicted time of count() on the context's CPU threads, found in time O(1).
  [[nodiscard]] double count_seconds(const Context& context = {}) const;
  /// @brief As SubgraphCounter::plan(), in time O(n^2).
  /// @throws InvalidArgument if the options ask for another scheme than the dense, or for more
  /// levels than 7 or than the prime allows: it must be at least 3 * 7^levels - 2.
  [[nodiscard]] ProofPlan plan(const ProofOptions& options = {}, const Context& context = {}) const;
  /// @brief The value with its proof: plan(), then ProofPlan::prove(), with their cost and errors.
  [[nodiscard]] Certificate prove(const ProofOptions& options = {},
                                  const Context& context = {}) const;
  /// @brief As SubgraphCounter::verify(), with the same cost and errors.
  [[nodiscard]] Verdict verify(const Certificate& certificate, const VerifyOptions& options = {},
                               const Context& context = {}) const;

 private:
  classic::Instance instance_;
};

}  // namespace camelot
