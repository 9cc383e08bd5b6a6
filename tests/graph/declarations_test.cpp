// What a file declares is believed: sizes, directions, id spaces and weights of 0.
#include "graph/graph_access.hpp"
#include "reading.hpp"
#include "support/test.hpp"

using namespace camelot;
using test::drawn;
using test::mentions;

namespace {

// " / " separates lines.
GraphFile read(std::string text, const ReadOptions& options = {}) {
  for (auto at = text.find(" / "); at != text.npos; at = text.find(" / "))
    text.replace(at, 3, "\n");
  return parse_graph(text + '\n', options);
}

}  // namespace

TEST_CASE("declared vertices count", "[declared]") {
  CHECK(drawn(read("# Nodes: 5 Edges: 3 / 1 2 / 2 3 / 1 3")) == "1-2 1-3 2-3 4 5");
  CHECK(drawn(read("# 4 vertices, 2 edges / 0 1 / 1 3")) == "0-1 1-3 2");
  CHECK(drawn(read("# Number of nodes: 3 / a b")) == "a-b unnamed 1");
  CHECK(drawn(read("% sym unweighted / % 1 3 3 / 1 2")) == "1-2 3");
  CHECK(read("% bip unweighted / % 2 3 4 / 1 1 / 2 1").graph.vertex_count() == 7);
  CHECK(read("# Nodes: 5 Edges: 0").graph.vertex_count() == 5);
  CHECK(drawn(read("# cut from a graph of 9 nodes / 1 2")) == "1-2");
  CHECK_THROWS_WITH(read("# Nodes: 2 Edges: 2 / 1 2 / 2 3"), mentions("2 vertices are declared"));

  const auto orca = "6 4 / 0 1 / 1 2 / 0 2 / 2 3";
  CHECK_THROWS_WITH(read(orca), mentions("numbers of vertices and edges"));
  CHECK(drawn(read(orca, {.header = true})) == "0-1 0-2 1-2 2-3 4 5");
  CHECK(drawn(read(orca, {.header = false})) == "0-1 0-2 1-2 2-3 4-6");
  CHECK_THROWS_WITH(read("6 / 0 1 / 1 2", {.header = true}), mentions("# Nodes: 6"));
}

TEST_CASE("a file that was cut short is refused", "[declared]") {
  const char* text =
      GENERATE("# Nodes: 4 Edges: 6 / 1 2 / 1 3 / 2 3",
               "% sym positive / % 6 4 4 / 1 2 / 1 3 / 2 3", "p edge 4 6 / e 1 2 / e 1 3 / e 2 3",
               "p tw 4 5 / 1 2 / 1 3 / 2 3", "*Vertices 4 / *Edges 6 / 1 2 / 1 3 / 2 3",
               "# Nodes: 4 Edges: 4 / 1 2 / 2 1 / 1 3 / 3 1 / 2 3");
  CAPTURE(text);
  CHECK_THROWS_WITH(read(text), mentions("cut short"));
  CHECK(read(text, {.ignore_sizes = true}).graph.edge_count() == 3);
  CHECK_THROWS_WITH(read("*Vertices 4 / 1 a / 2 b"), mentions("cut short"));
  CHECK_THROWS_WITH(read("6 9 / 0 1 / 1 2 / 0 2 / 2 3", {.header = true}), mentions("cut short"));
  CHECK_THROWS_WITH(parse_graph("1 2 0.5\n2 3 0.5\n3 4 0.5\n4 1"), mentions("cut short"));
}

TEST_CASE("edges may be declared as rows, half the rows or distinct pairs", "[declared]") {
  for (const char* declared : {"7", "6", "3", "4"}) {
    CHECK(drawn(read(std::string("# Edges: ") + declared +
                     " / 1 2 / 2 1 / 2 3 / 3 2 / 1 3 / 3 1 / 3 3")) == "1-2 1-3 2-3");
  }
}

TEST_CASE("arcs lead the way that the file says", "[declared]") {
  const ReadOptions directed{.directed = true};
  for (const char* text :
       {"tail,head / 1,2 / 1,3", "post,pre / 2,1 / 3,1", "head,relation,tail / 1,is,2 / 1,is,3",
        ":END_ID,:TYPE,:START_ID / 2,A,1 / 3,A,1"}) {
    CHECK(drawn(read(text, directed)) == "1>2 1>3");
    CHECK(read(text).directions_dropped);
  }
  CHECK_THROWS_WITH(read("head,tail / 1,2 / 1,3", directed), mentions("tail to its head"));
  CHECK(
      drawn(read(
          "graph [ directed 1 node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 directed 0 ] ]",
          directed)) == "0-1");
  CHECK(drawn(read("graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 directed 1 ] ]",
                   directed)) == "0>1");
  CHECK(read("1 2 / 2 3").directions == Directions::possible);
  CHECK(read("%%MatrixMarket matrix coordinate pattern general / 2 2 2 / 1 2 / 2 1").directions ==
        Directions::none);
}

