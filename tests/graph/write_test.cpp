#include "camelot/graph/write.hpp"

#include <zlib.h>

#include <cstring>

#include "core/files.hpp"
#include "graph/formats/formats.hpp"
#include "graph/graph_access.hpp"
#include "reading.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

using namespace camelot;
using test::mentions;

namespace {

const std::filesystem::path kStored = CAMELOT_FIXTURES "/cgraph1/everything.cgraph";
const ReadOptions kKeepAll{
    .directed = true, .colour_attribute = "club", .weights = "weight", .edge_colours = "kind"};

// What tests/fixtures/cgraph1 holds.
void check_everything(const GraphFile& file) {
  CHECK(test::drawn(file) == "Ann-Bo \"B\" Ann<Zoë, Z Bo \"B\">Zoë, Z <lone>");
  CHECK(file.weights == std::vector<std::string>{"0.5", "-2", "3", "7"});
  CHECK(file.graph == Graph::directed(4, {{0, 1}, {1, 0}, {1, 2}, {2, 0}})
                          .with_colours({"red", "blue", "red", ""})
                          .with_edge_colours({{0, 1}, {0, 1}, {1, 2}}, {"chem", "gap", "gap"}));
}

std::string resealed(std::string bytes) {
  const std::uint64_t crc =
      crc32(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size() - 8);
  std::memcpy(&bytes[bytes.size() - 8], &crc, 8);
  return bytes;
}

}  // namespace

// The file must never be regenerated.
TEST_CASE("a binary graph of version 1 opens, with what the options keep") {
  check_everything(read_graph_file(kStored, kKeepAll));
  const GraphFile mapped = detail::read_in_sizes(kStored, kKeepAll, {}, {.mapped = 1});
  check_everything(mapped);
  // Certificates number the vertices by their names.
  CHECK(detail::GraphAccess::by_names(mapped.graph).plain() == Graph(4, {{1, 2}, {2, 3}, {1, 3}}));
  const test::TemporaryFolder folder;
  write_graph(mapped, folder / "again.cgraph");
  CHECK(detail::read_file(folder / "again.cgraph", 1000) == detail::read_file(kStored, 1000));

  const GraphFile bare = read_graph_file(kStored);
  CHECK(bare.graph == Graph(4, {{0, 1}, {1, 2}, {0, 2}}));
  CHECK((bare.format == GraphFormat::cgraph && bare.directions_dropped && bare.weights_dropped));
  CHECK(read_each_graph(kStored, [&](const GraphFile& file) { CHECK(file.graph == bare.graph); }) ==
        1);
  CHECK(read_graph(kStored, {.edge_colours = "Kind"}).edge_colours(1, 0).size() == 2);
  CHECK_THROWS_WITH(read_graph(kStored, {.weights = "weight"}),
                    mentions("two weights: 0.5, and -2"));
  CHECK_THROWS_WITH(read_graph(kStored, {.colour_attribute = "team"}),
                    mentions("no attribute \"team\""));
  CHECK_THROWS_AS(read_graph(kStored, {.zeros = ZeroRule::drop}), InvalidArgument);
  write_graph(bare, folder / "bare.cgraph");
  CHECK(read_graph(folder / "bare.cgraph", {.directed = true}) ==
        Graph::directed(4, bare.graph.arcs()));
  CHECK_THROWS_WITH(read_graph(folder / "bare.cgraph", {.weights = "weight"}),
                    mentions("with no weights"));
}

TEST_CASE("a damaged, short or forged binary graph is refused") {
  const auto bytes = detail::read_file(kStored, 1000);
  ReadOptions options = kKeepAll;
  options.format = GraphFormat::cgraph;
  options.labels = LabelRule::text;
  // Every part of the lists is bound by another: they end after 48 + 5 * 8 + 6 * 4 + 6 bytes.
  constexpr std::size_t kStarts = 48, kListsEnd = 118;
  std::size_t wrongly_taken = 0, forged_lists = 0;
  const auto is_taken = [&](const std::string& changed) {
    try {
      return parse_graph(changed, options).graph.vertex_count() != 0;
    } catch (const ParseError&) {
      return false;
    }
  };
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    auto changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ (1 << at % 3));
    wrongly_taken += is_taken(changed) + is_taken(bytes.substr(0, at));
    forged_lists += is_taken(resealed(changed)) && at >= kStarts && at < kListsEnd;
  }
  CHECK(wrongly_taken == 0);
  CHECK(forged_lists == 0);
  auto one_sided = bytes, later = bytes;
  one_sided[92] = 3;  // The first vertex's second neighbour.
  CHECK_THROWS_WITH(parse_graph(resealed(one_sided)), mentions("two ends of an edge disagree"));
  later[8] = 2;
  CHECK_THROWS_WITH(parse_graph(later), mentions("has version 2"));
  CHECK_THROWS_WITH(parse_graph(resealed(bytes + std::string(8, '\0'))), mentions("to spare"));
}

