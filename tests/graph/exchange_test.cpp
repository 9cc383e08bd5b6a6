// GEXF, node-link JSON and TUDataset's folders.
#include <filesystem>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "reading.hpp"
#include "support/test.hpp"

using namespace camelot;
using test::mentions;

namespace {

using Texts = std::vector<std::string>;
using Refusals = std::vector<std::pair<std::string, std::string>>;

std::string sketch(const std::string& text, const ReadOptions& options = {.directed = true}) {
  return test::drawn(parse_graph(text, options));
}

void check_refusals(const Refusals& refusals) {
  for (const auto& refusal : refusals) {
    CAPTURE(refusal.first);
    CHECK_THROWS_WITH(parse_graph(refusal.first), mentions(refusal.second));
  }
}

std::string gexf_of(const std::string& edges, const std::string& nodes = "") {
  return "<gexf><graph><nodes><node id='a'/><node id='b'/>" + nodes + "</nodes>\n<edges>" + edges +
         "</edges></graph></gexf>";
}

std::string json_of(const std::string& nodes, const std::string& links,
                    const std::string& start = "") {
  return "{" + start + R"("nodes": [)" + nodes + "],\n" + R"("links": [)" + links + "]}";
}

const char* const kTeamsGexf = R"(<?xml version="1.0" encoding="windows-1252"?>
<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz" version="1.3">
<meta><creator>A test</creator></meta><graph defaultedgetype="directed" mode="static">
<attributes class="node"><attribute id="0" title="team"><default>red</default></attribute></attributes>
<attributes class="edge"><attribute id="0" title="tie" type="liststring"/></attributes>
<nodes><node id="1" label="Ann"><viz:color r="1" g="2" b="3"/></node><node id="3" label="Cy"/>
<node id="2" label="Bo"><attvalues><attvalue for="0" value="blue"/></attvalues></node>
<node id="4" label="Di"/></nodes>
<edges><edge source="1" target="2" type="mutual" weight="0.10">
<attvalues><attvalue for="0" value="[kin, work]"/></attvalues></edge>
<edge source="3" target="2"/><edge source="3" target="2"/><edge source="3" target="3"/></edges>
</graph></gexf>)";

const char* const kTeamsJson = R"({"graph": {"nodes": [1], "directed": false},
"edges": [{"source": 1, "target": 2, "directed": false, "weight": 0.10, "tie": ["kin", "work"]},
{"source": 3, "target": 2, "weight": 1, "key": 0}, {"source": 3, "target": 2, "weight": 1e0},
{"source": 3, "target": 3, "weight": 1, "tie": null}],
"nodes": [{"id": 1, "name": "Ann", "team": "red", "at": {"id": 7, "x": [0, 1]}},
{"id": 3, "name": "Cy", "team": "red"}, {"team": "blue", "id": 2, "name": "Bo"},
{"id": 4, "name": "Di", "team": "red"}], "multigraph": true, "directed": true})";

// A triangle, a lone vertex and an edge.
class ToySet {
 public:
  ToySet() {
    put("A", "5, 6\n1, 2\n2, 1\n2, 3\n3, 2\n1, 3\n3, 1\n6, 5\n");
    put("graph_indicator", "1\n1\n1\n2\n3\n3\n");
  }
  void put(const std::string& part, const std::string& text) const {
    std::ofstream(folder_ / ("TOY_" + part + ".txt")) << text;
  }
  [[nodiscard]] std::filesystem::path arcs() const { return folder_ / "TOY_A.txt"; }
  [[nodiscard]] std::vector<GraphFile> read(const ReadOptions& options = {}) const {
    std::vector<GraphFile> files;
    read_each_graph(
        arcs().parent_path(), [&](const GraphFile& file) { files.push_back(file); }, options);
    return files;
  }

 private:
  test::TemporaryFolder folder_;
};

}  // namespace

