// Counts that save their progress, and resume.
#include "camelot/job/count_job.hpp"

#include <atomic>

#include "camelot/core/error.hpp"
#include "camelot/count/census.hpp"
#include "camelot/count/orbits.hpp"
#include "camelot/graph/read.hpp"
#include "camelot/job/job.hpp"
#include "core/files.hpp"
#include "count/all_maps.hpp"
#include "job/count/folder.hpp"
#include "job/count/shared.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

namespace camelot {
namespace {

namespace fs = std::filesystem;
using test::mentions;

// Even the shortest pass is saved, after each task. The run is cancelled at save number `stop`.
std::optional<Counts> run_job(detail::SharedCount count, const fs::path& folder, std::size_t stop,
                              unsigned threads = 1, std::vector<std::uint64_t>* seen = nullptr) {
  detail::LoneProcess alone;
  alone.least_seconds = 0;
  count.folder = folder, count.options.save_every = 0;
  std::atomic<bool> cancel{false};
  const auto progress = [&](const Progress& at) {
    if (seen != nullptr) seen->push_back(at.done);
    cancel = --stop == 0;
  };
  try {
    return Counts(count_as_team(alone, count,
                                {.device = test::context().device,
                                 .threads = threads,
                                 .progress = progress,
                                 .cancel = &cancel}));
  } catch (const Cancelled&) {
    return std::nullopt;
  }
}

Counts with_kills(const detail::SharedCount& count) {
  const test::TemporaryFolder folder;
  for (unsigned run = 0;; ++run) {
    if (auto counts = run_job(count, folder / "job", 1 + run, 1 + run % 3)) {
      CHECK(run > 0);
      return *counts;
    }
  }
}

void check_job_against_maps(const Graph& graph, const Query& query,
                            const detail::Tactics& tactics = {}) {
  CAPTURE(query.patterns[0].text(), query.per, query.method);
  const Counts counts = with_kills({.graph = graph, .query = &query, .tactics = tactics});
  for (std::size_t column = 0; column < query.patterns.size(); ++column) {
    const auto sums = test::sum_all_maps<std::int64_t>(graph, query.patterns[column], query);
    for (std::size_t row = 0; row < sums.size(); ++row) CHECK(counts.at(row, column) == sums[row]);
  }
}

std::vector<fs::path> saved_files(const fs::path& job) {
  std::vector<fs::path> files(fs::directory_iterator(job / "shards"), {});
  std::ranges::sort(files);
  return files;
}

void flip_middle(const fs::path& file) {
  auto bytes = detail::read_file(file, 1 << 20);
  bytes[bytes.size() / 2] ^= 1;
  detail::write_file(file, bytes);
}

TEST_CASE("every way of counting resumes, on other threads", "[device]") {
  const Graph graph = test::random_graph(11, 0.5, 1);
  const auto maps = [](const char* pattern, Per per, Method method) {
    return Query{{Pattern::parse(pattern)}, per, false, Counted::maps, {}, {}, method};
  };
  for (const Per per : {Per::graph, Per::vertex, Per::edge}) {
    check_job_against_maps(graph, maps("house", per, Method::eliminate));
    check_job_against_maps(graph, maps("diamond", per, Method::search));
    check_job_against_maps(graph, maps("K4", per, Method::pivot));
  }
  check_job_against_maps(graph, maps("C5", Per::graph, Method::automatic));
  Query census = census_query(4);
  census.counted = Counted::maps;
  check_job_against_maps(graph, census, {.one_pass = true});
  census.method = Method::eliminate;
  check_job_against_maps(graph, census);
  census = census_query(3, true);
  census.counted = Counted::maps;
  check_job_against_maps(Graph::directed(11, graph.edges()), census);
  CHECK(with_kills({test::random_graph(80, 1, 0)}).at(0, 39) == test::binomial(80, 40));

  // Each of the ten triangles of K5 weighs this cubed, which takes several primes.
  const std::vector<std::string> weights(10, "-10000000000.5");
  const Query weighted{.patterns = {Pattern::parse("K3")}, .weights = Weights::decimals(weights)};
  CHECK(with_kills({test::random_graph(5, 1, 0), &weighted}).text(0, 0) ==
        "-10000000001500000000075000000001.25");
}

TEST_CASE("passes of many tasks resume in their middle", "[device]") {
  const Graph graph = test::random_graph(50, 0.15, 4);
  Query orbits = orbit_query(4);
  orbits.method = Method::eliminate;
  const Query matched{{Pattern::parse("0-1,1-2,2-3,no 0-2")},
                      Per::edge,
                      false,
                      Counted::copies,
                      {},
                      {},
                      Method::search};
  for (const Query& query : {orbits, matched}) {
    const test::TemporaryFolder folder;
    std::vector<std::uint64_t> seen;
    const auto counts = run_job({graph, &query}, folder / "job", 0, 2, &seen);
    CHECK(std::ranges::max(seen) > 1);
    CHECK(std::ranges::equal(counts->words(), QueryPlan(graph, query).run().words()));
  }
}

TEST_CASE("the jobs of counts of version 1 give their answers") {
  const test::TemporaryFolder folder;
  fs::copy(CAMELOT_FIXTURES "/count1", folder / "old", fs::copy_options::recursive);
  const GraphFile file = read_graph_file(folder / "old" / "graph.csv", {.weights = "weight"});
  const Query query{.patterns = {Pattern::parse("K3"), Pattern::parse("P3")},
                    .per = Per::vertex,
                    .weights = Weights::decimals(file.weights)};
  const auto refuse = [](const Forecast&) { throw Error("counted again"); };
  const Counts counts =
      count_in_job(folder / "old" / "weighted", file.graph, query, {}, {}, refuse);
  CHECK(counts.text(1, 0) == "-3");
  CHECK(counts.text(1, 1) == "-49999999999999999988.5");
  CHECK(clique_counts_in_job(folder / "old" / "cliques", file.graph) ==
        std::vector<Natural>{4, 5, 2});
  CHECK_THROWS_WITH(Job::open(folder / "old" / "cliques"), mentions("the job of a count"));
}

TEST_CASE("half-done jobs of version 1 end with the right answers") {
  const test::TemporaryFolder folder;
  fs::copy(CAMELOT_FIXTURES "/count1_half_done", folder / "old", fs::copy_options::recursive);
  const Graph graph = read_graph(folder / "old" / "graph.g6");
  std::vector<std::uint64_t> cliques(8);
  const auto extend = [&](const auto& self, std::vector<Vertex> members) -> void {
    for (Vertex v = members.empty() ? 0 : members.back() + 1; v < graph.vertex_count(); ++v) {
      if (!std::ranges::all_of(members, [&](Vertex u) { return graph.adjacent(u, v); })) continue;
      ++cliques.at(members.size());
      members.push_back(v), self(self, members), members.pop_back();
    }
  };
  extend(extend, {});
  // These go on in any release, since no plan has a say in what they save.
  for (const std::string name : {"cliques", "K4", "K6"}) {
    const Query query{.patterns = {Pattern::parse(name == "cliques" ? "K2" : name)}};
    std::vector<std::uint64_t> seen;
    const auto counts =
        run_job({graph, name == "cliques" ? nullptr : &query}, folder / "old" / name, 0, 2, &seen);
    CHECK(seen.at(0) == 13);
    const std::size_t first = name == "cliques" ? 0 : query.patterns[0].vertex_count() - 1;
    CHECK(
        std::ranges::equal(counts->words(), std::span(cliques).subspan(first, first == 0 ? 8 : 1)));
  }
  // Its passes are another release's.
  const Query cycles{.patterns = {Pattern::parse("C5")}, .counted = Counted::maps};
  CHECK(count_in_job(folder / "old" / "C5", graph, cycles).at(0, 0) ==
        test::sum_all_maps<std::int64_t>(graph, cycles.patterns[0], cycles)[0]);
}

TEST_CASE("saved cliques are used only in their own order, and if they are well formed") {
  const test::TemporaryFolder folder;
  const Graph graph = test::random_graph(20, 1, 0);
  const Query query{.patterns = {Pattern::parse("K5")}};
  // The words changed are of the order, the run, the parts, those done, and a count's length.
  for (const auto& [place, word] : {std::pair(0, 1), {4, 0}, {5, 21}, {6, 21}, {7, 9}}) {
    const auto job = folder / std::to_string(place);
    CHECK(!run_job({graph, &query}, job, 10));
    {
      const detail::CountFolder held(job, *detail::read_count_job(job));
      auto words = held.read_cliques().value();
      words.at(place) = word;
      held.save_cliques(words);
    }
    std::vector<std::uint64_t> seen;
    CHECK(run_job({graph, &query}, job, 0, 1, &seen)->at(0, 0) == test::binomial(20, 5));
    CHECK(seen.at(0) == 0);
    CHECK(saved_files(job).size() == 1);
  }
}

TEST_CASE("a count's job keeps its progress, and trusts no damaged or foreign file") {
  const test::TemporaryFolder folder;
  const Graph graph = test::random_graph(12, 0.5, 2), other = test::random_graph(12, 0.5, 3);
  Query query{.patterns = {Pattern::parse("C6")}, .method = Method::search};
  const auto expected = QueryPlan(graph, query).run().at(0, 0);
  const auto resumes_at = [&](const char* job) {
    std::vector<std::uint64_t> seen;
    CHECK(!run_job({graph, &query}, folder / job, 5, 1, &seen));
    return seen.at(0);
  };
  CHECK(resumes_at("a") == 0);
  CHECK(resumes_at("a") == 4);
  CHECK_THROWS_WITH(count_in_job(folder / "a", other, query), mentions("another graph"));
  CHECK_THROWS_WITH(count_in_job(folder / "a", graph, {{query.patterns[0].induced()}}),
                    mentions("another question"));
  CHECK_THROWS_WITH(clique_counts_in_job(folder / "a", graph), mentions("another question"));
  CHECK_THROWS_WITH(
      count_in_job(folder / "a", graph,
                   {query.patterns, Per::graph, false, Counted::copies, {}, {}, Method::eliminate}),
      mentions("another plan"));
  CHECK_THROWS_WITH(count_in_job(folder / "a" / "shards", graph, query), mentions("not empty"));
  {
    const detail::CountFolder held(folder / "a", *detail::read_count_job(folder / "a"));
    CHECK_THROWS_WITH(count_in_job(folder / "a", graph, query), mentions("another process"));
  }

  for (const std::size_t damaged : {0, 1}) {
    flip_middle(saved_files(folder / "a").at(damaged));
    CHECK(resumes_at("a") == 0);
  }
  CHECK(!run_job({other, &query}, folder / "b", 5));
  const auto replace_shards = [&] {
    fs::copy(folder / "b" / "shards", folder / "a" / "shards",
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  };
  replace_shards();
  CHECK(run_job({graph, &query}, folder / "a", 0)->at(0, 0) == expected);
  REQUIRE(saved_files(folder / "a").size() == 1);

  const auto counts_again = [&](const WorkOptions& options = {}) {
    bool counted = false;
    const auto admit = [&](const Forecast&) { counted = true; };
    CHECK(count_in_job(folder / "a", graph, query, options, {}, admit).at(0, 0) == expected);
    return counted;
  };
  CHECK(!counts_again());
  CHECK(counts_again({.redo = true}));
  flip_middle(saved_files(folder / "a")[0]);
  CHECK(counts_again());
  CHECK(run_job({other, &query}, folder / "b", 0)->at(0, 0) != expected);
  replace_shards();
  CHECK(counts_again());
  flip_middle(folder / "a" / "job");
  CHECK_THROWS_WITH(count_in_job(folder / "a", graph, query), mentions("checksum"));
}

}  // namespace
}  // namespace camelot
