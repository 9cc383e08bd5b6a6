#include <optional>

#include "camelot/core/error.hpp"
#include "camelot/job/mpi_count.hpp"
#include "job/mpi/ranks.hpp"

namespace camelot {
namespace {

detail::CountTable count_on(MPI_Comm ranks, detail::SharedCount count, Context context) {
  bool only_preferred = false;  // Whether the plan has taken GPUs that nobody demanded.
  count.admit = [&, admit = count.admit](const Forecast& forecast) {
    if (admit) admit(forecast);
    only_preferred = forecast.device == Device::gpu && context.device == Device::automatic;
  };
  try {
    detail::MpiPeers peers(ranks);
    return count_among(peers, count, context);
  } catch (const std::exception& failure) {
    const bool had_no_room =
        only_preferred && dynamic_cast<const ResourceError*>(&failure) != nullptr;
    if (detail::MpiPeers(ranks).most(had_no_room ? 1 : 0) == 0) throw;
  }
  context.device = Device::cpu;
  detail::MpiPeers peers(ranks);
  return count_among(peers, count, context);
}

}  // namespace

detail::CountTable detail::count_among(MpiPeers& peers, const SharedCount& count,
                                       const Context& context) {
  std::optional<CountTable> table;
  peers.together([&] { table = count_as_team(peers, count, context); });
  return std::move(*table);
}

Counts mpi::count(const Graph& graph, const Query& query, MPI_Comm ranks, const Context& context,
                  const std::function<void(const Forecast&)>& admit) {
  return Counts(count_on(ranks, {graph, &query, admit}, context));
}

std::vector<Natural> mpi::clique_counts(const Graph& graph, MPI_Comm ranks,
                                        const Context& context) {
  return naturals_of(count_on(ranks, {graph.plain()}, context));
}

Counts mpi::count_in_job(const std::filesystem::path& folder, const Graph& graph,
                         const Query& query, MPI_Comm ranks, const WorkOptions& options,
                         const Context& context,
                         const std::function<void(const Forecast&)>& admit) {
  return Counts(count_on(ranks, {graph, &query, admit, folder, options}, context));
}

std::vector<Natural> mpi::clique_counts_in_job(const std::filesystem::path& folder,
                                               const Graph& graph, MPI_Comm ranks,
                                               const WorkOptions& options, const Context& context) {
  return naturals_of(count_on(ranks, {graph.plain(), nullptr, {}, folder, options}, context));
}

}  // namespace camelot