TEST_CASE("GEXF and JSON keep names, directions, colours and weights") {
  for (const std::string text : {kTeamsGexf, kTeamsJson}) {
    CAPTURE(text);
    const auto file = parse_graph(
        text,
        {.directed = true, .colour_attribute = "team", .weights = "weight", .edge_colours = "tie"});
    CHECK(to_string(file.format) == (text[0] == '<' ? "gexf" : "json"));
    CHECK(test::drawn(file) == "Ann-Bo Bo<Cy Di");
    CHECK(file.weights == Texts{"0.1", "0.1", "1"});
    CHECK((file.loops == 1 && file.repeats == 1));
    CHECK(file.graph ==
          Graph::directed(4, {{0, 1}, {1, 0}, {2, 1}})
              .with_colours({"red", "blue", "red", "red"})
              .with_edge_colours({{0, 1}, {0, 1}, {1, 0}, {1, 0}}, {"kin", "work", "kin", "work"}));
    const auto bare = parse_graph(text);
    CHECK((bare.directions_dropped && bare.weights_dropped));
    CHECK(bare.edge_attributes == Texts{"tie"});
    CHECK_THROWS_WITH(parse_graph(text, {.weights = "cost"}), mentions("no attribute \"cost\""));
    CHECK_THROWS_AS(parse_graph(text, {}, {.memory_budget = 100}), ResourceError);
    for (std::size_t size = 1; size < text.size(); ++size)
      CHECK_THROWS_AS(parse_graph(text.substr(0, size), {.format = file.format}), ParseError);
  }
}

TEST_CASE("GEXF is refused where no one simple graph stands for it") {
  CHECK(sketch(gexf_of("<edge source='b' target='a'/>")) == "a-b");
  CHECK(sketch(gexf_of("<edge source='b' target='a' type='directed'/>")) == "a<b");
  CHECK(sketch(gexf_of("<edge source='a' target='b' weight='0'/>"), {.zeros = ZeroRule::drop}) ==
        "a b");
  CHECK_THROWS_WITH(sketch(gexf_of("<edge source='a' target='b'/>"), {.weights = "weight"}),
                    mentions("no attribute"));
  CHECK_THROWS_WITH(sketch(gexf_of(""), {.format = GraphFormat::graphml}), mentions("gexf"));
  std::string deep = "<gexf>";
  for (int i = 0; i < 200; ++i) deep += "<a>";
  check_refusals(
      {{gexf_of("<edge source='a' target='b' weight='0.0'/>"), ":2: an edge has the weight 0"},
       {gexf_of("<edge source='a' target='c'/>"), "not declared"},
       {gexf_of("", "<node id='a'/>"), "declared twice"},
       {gexf_of("<edge source='a' target='b' end='3'/>"), "dynamic"},
       {gexf_of("", "<node id='c'><spells><spell start='1'/></spells></node>"), "dynamic"},
       {gexf_of("<edge source='a' target='b'><attvalues><attvalue for='weight' value='2' "
                "start='1'/></attvalues></edge>"),
        "dynamic"},
       {gexf_of("", "<node id='c' pid='a'/>"), "hierarchical"},
       {gexf_of("", "<node id='c'><nodes><node id='d'/></nodes></node>"), "hierarchical"},
       {"<gexf><graph defaultedgetype='both'/></gexf>", "\"both\""},
       {"<!DOCTYPE gexf SYSTEM 'x'>" + gexf_of("", "<node id='&c;'/>"), "undefined entity"},
       {deep, "nested"}});
}

