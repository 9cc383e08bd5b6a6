#include "mpi/counting.hpp"

#include <filesystem>
#include <iostream>

#include "camelot/job/mpi.hpp"
#include "camelot/job/mpi_count.hpp"
#include "camelot/sharing.hpp"
#include "graph/read/lines.hpp"

namespace camelot::cli {
namespace {

class RankSharing final : public Sharing {
 public:
  // Each rank reports its own failure.
  ~RankSharing() override { std::cerr.clear(); }

  Context join(const GraphArguments& arguments, const Context& asked) override {
    constexpr const char* kWork = "a count that ranks share";
    arguments.refuse("--each --explain --largest --gpus", kWork);
    if (arguments.input == "-")
      throw InvalidArgument(
          "every rank reads the graph, so it must be a file and not standard input");
    int threading = 0;  // The library's threads make no MPI calls.
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    if (!is_first()) std::cerr.setstate(std::ios::badbit);  // Its notes would be the first's again.
    return rank_context(arguments.device, asked);
  }
  [[nodiscard]] bool is_first() const override { return rank_ == 0; }
  [[nodiscard]] std::size_t size() const override { return size_; }
  Counts count(const Graph& graph, const Query& query, const AnswerFlags& flags,
               const Context& context, const std::function<void(const Forecast&)>& admit) override {
    if (flags.job.empty()) return mpi::count(graph, query, MPI_COMM_WORLD, context, admit);
    return mpi::count_in_job(flags.job, graph, query, MPI_COMM_WORLD, flags.work, context, admit);
  }
  std::vector<Natural> cliques(const Graph& graph, const AnswerFlags& flags,
                               const Context& context) override {
    if (flags.job.empty()) return mpi::clique_counts(graph, MPI_COMM_WORLD, context);
    return mpi::clique_counts_in_job(flags.job, graph, MPI_COMM_WORLD, flags.work, context);
  }

 private:
  int rank_ = 0, size_ = 0;
};

}  // namespace

Context rank_context(const DeviceFlags& flags, const Context& asked) {
  Context context = mpi::share_machine(MPI_COMM_WORLD, asked);
  if (flags.names_gpu()) context.gpu = asked.gpu;
  return context;
}

bool asks_for_count(int argc, char** argv) {
  std::error_code absent;
  return argc > 1 && detail::is_among(argv[1], "count census orbits cliques") &&
         !(std::filesystem::is_regular_file(std::filesystem::path(argv[1]) / "job", absent) &&
           (argc == 2 || argv[2][0] == '-'));
}

int count_on_ranks(Common& common, int argc, char** argv) {
  RankSharing sharing;
  common.sharing = &sharing;
  Commands commands(common, "camelot-mpi");
  add_count_command(commands);
  add_network_commands(commands);
  const int status = commands.run(argc, argv);
  if (sharing.size() != 0) MPI_Finalize();
  return status;
}

}  // namespace camelot::cli
