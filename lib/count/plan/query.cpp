#include "camelot/count/query.hpp"

#include "core/text.hpp"
#include "count/plan/planner.hpp"

namespace camelot {

using namespace detail;

const char* to_string(Method method) noexcept {
  constexpr std::array kNames{"auto", "eliminate", "search", "pivot"};
  return kNames[static_cast<std::size_t>(method)];
}

QueryPlan::QueryPlan(const Graph& graph, const Query& query, const Context& context)
    : planner_(std::make_shared<Planner>(graph, query, context)) {}

Forecast QueryPlan::forecast() const { return planner_->forecast(); }
std::vector<PlanStep> QueryPlan::steps() const { return planner_->steps(); }
Counts QueryPlan::run() const { return Counts(planner_->run()); }

std::string QueryPlan::explain() const {
  std::string lines;
  for (const auto& [method, device, seconds, what] : steps()) {
    lines += text("{} on the {}, {:.2g} s: {}\n", to_string(method),
                  device == Device::gpu ? "GPU" : "CPU", seconds, what);
  }
  const Forecast all = forecast();
  return lines +
         text("forecast: {:.2g} s with {}, and {}{}\n", all.seconds,
              quantity(thread_count(planner_->context()), "thread"), format_bytes(all.host_bytes),
              all.device == Device::gpu ? text(", and {} on the GPU", format_bytes(all.gpu_bytes))
                                        : "");
}

}  // namespace camelot
