#include "camelot/count/census.hpp"

#include <fstream>

#include "camelot/core/error.hpp"
#include "camelot/count/display.hpp"
#include "subsets.hpp"
#include "support/test.hpp"

using namespace camelot;

namespace {

std::vector<Natural> counts_of(const std::vector<CensusRow>& rows) {
  std::vector<Natural> counts;
  counts.reserve(rows.size());
  for (const auto& row : rows) counts.push_back(row.count);
  return counts;
}

Natural count_of(const std::vector<CensusRow>& rows, const std::string& text) {
  const auto wanted = Pattern::parse(text);
  return std::ranges::find_if(rows, [&](auto& row) { return row.pattern.isomorphic(wanted); })
      ->count;
}

}  // namespace

TEST_CASE("the directed census agrees with looking at every set of vertices", "[directed]") {
  const unsigned size = GENERATE(3, 4);
  const auto patterns = census(Graph::directed(0, {}), size, {});
  REQUIRE(patterns.size() == (size == 3 ? 16 : 218));
  std::map<unsigned, std::size_t> row_of;
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    test::add_numberings(row_of, patterns[i].pattern, 0, i);
  }
  REQUIRE(row_of.size() == 1U << size * (size - 1));

  for (const Vertex n : {0, 2, 3, 4, 5, 20}) {
    for (const unsigned percent : {0, 10, 30, 50, 80, 100}) {
      CAPTURE(size, n, percent);
      const auto graph = test::random_digraph(n, percent, n + percent);
      std::vector<Natural> expected(patterns.size());
      test::for_each_subset(n, size, [&](const test::Tuple& subset) {
        expected[row_of.at(test::arc_bits(graph, subset))] += 1;
      });
      CHECK(counts_of(census(graph, size, {})) == expected);
    }
  }
}

TEST_CASE("the directed census is the same on several threads", "[directed]") {
  const auto graph = test::random_digraph(200, 10, 1);
  CHECK(counts_of(census(graph, 4, {.threads = 3})) == counts_of(census(graph, 4, {.threads = 1})));
}

TEST_CASE("the directed census is exact at a hub", "[directed]") {
  constexpr Vertex kLeaves = 150'000;
  std::vector<Edge> arcs;
  for (Vertex leaf = 1; leaf <= kLeaves; ++leaf) arcs.emplace_back(0, leaf);
  const auto rows = census(Graph::directed(kLeaves + 1, arcs), 4, {});
  CHECK(rows.front().count == test::binomial(kLeaves, 4));  // Over 2^64.
  CHECK(count_of(rows, "0>1,0>2,0>3") == test::binomial(kLeaves, 3));
  CHECK(std::ranges::count(counts_of(rows), Natural(0)) == 216);
}

TEST_CASE("the directed census keeps to its limits and its context", "[directed]") {
  const auto graph = test::random_digraph(50, 20, 1);
  const std::atomic<bool> cancel{true};
  CHECK_THROWS_WITH(census(graph, 5, {}), test::mentions("size 3 or 4, got 5"));
  CHECK_THROWS_AS(census(graph, 4, {.memory_budget = 1000}), ResourceError);
  CHECK_THROWS_AS(census(graph, 4, {.cancel = &cancel}), Cancelled);
}

TEST_CASE("triads have their usual names and order", "[directed]") {
  std::string names;
  for (const auto& row : census(Graph::directed(0, {}), 3, {})) {
    names += common_name(row.pattern) + ' ';
  }
  CHECK(names == "003 012 102 021D 021U 021C 111D 111U 030T 030C 201 120D 120U 120C 210 300 ");
  // As Holland and Leinhardt draw them.
  for (const auto& [text, name] : std::map<std::string, std::string>{{"0<1,1>2", "021D"},
                                                                     {"0>1,1<2", "021U"},
                                                                     {"0<>1,1<2", "111D"},
                                                                     {"0<>1,1>2", "111U"},
                                                                     {"0>1,1<2,0>2", "030T"},
                                                                     {"0<1,1>2,0<>2", "120D"},
                                                                     {"0>1,1<2,0<>2", "120U"},
                                                                     {"0>1,1>2,0<>2", "120C"}}) {
    CHECK(common_name(Pattern::parse(text)) == name);
  }
}

TEST_CASE("the triads of a real graph are igraph's", "[directed][data]") {
  const auto folder = test::data("graphs");
  std::ifstream file(folder / "email-Eu-core.txt");
  std::vector<Edge> arcs;
  for (Edge arc; file >> arc.first >> arc.second;) arcs.push_back(arc);
  const auto rows = census(Graph::directed(1005, arcs), 3, {});
  const auto table = test::read_table(folder / "email-triads.tsv");
  REQUIRE(table.size() == 13);
  for (const auto& row : table) CHECK(to_string(count_of(rows, row[0])) == row[1]);
}
