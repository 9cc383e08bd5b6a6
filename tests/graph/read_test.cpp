#include "camelot/graph/read.hpp"

#include <zlib.h>

#include <cstdio>

#include "camelot/core/error.hpp"
#include "camelot/graph/pattern.hpp"
#include "core/files.hpp"
#include "support/test.hpp"

using namespace camelot;
using test::mentions;

namespace {

const auto kFixtures = std::filesystem::path(CAMELOT_FIXTURES "/graphs");
const Graph kKite(5, {{0, 1}, {0, 2}, {1, 2}, {2, 3}, {3, 4}});

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- != 0) all += text;
  return all;
}

std::string gzipped(const std::string& text) {
  const test::TemporaryFolder folder;
  gzFile file = gzopen((folder / "text.gz").c_str(), "wb");
  REQUIRE(gzwrite(file, text.data(), text.size()) == std::ssize(text));
  gzclose(file);
  return detail::read_file(folder / "text.gz", 1 << 20);
}

}  // namespace

TEST_CASE("every format gives the same numbered graph, however the file is saved") {
  const auto [extension, format] =
      GENERATE(table<std::string, std::string>({{"txt", "edgelist"},
                                                {"csv", "edgelist"},
                                                {"clq", "dimacs"},
                                                {"mtx", "mtx"},
                                                {"graph", "metis"},
                                                {"g6", "graph6"},
                                                {"s6", "sparse6"},
                                                {"net", "pajek"},
                                                {"gml", "gml"},
                                                {"graphml", "graphml"}}));
  const auto path = kFixtures / ("kite." + extension);
  CHECK(read_graph(path) == kKite);
  CHECK(read_graph(path, {.format = parse_graph_format(format)}) == kKite);
  const auto text = detail::read_file(path, 1 << 20);
  const auto half = text.size() / 2;
  for (const auto& variant :
       {text, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), replaced(text, "\n", " \n"),
        "\xef\xbb\xbf" + text, text.substr(0, text.size() - 1), text + "\n\n", gzipped(text),
        gzipped(text.substr(0, half)) + gzipped(text.substr(half))}) {
    CAPTURE(variant);
    const auto file = parse_graph(variant);
    CHECK(file.graph == kKite);
    CHECK(to_string(file.format) == format);
    CHECK(file.loops + file.repeats == 0);
  }
}

TEST_CASE("readers neither invent nor lose a vertex") {
  struct Case {
    const char* text;
    std::size_t vertices, edges, loops = 0, repeats = 0;
  };
  const std::initializer_list<Case> cases{
      {"7 8\n8 9\n8 8\n9 9", 3, 2, 2},
      {"1 2\n2 1\n2 3\n3 2\n1 3\n3 1\n1 2", 3, 3, 0, 4},
      {"10 20\n20 30\n30 10\n30 40", 4, 4},
      {"1 2 9\n2 3 9\n3 4 1", 4, 3},
      {"p edge 7 0", 7, 0},
      {"5 5\n1 2", 3, 1, 1},
      {"1 2 0,5\n2 3 1,5", 3, 2},
      {"1;2;0,5\n2;3;1,5\n;;", 3, 2},
      {"1, 2\n2,3\n3 ,4", 4, 3},
      {"1\t2\n2 3 # a remark\n3\t\t4", 4, 3},
      {"1.0 2.0\n2.0 3.0", 3, 2},
      {"1 -> 2\n2 -> 3", 3, 2},
      {"a b {'w': 1, 'c': 2}\nb c {'w': 1, 'c': 2}", 3, 2},
      {"a b\nc d", 4, 2},
      {"u v\nv w\nw u", 3, 3},
      {"c d\nd e\np q", 5, 3},
      {"n1 n2\nn3 n4", 4, 2},
      {"left right\n1 2\n2 3", 3, 2},
      {"from,to\nAda,Bo\nfrom,to\nBo,Cy", 3, 2},
      {"gene1\tgene2\nNew York\tLi, Di\nLi, Di\tBo", 3, 2},
      {"Who,Whom,Times\nAda,Bo,3", 2, 1},
      {"Ada,Bo,3\nCy,Di,4", 4, 2},
      {"source,target,flow\nsource,a,1\na,sink,1", 3, 2},
      {",Source,Target\n0,7,8\n1,8,9", 3, 2},
      {"Edges of 2020,,\n\nsource,target,note\n1,2,\"two\nlines, quoted\"\n2,3,", 3, 2},
      {"% bip unweighted\n1 1\n1 2\n2 1", 4, 3},
      {"p sp 3 2\na 1 2 7\na 2 1 7", 3, 1, 0, 1},
      {"p edge 3 1\ne 1 2\ne 2 1", 3, 1, 0, 1},
      {"4 1\n\n3\n2\n", 4, 1},
      {"3 2 011 2\n5 5 2 9\n5 5 1 9 3 8\n5 5 2 8", 3, 2},
      {"%%MatrixMarket matrix array real general\n2 2\n1\n0\n3\n0", 2, 1, 1},
      {"%%MatrixMarket matrix array real symmetric\n3 3\n0\n1\n0\n0\n1\n0", 3, 2},
      {"*Vertices 4\n*Matrix\n0 1 0 0\n1 0 1 0\n0 1 0 0\n0 0 0 0", 4, 2, 0, 2},
      {"*Vertices 3 1\n*Matrix\n1 1\n*Partition p\n*Vertices 3\n1\n1\n2", 3, 2},
      {":Fa@x^", 7, 4},
      {"&DI?AO?", 5, 4},
      {"A title\n*Vertices 3\n*Edgeslist\n1 -2 3", 3, 2},
      {"*Vertices 4 2\n*Matrix\n1 0 1\n1 1 0", 4, 3},
      {"*Vertices 4 2\n*Edgeslist\n1 3 4 0.5\n2 4 0.5", 4, 3},
      {"graph [ node [ id 1 ] node [ label \"x\" ] node [ id 2 ] edge [ source 1 target 2 ] ]", 3,
       1},
      {"<graphml xmlns:y='u'><graph><node id='a'/><y:node id='b'/><node xmlns='v' "
       "id='c'/></graph></graphml>",
       1, 0},
      {"<g:graphml xmlns:g='u'><g:graph><g:node id='a'/><z:node id='b'/></g:graph></g:graphml>", 1,
       0},
      {"# a\nb\nc\n# b\nc\n# d", 4, 3},
      {"<graphml><graph><node id='1'><graph><node id='01'/></graph><data><node id='x'/></data>"
       "</node><edge source='1' target='01'/></graph></graphml>",
       2, 1}};
  for (const auto& [text, vertices, edges, loops, repeats] : cases) {
    const std::string_view shown = text;
    CAPTURE(shown);
    const auto file = parse_graph(text);
    CHECK(std::vector{file.graph.vertex_count(), file.graph.edge_count(), file.loops,
                      file.repeats} == std::vector{vertices, edges, loops, repeats});
  }
}

