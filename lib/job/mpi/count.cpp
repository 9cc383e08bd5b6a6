#include <optional>

#include "camelot/job/mpi_count.hpp"
#include "job/mpi/ranks.hpp"

namespace camelot {
namespace {

detail::CountTable count_on(MPI_Comm ranks, const detail::SharedCount& count,
                            const Context& context) {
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
