// The code for counts and certified tables that the manual and the reference show.
#include <sstream>

#include "camelot/camelot.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

TEST_CASE("the manual's counts") {
  const camelot::Graph graph = camelot::test::random_graph(6, 1, 0);
  std::ostringstream log;
  //! [count-plan]
  const camelot::CountPlan plan(graph, camelot::Pattern::parse("C6"));
  log << "about " << plan.forecast().seconds << " s\n";
  const camelot::Natural cycles = plan.count();
  //! [count-plan]
  CHECK(cycles == 60);

  //! [clique-counts]
  const auto cliques = camelot::clique_counts(graph);  // Of 1, 2, 3 ... vertices.
  //! [clique-counts]
  CHECK(cliques == std::vector<camelot::Natural>{6, 15, 20, 15, 6, 1});

  //! [local-counts]
  const auto triangle = camelot::Pattern::parse("triangle");
  const auto at_vertices = camelot::vertex_counts(graph, triangle);
  const auto at_edges = camelot::edge_counts(graph, triangle);  // As graph.edges() lists them.
  //! [local-counts]
  CHECK(at_vertices[0] == 10);
  CHECK(at_edges[0] == 4);

  //! [query]
  const std::vector<std::string> strengths(graph.edge_count(), "0.5");  // As graph.edges() go.
  const camelot::Query query{.patterns = {camelot::Pattern::parse("C4"), triangle},
                             .per = camelot::Per::vertex,
                             .weights = camelot::Weights::decimals(strengths)};
  const camelot::QueryPlan weighted(graph, query);
  log << weighted.explain();
  const camelot::Counts sums = weighted.run();
  const std::string triangles_at_0 = sums.text(0, 1);
  //! [query]
  CHECK(triangles_at_0 == "1.25");

  const std::vector<camelot::Graph> molecules{graph, camelot::Graph(3, {{0, 1}, {1, 2}})};
  //! [each]
  const camelot::Counts features = camelot::count_each(molecules, camelot::orbit_query(4));
  const std::size_t first_row = features.offsets()[1];  // Of the second graph.
  const std::uint64_t degree = features.words()[first_row * features.columns()];
  //! [each]
  CHECK(degree == 1);
}

TEST_CASE("the manual's listings") {
  const std::vector<camelot::Edge> arcs{{0, 1}, {1, 2}, {1, 3}, {0, 3}};
  const camelot::Graph wiring =
      camelot::Graph::directed(4, arcs).with_edge_colours(arcs, {"chem", "gap", "gap", "chem"});
  //! [typed-pattern]
  const auto relay = camelot::Pattern::parse("A>B:chem, B>C:chem|gap, no A>C");
  const auto same = camelot::Pattern::directed(3, {{0, 1}, {1, 2}})
                        .with_edge_colour({0, 1}, {"chem"})
                        .with_edge_colour({1, 2}, {"chem", "gap"})
                        .without({0, 2});
  //! [typed-pattern]
  CHECK(relay == same);

  //! [find]
  std::vector<camelot::Vertex> ends;
  camelot::find_copies(wiring, relay, [&](std::span<const camelot::Vertex> copy) {
    ends.push_back(copy[2]);   // The image of C.
    return ends.size() < 100;  // Whether to go on.
  });
  //! [find]
  CHECK(ends == std::vector<camelot::Vertex>{2});
}

TEST_CASE("the manual's certified table") {
  const camelot::SubgraphCounter counter(camelot::test::random_graph(6, 1, 0));
  std::ostringstream log;
  //! [certify-query]
  const camelot::Query query = camelot::orbit_query(4);
  const camelot::Certificate certificate = counter.certify(query);
  if (counter.verify(query, certificate).accepted) log << counter.answer(certificate).at(0, 3);
  //! [certify-query]
  CHECK(log.str() == "10");
}

TEST_CASE("the manual's count that resumes") {
  const camelot::Graph graph = camelot::test::random_graph(6, 1, 0);
  const camelot::test::TemporaryFolder scratch;
  const auto folder = scratch / "c6.job";
  //! [count job]
  const camelot::Query query{.patterns = {camelot::Pattern::parse("C6")}};
  const camelot::Counts counts = camelot::count_in_job(folder, graph, query);
  //! [count job]
  CHECK(counts.at(0, 0) == 60);
}
