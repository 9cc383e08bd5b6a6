// The colours of edges in each format that has them, and the t/v/e files.
#include <fstream>

#include "camelot/count/count.hpp"
#include "camelot/graph/pattern.hpp"
#include "camelot/graph/read.hpp"
#include "graph/pattern_file.hpp"
#include "support/test.hpp"

namespace camelot {
namespace {

// Such as "a-b:x|y b-c:", or with > for arcs.
std::string painted(const GraphFile& file) {
  const Graph& graph = file.graph;
  std::string text;
  for (const auto& [u, v] : graph.is_directed() ? graph.arcs() : graph.edges()) {
    text.append(file.names[u]).append(graph.is_directed() ? ">" : "-").append(file.names[v]) += ':';
    for (const auto colour : graph.edge_colours(u, v))
      text.append(graph.edge_colour_names()[colour]) += '|';
    text.resize(text.size() - text.ends_with('|'));
    text += ' ';
  }
  return text.substr(0, text.size() - 1);
}

TEST_CASE("every format gives an edge all its colours") {
  const auto [bytes, source] = GENERATE(table<std::string, std::string>(
      {{"pre,post,type\na,b,chem\nb,a,gap\nb,c,gap\n", "type"},
       {"Type;Source;Target\r\nchem | gap;a;b\r\n\r\ngap;b;c\r\n", "TYPE"},
       {"a b chem\na b gap\nb c gap\nc c chem\n", "3"},
       {"a b {'type': ['chem', 'gap'], 'n': 1}\nb c {'type': 'gap'}\n", "type"},
       {R"(graph [ node [ id 0 label "a" ] node [ id 1 label "b" ] node [ id 2 label "c" ]
           edge [ source 0 target 1 type "chem" type "gap" ] edge [ source 1 target 2 type "gap" ] ])",
        "type"},
       {R"(<graphml><key id="k" for="edge" attr.name="type"><default>gap</default></key><graph>
           <node id="a"/><node id="b"/><node id="c"/><edge source="a" target="b"><data key="k">chem</data>
           </edge><edge source="a" target="b"/><edge source="b" target="c"/></graph></graphml>)",
        "type"}}));
  CAPTURE(bytes);
  CHECK(painted(parse_graph(bytes, {.edge_colours = source})) == "a-b:chem|gap b-c:gap");
}

TEST_CASE("a colour means the same in a pattern as in a file, or is refused") {
  using test::mentions;
  const GraphFile signs = parse_graph("1 2 +1\n2 3 \u22121\n", {.edge_colours = "3"});
  CHECK(painted(signs) == "1-2:1 2-3:-1");
  CHECK(Pattern::parse("0-1:+1,1-2:-1.0") == Pattern::parse("0-1:1,1-2:-1"));
  for (const char* colour : {"+1", "*", "a b-c", "01"}) {
    const Pattern pattern = Pattern::parse("K2").with_edge_colour({0, 1}, {colour});
    CHECK(Pattern::parse(pattern.text()) == pattern);
  }
  CHECK_THROWS_WITH(CountPlan(signs.graph, Pattern::parse("K2").with_edge_colour({0, 1}, {"+1"})),
                    mentions("the graph spells \"1\""));
  CHECK_THROWS_WITH(Pattern::parse("A-B:chem,gap"), mentions("second colour"));
  CHECK_THROWS_WITH(Pattern::parse("P3,A-B"), mentions("a pattern's name"));
  for (const char* text : {"A-B:chem B-C:gap", "0-1:chem;1-2"})
    CHECK_THROWS_WITH(Pattern::parse(text), mentions("put a comma"));
  for (const std::string cell : {"\"['x', 'y']\"", "x;y", "\"y, x\""}) {
    CHECK_THROWS_WITH(parse_graph("from,to,k\na,b,x\nb,c," + cell, {.edge_colours = "k"}),
                      mentions("list of colours"));
  }
  CHECK_THROWS_WITH(parse_graph("t 3 3\nv 0 a\nv 1 a\nv 2 a\ne 0 1\ne 1 2\n"),
                    mentions("cut short"));
}

TEST_CASE("colours may be relations, signs and a matrix's entries") {
  CHECK(painted(parse_graph(
            "a pp b c\nb pd a\n",
            {.format = GraphFormat::sif, .directed = true, .edge_colours = "relation"})) ==
        "a>b:pp a>c:pp b>a:pd");
  CHECK(painted(parse_graph("1 2 +1\n2 3 1.0\n3 1 -1\n3 4 0\n", {.edge_colours = "3"})) ==
        "1-2:1 1-3:-1 2-3:1 3-4:0");
  CHECK(painted(parse_graph("from,to,sign\n1,2,+\n2,3,-\n1,3,NA\n", {.edge_colours = "sign"})) ==
        "1-2:+ 1-3: 2-3:-");
  CHECK(painted(
            parse_graph("%%MatrixMarket matrix coordinate integer general\n2 2 2\n1 2 1\n2 1 -1\n",
                        {.edge_colours = "weight"})) == "1-2:-1|1");
  CHECK(painted(parse_graph(",a,b,c\na,0,1,-1\nb,1,0,0\nc,-1,0,0\n", {.edge_colours = "weight"})) ==
        "a-b:1 a-c:-1");
  const auto both =
      parse_graph("from,to,w,kind\na,b,2.5,x\n", {.weights = "w", .edge_colours = "kind"});
  CHECK(painted(both) + both.weights[0] == "a-b:x2.5");
}