TEST_CASE("each written format reads back as the same graph") {
  const test::TemporaryFolder folder;
  for (const std::string name :
       {"g.cgraph", "g.txt", "g.csv", "g.tsv", "g.mtx", "g.graph", "g.graphml"}) {
    for (const bool rich : {false, true}) {
      CAPTURE(name, rich);
      const bool directed = rich && name != "g.graph";
      GraphFile file{.graph = test::random_graph(30, 0.3, name.size()), .names = {30, 1}};
      auto rows = file.graph.edges();
      for (std::size_t i = 0; directed && i < rows.size(); i += 3)
        std::swap(rows[i].first, rows[i].second);
      if (directed) file.graph = Graph::directed(30, rows);
      for (std::size_t i = 0; rich && i < rows.size(); ++i)
        file.weights.push_back(std::to_string(101 + i));
      write_graph(file, folder / name, {.replace = Replace::anything});
      const auto back =
          read_graph_file(folder / name, {.directed = directed, .weights = rich ? "weight" : ""});
      CHECK(back.graph == file.graph);
      CHECK(back.weights == file.weights);
      CHECK(test::drawn(back) == test::drawn(file));
      CHECK(back.warnings.empty());
    }
  }
  const GraphFile everything = read_graph_file(kStored, kKeepAll);
  ReadOptions options{.directed = true,
                      .colour_attribute = "colour",
                      .weights = "weight",
                      .edge_colours = "colour"};
  write_graph(everything, folder / "all.graphml");
  check_everything(read_graph_file(folder / "all.graphml", options));
  write_graph(everything, folder / "all.csv", {.lossy = true});
  options.colour_attribute.clear();
  const auto table = read_graph_file(folder / "all.csv", options);
  CHECK(test::drawn(table) + " <lone>" == test::drawn(everything));
  CHECK(table.graph.edge_colours(0, 1).size() == 2);
  const GraphFile sides = parse_graph("1 1\n1 2\n2 1", {.bipartite = true});
  write_graph(sides, folder / "sides.cgraph");
  CHECK(*read_graph(folder / "sides.cgraph").sides() == std::vector{false, false, true, true});
  const GraphFile isolated{.graph = Graph(5, {{1, 3}, {3, 4}}), .names = {5, 1}};
  write_graph(isolated, folder / "isolated.txt");
  CHECK(read_graph(folder / "isolated.txt") == isolated.graph);
}

TEST_CASE("writing loses and replaces nothing unless it is told to") {
  using Losses = std::vector<std::string>;
  const GraphFile everything = read_graph_file(kStored, kKeepAll);
  CHECK(write_losses(everything, "g.csv") ==
        Losses{"its vertices' colours", "its isolated vertices"});
  CHECK(write_losses(everything, "g.metis").size() == 5);
  for (const char* rows :
       {"from,to\n=1+1,b\nb,c", "from,to\n\"a\nb\",c\nc,d", "from,to\na\xff,b\nb,c"})
    CHECK(write_losses(parse_graph(rows), "g.csv") == Losses{"its vertices' names"});
  CHECK(write_losses(parse_graph("-1 2\n2 3"), "g.csv").empty());
  CHECK(write_losses(parse_graph("1 1\n1 2", {.bipartite = true}), "g.graphml").size() == 2);
  const test::TemporaryFolder folder;
  CHECK_THROWS_WITH(write_graph(everything, folder / "g.mtx"), mentions("would not hold"));
  CHECK_THROWS_WITH(write_graph(everything, folder / "g.gml"),
                    mentions("formats that are written"));
  CHECK_THROWS_WITH(write_graph({.graph = everything.graph, .weights = {"1"}}, folder / "g.cgraph"),
                    mentions("1 weight for 4 arcs"));
  CHECK(std::filesystem::is_empty(folder.path()));
  write_graph(everything, folder / "g.cgraph");
  CHECK_THROWS_AS(write_graph({}, folder / "g.cgraph"), IoError);
  write_graph({}, folder / "g.cgraph", {.replace = Replace::anything});
  CHECK(read_graph(folder / "g.cgraph") == Graph());
}
