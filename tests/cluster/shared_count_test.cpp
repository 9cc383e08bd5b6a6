// Every way of counting, shared among the ranks that run this, on the device that it names.
// The first prints "ok".
#include <iostream>

#include "camelot/core/error.hpp"
#include "camelot/count/census.hpp"
#include "camelot/job/mpi_count.hpp"
#include "count/all_maps.hpp"
#include "job/mpi/ranks.hpp"
#include "support/graphs.hpp"

using namespace camelot;

namespace {

int failures = 0;
Device device = Device::cpu;

void expect(bool holds, const std::string& what) {
  if (!holds) std::cerr << "FAILED: " << what << '\n', ++failures;
}

// Even the shortest pass is shared, and the ranks differ in their threads.
void check(int rank, const Graph& graph, const Query& query, const detail::Tactics& tactics = {}) {
  detail::MpiPeers peers(MPI_COMM_WORLD);
  peers.least_seconds = 0;
  detail::SharedCount count{.graph = graph, .query = &query, .tactics = tactics};
  const Context context{.device = device, .threads = 1U + rank % 2};
  const Counts counts(count_among(peers, count, context));
  // As a job that is saved after every lot of tasks, and then as one that has ended.
  static int jobs = 0;
  count.folder = "job" + std::to_string(++jobs), count.options.save_every = 0;
  const Counts saved(count_among(peers, count, context)), kept(count_among(peers, count, context));
  expect(std::ranges::equal(counts.words(), saved.words()), "a job");
  expect(std::ranges::equal(counts.words(), kept.words()), "a finished job");
  for (std::size_t column = 0; column < query.patterns.size(); ++column) {
    const auto sums = test::sum_all_maps<std::int64_t>(graph, query.patterns[column], query);
    for (std::size_t row = 0; row < sums.size(); ++row)
      expect(counts.at(row, column) == sums[row], query.patterns[column].text());
  }
}

void check_ways(int rank) {
  const Graph graph = test::random_graph(13, 0.5, 1);
  const auto maps = [](const char* pattern, Per per, Method method) {
    return Query{.patterns = {Pattern::parse(pattern)},
                 .per = per,
                 .counted = Counted::maps,
                 .method = method};
  };
  for (const Per per : {Per::graph, Per::vertex, Per::edge}) {
    check(rank, graph, maps("house", per, Method::eliminate));
    check(rank, graph, maps("K4", per, Method::eliminate));
    check(rank, graph, maps("diamond", per, Method::search));
    check(rank, graph, maps("K4", per, Method::pivot));
  }
  check(rank, graph, maps("C5", Per::graph, Method::automatic));
  Query census = census_query(4);
  census.counted = Counted::maps;
  check(rank, graph, census, {.one_pass = true});
  census = census_query(3, true);
  census.counted = Counted::maps;
  check(rank, Graph::directed(13, graph.edges()), census);

  // Known by formulas: the paths in a long cycle, which only a matcher takes, and stars past 2^64.
  std::vector<Edge> ring(60);
  for (Vertex v = 0; v < ring.size(); ++v) ring[v] = {v, (v + 1) % ring.size()};
  detail::MpiPeers peers(MPI_COMM_WORLD);
  peers.least_seconds = 0;
  const Query paths{.patterns = {Pattern::parse("P14")}, .per = Per::vertex};
  expect(Counts(count_among(peers, {Graph(60, ring), &paths}, {})).at(59, 0) == 14, "P14");
  const Query stars{.patterns = {Pattern::parse("star8"), Pattern::parse("C4")},
                    .method = Method::eliminate};
  expect(
      Counts(count_among(peers, {test::star_graph(3000), &stars}, {.device = device})).at(0, 0) ==
          test::binomial(3000, 7),
      "star8");
  const auto cliques = mpi::clique_counts(test::random_graph(80, 1, 0), MPI_COMM_WORLD);
  expect(cliques.size() == 80 && cliques[39] == test::binomial(80, 40), "the cliques of K80");
}

// A rank that fails or differs leaves none waiting.
void check_failures(int rank) {
  const auto throws = [](const std::string& cause, const auto& call) {
    try {
      call();
      expect(false, cause);
    } catch (const Error& error) {
      expect(std::string(error.what()).find(cause) != std::string::npos, error.what());
    }
  };
  const Query query{.patterns = {Pattern::parse("K3")}};
  throws("differ",
         [&] { (void)mpi::count(test::random_graph(9, 0.5, rank), query, MPI_COMM_WORLD); });
  throws("others the CPU", [&] {
    (void)mpi::count(Graph(3, {}), query, MPI_COMM_WORLD,
                     {.device = rank == 1 ? Device::gpu : Device::cpu});
  });
  for (const int failing : {0, 1}) {
    detail::MpiPeers peers(MPI_COMM_WORLD);
    const auto work = [&] {
      if (rank == failing) throw Error("on fire");
      while (peers.claim() < 1000) continue;
    };
    throws(rank == failing ? "on fire" : "rank " + std::to_string(failing) + " failed",
           [&] { peers.together([&] { peers.share(1000, work); }); });
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1 && std::string(argv[1]) == "gpu") device = Device::gpu;
  int threading = 0, rank = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  check_failures(rank);
  check_ways(rank);
  if (rank == 0 && failures == 0) std::cout << "ok\n";
  MPI_Finalize();
  return failures == 0 ? 0 : 1;
}