TEST_CASE("vertices are numbered by value if all labels are integers, else bytewise") {
  const Graph star(4, {{0, 1}, {1, 2}, {1, 3}});
  CHECK(parse_graph("9 10\n9 -3\n100000000000000000000000 9").graph == star);
  CHECK(parse_graph("-3 -20\n-3 0\n+2 -3").graph == star);
  CHECK(parse_graph("9 10\n9 B\na 9").graph == star);
}

TEST_CASE("a malformed or ambiguous file is refused with its line and the cause") {
  const std::initializer_list<std::pair<std::string, std::string>> cases{
      {"", "no edge"},
      {"1 2\r\n3\r\n", ":2: expected two vertex labels"},
      {"1,2\n,3", ":2: expected two vertex labels"},
      {"1,2\n\"3,4\n", ":2: a quote"},
      {"1 2\n2 3\n3 4\n4 5\nTotal 4", ":5: expected two integers"},
      {"1 2 3 4\n2 3\n", ":1: the rows hold different numbers of labels"},
      {"1,2\n3;4\n4,5", ":2: expected two vertex labels"},
      {"{\"nodes\": [{\"id\": 1}], \"adjacency\": [[]]}", "JSON"},
      {"[[1, 2], [2, 3], [3, 1]]", "JSON"},
      {"(0, 0) (0, 1) {}\n(0, 0) (1, 0) {}", "Python"},
      {"<?xml version='1.0'?><gexf/>", "no <graph>"},
      {"0 2\n1 {}\n2 {}\n1 0\n2 0", "multiline"},
      {"<!DOCTYPE graphml SYSTEM 'x'><graphml><graph><node id='a&b;'/>", "undefined entity"},
      {"<graphml><graph><node id='a&b;'/>", "undefined entity"},
      {">>sparse6<<;oN", "must follow"},
      {"Who,Whom\nAda,Bo", "or an edge"},
      {"source,target\nsource,a\na,sink", "or an edge"},
      {"4 5\n1 2\n2 3\n3 4\n4 1\n1 3", "or an edge"},
      {"3 3\n2 3\n1 3\n1 2", "METIS or an edge list"},
      {"e 1 2\ne 2 3", ":1: expected the line \"p edge"},
      {"p edge 3 1\ne 0 1", ":2: vertex 0 is not from 1 to 3"},
      {"p edge 3 3\ne 1 2", ":1: 3 edges are declared"},
      {"p edge 3 1\ne 1 2 e 2 3", ":2: expected a weight"},
      {"%%MatrixMarket matrix coordinate pattern general\n2 3 0", "square"},
      {"%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2", "2 entries are declared"},
      {">>graph6<<E~~", ":1: graph6 for 6 vertices"},
      {"*Vertices 2\n*Edges\n1 3", ":3: vertex 3"},
      {"*Vertices 2\n*Matrix\n0 1\n1", "ends after 3"},
      {"graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ] ]", ":3: the edge names node \"2\""},
      {"graph [\nnode [ id 1 ]\nnode [ id 1 ] ]", ":3: node \"1\" is declared twice"},
      {"graph [ node [ id 1 ]", "not closed"},
      {"<graphml>\n<graph><node/>", ":2: the attribute \"id\""},
      {"<graphml><graph><hyperedge/>", "hyperedge"},
      {"<graphml>\n<graph>\n</graphml>", ":3: mismatched tag"},
      {std::string("\xff\xfe"
                   "1\0",
                   4),
       "UTF-8"},
      {gzipped("1 2\n").substr(0, 15), "cut short"}};
  for (const auto& [text, cause] : cases) CHECK_THROWS_WITH(parse_graph(text), mentions(cause));
  CHECK_THROWS_WITH(parse_graph("3 2\n2 3\n1\n", {.format = GraphFormat::metis}),
                    mentions(":2: vertex 1 lists vertex 3"));
  CHECK_THROWS_WITH(parse_graph_format("tgf"), mentions("edgelist, dimacs"));
  CHECK_THROWS_AS(read_graph(kFixtures / "absent"), IoError);
}

