// `mpirun -n RANKS camelot-mpi JOB`: what `camelot work JOB` does, spread over MPI ranks.
#include "camelot/job/mpi.hpp"
#include "core/integer.hpp"
#include "mpi/counting.hpp"
#include "support/program.hpp"

namespace camelot::cli {
namespace {

int run(int argc, char** argv) {
  std::string folder;
  DeviceFlags device;
  WorkOptions options;
  CommandLine line(
      "camelot-mpi",
      "Compute a job's due shards on MPI ranks. In place of JOB, count, census, orbits or cliques "
      "shares that command of camelot among them.");
  line.text("JOB", folder, "The job's folder: shared, or a copy on each machine", Need::required);
  line.seconds(
      "--save-every", [&](double seconds) { options.save_every = seconds; },
      "Time between saves (default: 2)");
  device.add_to(line);
  if (!line.parse(argc, argv)) return kDone;

  int threading = 0;  // The library's threads make no MPI calls.
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
  const Context context = rank_context(device, device.context());
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (rank == 0) {
    const Job job = Job::open(folder, context);
    const std::size_t share = detail::ceil_div(job.due_shards(context).size(), ranks);
    note("each of " + quantity(ranks, "rank") + ": up to " + quantity(share, "shard") + ", " +
         describe(job.forecast(share, context), context));
  }
  const auto finished = mpi::work(folder, MPI_COMM_WORLD, options, context);
  if (rank == 0) note("finished " + quantity(finished.size(), "shard"));
  MPI_Finalize();
  return kDone;
}

}  // namespace
}  // namespace camelot::cli

int main(int argc, char** argv) {
  namespace cli = camelot::cli;
  cli::Common common;
  const auto run = [&] {
    return cli::asks_for_count(argc, argv) ? cli::count_on_ranks(common, argc, argv)
                                           : cli::run(argc, argv);
  };
  const int status = cli::run_program("camelot-mpi", run,
                                      [&](const std::string& message) { common.report(message); });
  int begun = 0;
  int ended = 0;
  MPI_Initialized(&begun);
  MPI_Finalized(&ended);
  // Some launchers, such as srun, let the other ranks wait for ever for one that only exits.
  if (begun != 0 && ended == 0) MPI_Abort(MPI_COMM_WORLD, status);
  return status;
}