TEST_CASE("the ends of JSON's links are ids or places, but never a guess between them") {
  const std::string named = R"({"name": "a"}, {"name": "b"}, {"name": "c"})";
  const std::string shuffled = R"({"id": 2}, {"id": 0}, {"id": 1})";
  const std::string link = R"({"source": 2, "target": 0})";
  const std::string networkx = R"("directed": false, "multigraph": false, )";
  CHECK(sketch(json_of(named, link)) == "a<c b");
  CHECK(sketch(json_of(named, R"({"source": "c", "target": "a"})")) == "a<c b");
  CHECK(sketch(json_of(R"("a", "b", "c")", link)) == "a<c b");
  CHECK(sketch(json_of(named, R"({"source": {"index": 2}, "target": {"index": 0}})")) == "a<c b");
  CHECK(sketch(json_of(shuffled, R"({"source": "2", "target": {"id": 0, "index": 1}})")) ==
        "0<2 1");
  CHECK(sketch(json_of(shuffled, link, networkx)) == "0-2 1");
  CHECK(sketch(json_of(R"({"id": [0, 1]}, {"id": [1, 1]})", R"({"source": [0,1], "target": [1,1]})",
                       networkx)) == "[0, 1]-[1, 1]");
  CHECK(parse_graph(json_of(named, link)).directions == Directions::named);
  CHECK(parse_graph(json_of(R"({"id": 1}, {"id": 2}, {"id": 3})", link)).warnings.size() == 1);
  check_refusals(
      {{json_of(shuffled, link), ":2: the end 2 may be a node's id or its place"},
       {json_of(shuffled, R"({"source": 0, "target": 2})", networkx), "or its place"},
       {json_of(R"({"id": 0}, {"id": 1}, {"id": 5})", link, networkx), "not declared"},
       {json_of(named, R"({"source": 3, "target": 0})"), "not declared"},
       {json_of("{}, {}", R"({"source": "1", "target": "0"})"), "no node has an id"},
       {json_of(R"({"id": 1}, {"id": "1"})", ""), "declared twice"},
       {json_of(R"({"id": 1}, {})", ""), "\"id\" is missing"},
       {json_of(named, R"({"from": 1, "to": 0})"), "\"source\" is missing"},
       {json_of(named, R"({"source": 1, "target": 0, "value": 0})"), "weight 0"},
       {json_of(named, R"({"source": 1, "target": 0, "value": NaN})"), ":2: JSON has no NaN"},
       {json_of(named, "[0, 1]"), "must be an object"},
       {json_of(named, link, R"("edges": [], )"), "second array"},
       {json_of(named, link, R"("directed": "yes", )"), "true or false"},
       {json_of(named, link) + json_of(named, link), "not valid JSON"},
       {R"({"nodes": [], "a": )" + std::string(200, '['), "nested"}});
}

TEST_CASE("a TUDataset is many graphs") {
  const ToySet set;
  set.put("node_labels", "0\n1\n0\n2\n3\n4\n");
  set.put("edge_labels", "7\n0\n0\n0\n0\n1\n1\n7\n");
  set.put("edge_attributes", "1, 2.50\n1, 1\n1, 1\n1, 1\n1, 1\n1, 1\n1, 1\n1, 2.5\n");
  const auto files =
      set.read({.colour_attribute = "label", .weights = "attribute2", .edge_colours = "label"});
  REQUIRE(files.size() == 3);
  CHECK(test::drawn(files[0]) == "1-2 1-3 2-3");
  CHECK(test::drawn(files[1]) == "4");
  CHECK(files[2].graph ==
        Graph(2, {{0, 1}}).with_colours({"3", "4"}).with_edge_colours({{0, 1}}, {"7"}));
  CHECK(files[2].weights == Texts{"2.5"});
  CHECK(!files[2].directions_dropped);
  CHECK(test::drawn(read_graph_file(set.arcs(), {.index = 3})) == "5-6");
  CHECK(read_graph(set.arcs(), {.format = GraphFormat::edge_list}).edge_count() == 4);
  CHECK_THROWS_WITH(read_graph(set.arcs()), mentions("3 graphs"));
  CHECK_THROWS_WITH(set.read({.weights = "weight"}), mentions("\"attribute1\""));
  CHECK_THROWS_WITH(parse_graph("1, 2", {.format = GraphFormat::tudataset}), mentions("folder"));
}

TEST_CASE("a TUDataset whose files disagree is refused") {
  for (const Texts& fault : std::vector<Texts>{
           {"A", "1, 2\n3, 4\n", "TOY_A.txt:2: vertices 3 and 4 are in different graphs"},
           {"A", "0, 1\n", "not from 1 to 6"},
           {"A", "1, 2\n2,", "two vertex numbers"},
           {"A", "1, 2\n2, 1\n", "before any edge of graph 3"},
           {"A", "1, 2\n2, 1\n5, 6\n", "one-way arcs in graph 3"},
           {"A", "", "cut short"},
           {"graph_indicator", "1\n2\n1\n", "TOY_graph_indicator.txt:3:"},
           {"graph_labels", "1\n1\n1\n1\n", "4 rows for 3 graphs"},
           {"node_labels", "1\n", "1 row for 6 vertices"},
           {"node_labels", "1\n\n1\n1\n1\n1\n1\n", ":2: the line is empty"},
           {"edge_labels", "1\n", "1 row for 8 arcs"}}) {
    const ToySet set;
    set.put(fault[0], fault[1]);
    CHECK_THROWS_WITH(set.read(), mentions(fault[2]));
  }
  const ToySet set;
  set.put("A", "1, 2\n2, 1\n5, 6\n");
  CHECK(test::drawn(set.read({.directed = true, .ignore_sizes = true}).at(2)) == "5>6");
}