TEST_CASE("options settle what is ambiguous") {
  const auto vertices = [](const char* text, const ReadOptions& options) {
    return parse_graph(text, options).graph.vertex_count();
  };
  CHECK(vertices("Who,Whom\nAda,Bo", {.header = true}) == 2);
  CHECK(vertices("source,target\nAda,Bo", {.header = false}) == 4);
  CHECK(vertices("1 2 3 4\n2 3", {.format = GraphFormat::edge_list}) == 3);
  CHECK(vertices("1.0 2\n1 03\n2 3", {.format = GraphFormat::edge_list}) == 3);
  CHECK(vertices("", {.format = GraphFormat::edge_list}) == 0);
  for (const char* two : {"Bw\nC~", "*Vertices 3\n*Network b\n*Vertices 4",
                          "graph [ ] graph [ node [id 1] node [id 2] node [id 3] node [id 4] ]"}) {
    CHECK_THROWS_WITH(parse_graph(two), mentions("it holds 2 graphs"));
    CHECK_THROWS_WITH(parse_graph(two, {.index = 3}), mentions("2 graphs"));
    CHECK(vertices(two, {.index = 2}) == 4);
  }
}

TEST_CASE("a small file cannot ask for much memory or stack") {
  CHECK_THROWS_WITH(parse_graph("p edge 4000000000 0"), mentions("limit"));
  CHECK_THROWS_WITH(parse_graph("*Vertices 200000000"), mentions("limit"));
  CHECK_THROWS_WITH(parse_graph(":~~~~~~~~"), mentions("at most"));
  CHECK_THROWS_WITH(parse_graph(gzipped(std::string(30 << 20, '\n'))), mentions("limit"));
  CHECK_THROWS_WITH(parse_graph(repeated("graph [ ", 200)), mentions("nested"));
  CHECK_THROWS_WITH(parse_graph("<graphml>" + repeated("<a>", 200)), mentions("nested"));
  CHECK_THROWS_WITH(parse_graph("<!DOCTYPE a [<!ENTITY b 'c'>]><graphml/>"), mentions("entities"));
  CHECK_THROWS_AS(parse_graph("p edge 9000000 0", {}, {.memory_budget = 1000}), ResourceError);
}

