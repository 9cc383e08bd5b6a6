// Graphviz's DOT.
#include "reading.hpp"
#include "support/test.hpp"

namespace camelot {
namespace {

using Texts = std::vector<std::string>;

std::string dot_drawn(const std::string& bytes) {
  const GraphFile file = parse_graph(bytes, {.directed = true});
  CHECK(file.format == GraphFormat::dot);
  return test::drawn(file);
}

TEST_CASE("DOT gives the edges that its statements stand for") {
  const std::initializer_list<std::pair<const char*, const char*>> cases{
      {"digraph G { a -> b -> c; d }", "a>b b>c d"},
      {"/* igraph */\r\ngraph {\r\n  graph [x=1]\r\n1--2--10 // 3 -- 4\r\n# 5\r\n}", "1-2 2-10"},
      {"STRICT DiGraph \"a b\" { Node [shape=box] rankdir=LR; b->a a->b }", "a-b"},
      {"digraph { a -> { b { c } } -> d }", "a>b a>c b>d c>d"},
      {"digraph { subgraph s { a -> b } c -> subgraph s { d } }", "a>b a<c b<c c>d"},
      {"digraph { subgraph s { a } subgraph t { b -> subgraph s { c } } }", "b>c a"},
      {"graph { a, b -- c:port:n [x=1; y=\"]\"][z=<<b>}</b>>] }", "a-c b-c"},
      {"graph { \"a\" -- a -- <b>; \"c\" + \"\\\nd\" -- \"\\\"\\\\\" }", "\"\\\\-cd a-b"},
      {"graph { -1.5--.5; Zoë -- 名; \"node\" }", "-1.5-.5 Zoë-名 node"},
      {"graph { 0 [label=x] 1 [label=y] 0 -- 1 }", "x-y"},
      {"graph { a [label=x] b [label=y] a -- b }", "a-b"},
      {"digraph { node [label=\"\\N\"] 0 -> 1 }", "0>1"},
      {"digraph {}", ""}};
  for (const auto& [bytes, expected] : cases) CHECK(dot_drawn(bytes) == expected);
  const std::string two = "graph { a -- b }\ndigraph { c -> d [weight=2] }";
  CHECK_THROWS_WITH(parse_graph(two), test::mentions("it holds 2 graphs"));
  CHECK(parse_graph(two, {.index = 2, .weights = "weight"}).weights == Texts{"2"});
  CHECK(parse_graph("graph b {'weight': 2}\nb graph {}\n").format == GraphFormat::edge_list);
  CHECK(parse_graph("graph [ label \"{\" node [ id 1 ] ]").format == GraphFormat::gml);
}

TEST_CASE("DOT's defaults hold for what follows them in their subgraph") {
  const std::string body = R"( {
    a; node [color=red]; edge [weight=2, kind=x]
    { node [color=blue]; edge [weight=3]; a -- b }
    b -- c; c -- d [weight="", kind=y]; d [color=green]
    d -- c [kind=z]
  })";
  const GraphFile file =
      parse_graph("strict graph" + body,
                  {.colour_attribute = "color", .weights = "weight", .edge_colours = "kind"});
  CHECK(file.weights == Texts{"3", "2", "1"});
  CHECK(file.graph == Graph(4, {{0, 1}, {1, 2}, {2, 3}})
                          .with_colours({"", "blue", "red", "green"})
                          .with_edge_colours({{0, 1}, {1, 2}, {2, 3}}, {"x", "x", "z"}));
  CHECK_THROWS_WITH(parse_graph("graph" + body, {.weights = "weight"}),
                    test::mentions("two weights"));
  const auto drawing =
      parse_graph("digraph {\na -> b [dir=back]\nb -> c [style=invis] }", {.directed = true});
  CHECK(drawing.warnings ==
        Texts{"line 2: edges are read as -> says, though dir draws some otherwise",
              "line 3: invisible edges are read as edges"});
}

TEST_CASE("faulty DOT is refused with its line") {
  const std::initializer_list<std::pair<std::string, const char*>> cases{
      {"graph {\na -> b }", ":2: expected -- in a graph"},
      {"digraph {\r\na -> b;\r\n", ":3: expected a statement or \"}\", found the end"},
      {"digraph {\n\na -> 2b }", ":3: the name in \"2b\""},
      {"digraph { a-b -> c }", "found \"-\""},
      {"digraph { a -> node }", "expected a node"},
      {"digraph {\n\"a -> b\n}", ":2: a quote is opened"},
      {"/* a\n\ndigraph {}", ":1: a comment is opened"},
      {"digraph { a [label=<<b>] }", "angle brackets"},
      {"digraph { a } b", "expected graph or digraph"},
      {"digraph " + std::string(200, '{'), "nested"}};
  for (const auto& [bytes, cause] : cases)
    CHECK_THROWS_WITH(parse_graph(bytes), test::mentions(cause));
  std::string many = "{";
  for (int i = 0; i < 300; ++i) many += ' ' + std::to_string(i);
  CHECK_THROWS_AS(
      parse_graph("graph {" + many + "} -- " + many + "}}", {}, {.memory_budget = 1 << 20}),
      ResourceError);
}

}  // namespace
}  // namespace camelot
