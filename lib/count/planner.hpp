// The one planner of counts and censuses. It chooses the method and the device by predicted time.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "camelot/core/forecast.hpp"
#include "count/formulas/formulas.hpp"
#include "count/plan/searcher.hpp"

namespace camelot::detail {

// Counts some patterns of one size, all induced or all not.
class Planner {
 public:
  // Throws DeviceError if a GPU is demanded and none is usable.
  Planner(const Graph& graph, const std::vector<Pattern>& patterns, Context context,
          CountMethod method = CountMethod::automatic);
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;

  [[nodiscard]] Forecast forecast();
  [[nodiscard]] std::vector<Natural> run();

 private:
  // The formulas if there are any, else the searches if there are any, else one pass.
  struct Choice {
    std::optional<Formulas> formulas;
    std::vector<Search> searches;
    double one_pass_seconds = Searcher::kNever;
  };

  [[nodiscard]] unsigned size() const { return patterns_.front().vertex_count(); }
  void set_question(const Graph& graph, const std::vector<Pattern>& patterns);
  void plan();
  void plan_one_pass(double to_beat);
  void plan_formulas(double to_beat);
  void try_opposite_cliques();
  // On the clock, without setting up.
  [[nodiscard]] double seconds();
  [[nodiscard]] std::vector<Natural> run_choice();

  Context context_;
  CountMethod method_;
  std::vector<Pattern> patterns_;
  std::vector<Shape> shapes_;                  // Canonical. Empty unless formulas may be used.
  std::optional<std::vector<Natural>> known_;  // If the counts need no search.
  std::unique_ptr<Searcher> searcher_;
  Choice choice_;
};

// The induced patterns of a census, in its order.
[[nodiscard]] const std::vector<Pattern>& census_patterns(unsigned size);

}  // namespace camelot::detail