TEST_CASE("reading asks the budget before it allocates") {
  const Context small{.memory_budget = 200'000};
  const auto refused = [&](const std::string& bytes, GraphFormat format = {}) {
    CHECK_THROWS_AS(parse_graph(bytes, {.format = format}, small), ResourceError);
  };
  refused(gzipped(repeated("# A comment\n", 30'000) + "1 2"));
  refused(repeated("1 2\n", 30'000));
  refused("1" + std::string(30'000, ',') + "2", GraphFormat::adjacency_list);
  refused("*Vertices 2\n*Edges\n" + repeated("1 2\n", 30'000));
  refused("a " + std::string(300'000, 'b'));
  CHECK(parse_graph("1,2" + std::string(300'000, ','), {}, small).graph.edge_count() == 1);
  const test::TemporaryFolder folder;
  detail::write_file(folder / "long.txt", std::string(300'000, '\n') + "1 2");
  CHECK_THROWS_AS(read_graph(folder / "long.txt", {}, small), ResourceError);
}

TEST_CASE("UTF-16 GraphML is told from its content") {
  std::string wide = "\xff\xfe";
  for (const char c : std::string("<graphml><graph><node id='a'/></graph></graphml>")) {
    wide += {c, '\0'};
  }
  CHECK(parse_graph(wide).graph.vertex_count() == 1);
}

TEST_CASE("every graph of a file is visited in turn") {
  const test::TemporaryFolder folder;
  const auto sizes = [&](const std::string& bytes, const std::string& suffix = "") {
    detail::write_file(folder / "many", bytes);
    std::vector<std::size_t> found;
    const auto visit = [&](const GraphFile& file) { found.push_back(file.graph.edge_count()); };
    const auto count =
        read_each_graph(folder / ("many" + suffix), visit, {}, {.memory_budget = 500'000});
    CHECK(count == found.size());
    return found;
  };
  using Sizes = std::vector<std::size_t>;
  CHECK(sizes("").empty());
  CHECK(sizes("1 2\n2 3") == Sizes{2});
  CHECK(sizes(">>graph6<<Bw\r\nC~\r\n:Fa@x^\r\n&DI?AO?") == Sizes{3, 6, 4, 4});
  // The first graphs of `geng 5 | copyg -i`.
  const std::string incremental = ":D\n;oN\n;o^\n;on\n;o~\n;kGG~\n";
  CHECK(sizes(incremental) == Sizes{0, 1, 2, 3, 4, 2});
  CHECK(sizes(incremental, "#4") == Sizes{3});
  CHECK(parse_graph(incremental, {.index = 6}).graph.edge_count() == 2);
  CHECK(sizes("*Vertices 2\n*Edges\n1 2\n*Network b\n*Vertices 4") == Sizes{1, 0});
  CHECK(sizes("graph [ ] graph [ node [id 1] node [id 2] edge [source 1 target 2] ]") ==
        Sizes{0, 1});
  CHECK(sizes("<graphml><graph/><graph><node id='a'/><node id='b'/><edge source='a' target='b'/>"
              "</graph></graphml>") == Sizes{0, 1});

  // Longer than the budget, with line endings that straddle the blocks.
  constexpr std::size_t kGraphs = 12'000;
  std::string stream;
  for (std::size_t i = 0; i < kGraphs; ++i) stream += "Bw" + std::string(i % 97, ' ') + "\r\n";
  CHECK(sizes(stream) == Sizes(kGraphs, 3));
  CHECK(sizes(gzipped(stream)) == Sizes(kGraphs, 3));
  CHECK_THROWS_WITH(sizes(stream + "C"), mentions("many:12001: graph6"));
  CHECK_THROWS_WITH(read_each_graph(folder / "many", [](auto&) { throw ParseError("mine"); }),
                    "mine");
}

TEST_CASE("paths name gzip files, one graph of several, patterns and standard input") {
  const test::TemporaryFolder folder;
  detail::write_file(folder / "two.g6", "Bw\nC~\n");
  CHECK(read_graph(kFixtures / "kite.clq.gz") == kKite);
  CHECK(read_graph(folder / "two.g6#2").edge_count() == 6);
  CHECK_THROWS_WITH(read_graph(folder / "two.g6"), mentions("two.g6: it holds 2 graphs"));
  CHECK(Pattern::parse((kFixtures / "kite.gml").string()) == Pattern(5, kKite.edges()));
  REQUIRE(std::freopen((kFixtures / "kite.clq.gz").c_str(), "rb", stdin) != nullptr);
  CHECK(read_graph("-") == kKite);
}

TEST_CASE("published graphs load to their known sizes", "[data]") {
  const auto folder = test::data("graphs");
  const std::initializer_list<std::pair<const char*, std::vector<std::size_t>>> files{
      {"C125.9.clq", {125, 6963, 0}},
      {"CA-GrQc.txt", {5242, 14484, 12}},
      {"YeastS.net", {2361, 6646, 536}},
      {"as20000102.txt", {6474, 12572, 1323}},
      {"asoiaf-book1-edges.csv", {187, 684, 0}},
      {"brock200_2.clq", {200, 9876, 0}},
      {"ellinghamHorton78Graph.s6", {78, 117, 0}},
      {"email-Eu-core.txt", {1005, 16064, 642}},
      {"football.gml", {115, 613, 0}},
      {"hamming6-4.clq", {64, 704, 0}},
      {"jazz.graph", {198, 2742, 0}},
      {"johnson8-2-4.clq", {28, 210, 0}},
      {"karate.mtx", {34, 78, 0}},
      {"lesmis.graphml", {77, 254, 0}},
      {"out.dolphins", {62, 159, 0}},
      {"sr251256.g6#15", {25, 150, 0}}};
  for (const auto& [name, sizes] : files) {
    const auto file = read_graph_file(folder / name);
    CHECK(std::vector{file.graph.vertex_count(), file.graph.edge_count(), file.loops} == sizes);
  }
}