TEST_CASE("other layouts are not taken for lists of edges", "[declared]") {
  CHECK(drawn(read("4 / 3 1 2 3 / 3 0 2 3 / 3 0 1 3 / 3 0 1 2")) == "0-1 0-2 0-3 1-2 1-3 2-3");
  CHECK_THROWS_WITH(read("3 / 7 2 1 2 / 7 1 0 / 8 1 0"), mentions("LAD with labels"));
  CHECK(drawn(read("p tw 3 3 / 1 2 / 2 3 / 1 3")) == "1-2 1-3 2-3");
  const auto films = read(":START_ID(Person),:END_ID(Movie) / 1,2 / 2,3 / 3,1");
  CHECK(films.graph.vertex_count() == 6);
  CHECK(films.graph.sides() != nullptr);
  CHECK(read(":START_ID(Person),:END_ID(Person) / 1,2 / 2,3 / 3,1").graph.vertex_count() == 3);
  for (const char* text : {"0,1,2,2 / 1,2,0,3", "0 1 2 / 1 2 0", "source,0,1,2 / target,1,2,0",
                           "0,1,2,2,3,4 / 1,2,0,3,4,0 / 5,5,5,6,6,6"}) {
    CHECK_THROWS_WITH(read(text), mentions("transpose"));
  }
  const ReadOptions list{.format = GraphFormat::adjacency_list};
  CHECK(drawn(read("a b c #hub / b c", list)) == "a-b a-c b-c");
  CHECK(drawn(read("a b #ai / #ai b", list)) == "#ai-a #ai-b a-b");
  CHECK_THROWS_WITH(read("a b #ai / c d #ai", list), mentions("a vertex or start a remark"));
}

TEST_CASE("a weight of 0 has one rule", "[declared]") {
  const char* text = GENERATE(
      "source,target,weight / 1,2,1 / 2,3,1 / 1,3,0", "1 2 5 / 2 3 7 / 1 3 0.0",
      "a;b;year;weight / 1;2;0;0,5 / 2;3;0;1,5 / 1;3;7;0,0",
      "1 2 {'weight': 2} / 2 3 {} / 1 3 {'weight': 0.0}",
      "%%MatrixMarket matrix coordinate real symmetric / 3 3 3 / 2 1 1 / 3 2 1 / 3 1 0e0",
      "p edge 3 3 / e 1 2 1 / e 2 3 1 / e 1 3 0", "3 3 1 / 2 1 3 0 / 1 1 3 1 / 2 1 1 0 / % METIS",
      "*Vertices 3 / *Edges / 1 2 1 / 2 3 / 1 3 0",
      "graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 ] edge [ source "
      "2 target 3 ] "
      "edge [ source 1 target 3 value 0 ] ]",
      "<graphml><key id='w' for='edge' attr.name='weight'><default>1</default></key><graph><node "
      "id='1'/><node id='2'/>"
      "<node id='3'/><edge source='1' target='2'/><edge source='2' target='3'/>"
      "<edge source='1' target='3'><data key='w'>0</data></edge></graph></graphml>");
  CAPTURE(text);
  ReadOptions options;
  if (std::string_view(text).ends_with("METIS")) options.format = GraphFormat::metis;
  if (std::string_view(text).starts_with("a;b")) options.header = true;
  CHECK_THROWS_WITH(read(text, options), mentions("weight 0"));
  options.zeros = ZeroRule::keep;
  CHECK(drawn(read(text, options)) == "1-2 1-3 2-3");
  options.zeros = ZeroRule::drop;
  CHECK(drawn(read(text, options)) == "1-2 2-3");
}

TEST_CASE("a 0 that is no weight of an edge is passed over", "[declared]") {
  CHECK(drawn(read("source,target,time / 1,2,0")) == "1-2");
  CHECK(drawn(read("1 2 7 / 3 3 0")) == "1-2 3");
}

TEST_CASE("the first rules of reading give the graphs that they gave", "[declared]") {
  const ReadOptions first{.directed = true, .reading = 1};
  CHECK(drawn(read("# Nodes: 5 Edges: 9 / 1 2", first)) == "1>2");
  CHECK(drawn(read("tail,head / 1,2 / 1,3", first)) == "1<2 1<3");
  CHECK(drawn(read("6 4 / 0 1 / 1 2 / 0 2 / 2 3", first)) == "0>1 0>2 1>2 2>3 4<6");
  CHECK(drawn(read("0,1,2,2 / 1,2,0,3", first)) == "0>1 1>2");
  CHECK(drawn(read("source,target,weight / a,b,0", first)) == "a>b");
  CHECK(drawn(read(":START_ID(Person),:END_ID(Movie) / 1,2 / 2,3 / 3,1", first)) == "1>2 1<3 2>3");
  CHECK(
      drawn(read(
          "graph [ directed 1 node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 directed 0 ] ]",
          first)) == "0>1");
  CHECK(read("a b c #hub / b c", {.format = GraphFormat::adjacency_list, .reading = 1})
            .graph.vertex_count() == 4);
}

TEST_CASE("valid files of other programs are read", "[declared]") {
  CHECK(drawn(read("3 7 100 / 1 2 3 / 1 3 / 1 2")) == "1-2 1-3 2-3");
  CHECK(drawn(read("graph [ / node [ / id Jean Valjean / ] / node [ id Cosette x 1 ] / edge [ "
                   "source Jean Valjean target Cosette ] ]")) == "Cosette-Jean Valjean");
  const auto xml = [](const std::string& encoding, const std::string& name) {
    return "<?xml version='1.0' encoding='" + encoding + "'?><graphml><graph><node id='" + name +
           "'/></graph></graphml>";
  };
  CHECK(drawn(read(xml("utf8", "\xe2\x82\xac"))) == "\xe2\x82\xac");
  CHECK(drawn(read(xml("windows-1252", "\x80"))) == "\xe2\x82\xac");
  CHECK_THROWS_WITH(read(xml("runes", "a")), mentions("encoding \"runes\""));
}

TEST_CASE("a number of edges that the digest cannot hold is refused", "[declared]") {
  CHECK(detail::GraphAccess::edge_count_word(0xffffffff) == 0xffffffff);
  CHECK_THROWS_AS(detail::GraphAccess::edge_count_word(std::size_t{1} << 32), ResourceError);
}