TEST_CASE("among weights that are read as colours, 0 is one unless it is to be dropped") {
  for (const char* bytes : {"from,to,weight\n1,2,0\n2,3,1\n",
                            "graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 "
                            "target 2 weight 0 ] edge [ source 2 target 3 weight 1 ] ]"}) {
    CHECK(painted(parse_graph(bytes, {.edge_colours = "weight"})) == "1-2:0 2-3:1");
    CHECK(painted(parse_graph(bytes, {.zeros = ZeroRule::drop, .edge_colours = "weight"})) ==
          "2-3:1");
    CHECK_THROWS_WITH(parse_graph(bytes), test::mentions("the weight 0"));
  }
}

TEST_CASE("colours that are not there, or are in doubt, are refused") {
  const auto read = [](const char* bytes, const char* source) {
    return parse_graph(bytes, {.edge_colours = source});
  };
  CHECK_THROWS_WITH(read("from,to,kind\na,b,x\n", "type"), test::mentions("no column \"type\""));
  CHECK_THROWS_WITH(read("from,to,kind\na,b,x\nb,c,x,y\n", "kind"),
                    test::mentions("double quotes"));
  CHECK_THROWS_WITH(read("from,to,kind\na,b,x\nb,c,x;\n", "kind"), test::mentions("two spellings"));
  CHECK_THROWS_WITH(
      read("graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 a 1 ] ]", "b"),
      test::mentions("no attribute"));
  CHECK_THROWS_WITH(read("Bw\n", "kind"), test::mentions("no colours of edges"));
  CHECK_THROWS_WITH(Graph::directed(2, {{0, 1}}).with_edge_colours({{1, 0}}, {"x"}),
                    test::mentions("no arc from 1 to 0"));
}

TEST_CASE("the digest covers the colours of edges") {
  const Graph path(3, {{0, 1}, {1, 2}});
  const Graph one = path.with_edge_colours({{0, 1}, {2, 1}}, {"x", "y"});
  CHECK(one == path.with_edge_colours({{1, 2}, {1, 0}, {0, 1}}, {"y", "x", "x"}));
  CHECK(one.digest() != path.with_edge_colours({{0, 1}, {2, 1}}, {"y", "x"}).digest());
  CHECK(one.plain().digest() == path.digest());
}

TEST_CASE("both dialects of t/v/e, as graphs and as patterns") {
  const std::string first = "t 3 2\nv 0 7 1\nv 1 7 2\nv 2 9 1\ne 0 1\ne 1 2\n",
                    second = "t 0 3\nv 0 7\nv 1 7\nv 2 9\ne 0 1 0\ne 1 2 5\n";
  const Graph plain = Graph(3, {{0, 1}, {1, 2}}).with_colours({"7", "7", "9"});
  CHECK(parse_graph(first).graph == plain);
  CHECK(parse_graph(second).graph == plain.with_edge_colours({{0, 1}, {1, 2}}, {"0", "5"}));
  CHECK_THROWS_WITH(parse_graph(first.substr(0, first.size() - 6)), test::mentions("cut short"));
  CHECK_THROWS_WITH(parse_graph("t 2 1\nv 0 7 3\nv 1 7 1\ne 0 1\n"),
                    test::mentions("not its degree"));
  CHECK_THROWS_WITH(parse_graph(second + "e 0 3 0\n"), test::mentions("vertex 3 is not declared"));
  CHECK(parse_graph("t 3 2\nv 2 9 1\nv 0 7 1\ne 0 1\nv 1 7 2\ne 1 2\n").graph == plain);
  const auto sparse = parse_graph("t # 0\nv 30 9\nv 4 7\nv 11 7\ne 4 11\ne 11 30\n");
  CHECK((sparse.graph == plain && sparse.names[2] == "30"));
  CHECK_THROWS_WITH(parse_graph(second + "v 1 9\n"),
                    test::mentions(":7: vertex 1 is declared twice"));
  const auto cases = parse_graph("t # 0\nv 0 Red\nv 1 red\nv 2 red\ne 0 1 gap\ne 1 2 GAP\n");
  REQUIRE(cases.warnings.size() == 2);
  CHECK_THAT(cases.warnings[0], test::mentions(R"("GAP" and "gap" are different colours)"));
  CHECK_THAT(cases.warnings[1], test::mentions(R"("Red" and "red" are different colours)"));

  const test::TemporaryFolder folder;
  std::ofstream(folder / "two.graph") << first << second << "t # -1\n";
  const auto sources = detail::PatternSource::all((folder / "two.graph").string(), false);
  REQUIRE(sources.size() == 2);
  CHECK(sources[0].shape() == Pattern::parse("P3").with_colours({"7", "7", "9"}));
  CHECK(sources[1].shape() == Pattern::parse("0-1:0,1-2:5").with_colours({"7", "7", "9"}));
}

}  // namespace
}  // namespace camelot
