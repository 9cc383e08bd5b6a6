// Keeping the edges' weights.
#include <fstream>
#include <map>
#include <random>

#include "reading.hpp"
#include "support/test.hpp"

using namespace camelot;
using test::mentions;

namespace {

// Such as "a-b=2 b>c=0.5".
std::string weighed(const GraphFile& file) {
  const bool directed = file.graph.is_directed();
  const auto pairs = directed ? file.graph.arcs() : file.graph.edges();
  REQUIRE(file.weights.size() == pairs.size());
  REQUIRE_FALSE(file.weights_dropped);
  std::string text;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    text += (i == 0 ? "" : " ") + file.names[pairs[i].first] + (directed ? '>' : '-');
    text += file.names[pairs[i].second] + '=' + file.weights[i];
  }
  return text;
}

std::string weighed(const std::string& text, ReadOptions options = {}) {
  if (options.weights.empty()) options.weights = "weight";
  return weighed(parse_graph(text, options));
}

// Such as "weights=3 weights=4 ".
std::string advice_for(const std::string& text, const ReadOptions& options) {
  std::string all;
  try {
    static_cast<void>(parse_graph(text, options));
    FAIL("it was not refused");
  } catch (const Error& error) {
    for (const auto& way : error.advice()) all += to_string(way.setting) + ('=' + way.value) + ' ';
  }
  return all;
}

std::string market(const std::string& kind, const std::string& rest) {
  return "%%MatrixMarket matrix " + kind + '\n' + rest;
}

std::string gml(const std::string& edges) {
  return "graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ]\n" + edges + " ]";
}

std::string graphml(const std::string& keys, const std::string& first, const std::string& second) {
  return "<graphml>" + keys + "<graph><node id='1'/><node id='2'/><node id='3'/>\n" +
         "<edge source='3' target='2'>" + first + "</edge>\n<edge source='1' target='2'>" + second +
         "</edge></graph></graphml>";
}

const std::string kKey = "<key id='d0' for='edge' attr.name='weight'/>";

std::string datum(const std::string& value) { return "<data key='d0'>" + value + "</data>"; }

// One edge with this weight, on line 2.
std::string number(const std::string& written) {
  return weighed("from\tto\tweight\na\tb\t" + written + '\n', {.zeros = ZeroRule::keep}).substr(4);
}

using Cases = std::initializer_list<std::pair<std::string, std::string>>;

}  // namespace

TEST_CASE("every format with weights gives the same ones") {
  for (const std::string& text : std::initializer_list<std::string>{
           "3 2 -4\n1 2 0.5\n2 2 7\n2 1 .50\n",
           "Weight,Source,Target\n-4,3,2\n0.5,1,2\n",
           "source,target,year,weight\n3,2,0,-4\n1,2,0,\"0,5\"\n",
           "source;target;score\n3;2;-4\n1;2;0,5\n",
           ",source,target,score\n0,3,2,-4\n1,1,2,0.5\n",
           "# u v time weight\n3 2 9 -4\n1 2 9 0.5\n",
           "3 2 -4D0\n1 2 5D-1\n",
           "3 -- 2 -4\n1 -- 2 0.5\n",
           "% sym signed\n3 2 -4\n1 2 0.5\n",
           "3 2 {'a': {'weight': 1, 'b': '}'}, 'weight': -4}\n1 2 {'weight': np.float64(0.5)}\n",
           "0 0.5 0\n0.5 0 -4\n0 -4 0\n",
           ";3;1;2\n2;-4;0,5;0\n3;0;0;-4\n1;0;0;0,5\n",
           market("coordinate real symmetric", "3 3 3\n3 2 -4\n2 1 5e-1\n1 1 9\n"),
           market("coordinate real general", "3 3 3\n3 2 -4\n2 1 5D-1\n1 2 .5\n"),
           market("array real symmetric", "3 3\n0\n0.5\n0\n0\n-4\n0\n"),
           market("array real general", "3 3\n0\n0.5\n0\n0.5\n0\n-4\n0\n-4\n0\n"),
           "p edge 3 2\ne 3 2 -4\ne 1 2 0.5\n",
           "3 2 11\n7 2 0.5\n7 1 0.5 3 -4\n7 2 -4\n",
           "*Vertices 3\n*Edges\n3 2 -4 c Blue\n1 2 0.5\n",
           "*Vertices 3\n*Matrix\n0 0.5 0\n0.5 0 -4\n0 -4 0\n",
           gml("edge [ source 3 target 2 weight -4 value 0 ] edge [ weight \".5\" source 1 target "
               "2 ]"),
           graphml(kKey, datum("\n -4.0 "), datum("0.5")),
           graphml("<key id='d0' attr.name='weight'><default>.5</default></key>", datum("-4"), ""),
           graphml(kKey + "<key id='d1' attr.name='weight'/><key id='weight' attr.name='x'/>",
                   datum("-4") + "<data key='weight'>9</data>", "<data key='d1'>.5</data>")}) {
    CAPTURE(text);
    CHECK(weighed(text) == "1-2=0.5 2-3=-4");
  }
  CHECK(weighed("# 2\n3 -4\n1 0.5\n", {.format = GraphFormat::lgl}) == "1-2=0.5 2-3=-4");
  CHECK(weighed("*Vertices 4\n*Edges\n1 2\n1 3 c Blue\n*Edgeslist\n2 3 4\n") ==
        "1-2=1 1-3=1 2-3=1 2-4=1");
  CHECK(weighed("*Vertices 3 1\n*Matrix\n2 3\n") == "1-2=2 1-3=3");
  CHECK(weighed("from,to,weight\n").empty());
  const auto without = parse_graph("a b 2\n");
  CHECK((without.weights.empty() && without.weights_dropped));
}

TEST_CASE("the source of weights is the one that is named") {
  const std::string table = "from,to,weight,Cost\na,b,0,5\nb,c,NA,6\n";
  CHECK(weighed(table, {.weights = "cost"}) == "a-b=5 b-c=6");
  CHECK(weighed(table, {.weights = "4"}) == "a-b=5 b-c=6");
  CHECK(weighed("a b {'weight': 0, 'cost': 5}\n", {.weights = "cost"}) == "a-b=5");
  CHECK(weighed(gml("edge [ source 1 target 2 weight 0 cost 5 ]"), {.weights = "cost"}) == "1-2=5");
  CHECK(weighed(graphml(kKey, datum("6"), datum("5")), {.weights = "d0"}) == "1-2=5 2-3=6");
  CHECK(weighed("weight age 2\nage bmi 3\n") == "age-bmi=3 age-weight=2");
  CHECK(weighed("# weight of edges\n1 2 5\n", {.columns = {{"1", "2"}}}) == "1-2=5");

  const std::string first = "0.5 1 2\n1.5 2 3\n2.5 3 1\n3.5 3 4\n";
  CHECK_THROWS_AS(parse_graph(first), ParseError);
  CHECK(weighed(first, {.weights = "1"}) == "1-2=0.5 1-3=2.5 2-3=1.5 3-4=3.5");
  CHECK_THROWS_WITH(weighed(table, {.weights = "from"}), mentions("both the weights and an end"));
  CHECK_THROWS_WITH(weighed("1 2\n2 3\n", {.weights = "2"}), mentions("both the weights"));
  CHECK_THROWS_WITH(weighed("5 1 2\n", {.columns = {{"1", "2"}}, .weights = "1"}),
                    mentions("both the weights"));
  CHECK_THROWS_WITH(weighed("0,1,2\na,b,5\nb,c,6\n", {.weights = "2"}),
                    mentions("name of another"));
  CHECK(weighed("0,1,2\na,b,5\nb,c,6\n", {.weights = "3"}) == "a-b=5 b-c=6");
}

TEST_CASE("a source that is not there is refused, with those that are") {
  CHECK(advice_for("a b 1 2\nb c 3 4\n", {.weights = "weight"}) == "weights=3 weights=4 ");
  CHECK(advice_for("from,to,year,kind\na,b,1999,x\n", {.weights = "weight"}) == "weights=year ");
  CHECK(advice_for("from,to,n\na,b,1\n", {.weights = "9"}) == "weights=n ");
  CHECK(advice_for(gml("edge [ source 1 target 2 value 3 ]"), {.weights = "weight"}) ==
        "weights=value ");
  CHECK(advice_for(graphml(kKey, datum("1"), ""), {.weights = "cost"}) == "weights=weight ");
  for (const char* text : {"p edge 2 1\ne 1 2 3\n", "0 2 0\n2 0 1\n0 1 0\n", "*Vertices 2\n"}) {
    CHECK(advice_for(text, {.weights = "3"}) == "weights=weight ");
  }
  for (const auto& [text, cause] : Cases{
           {"a b\nb c\n", "the rows have nothing"},
           {"from,to,year,kind\na,b,1999,x\n", R"(the columns "year", "kind")"},
           {"Bw\n", "graph6 has no weights"},
           {"3 2\n2\n1 3\n2\n", ":1: the edges have no weights"},
           {"% sym dynamic\n1 2 +1 5\n", "changes, with no weights"},
           {market("coordinate pattern general", "2 2 1\n1 2\n"), "pattern matrix has no weights"},
           {gml("edge [ source 1 target 2 ]"), "nor any other"}}) {
    CHECK_THROWS_WITH(weighed(text), mentions(cause));
  }
  for (const auto format : {GraphFormat::adjacency_list, GraphFormat::sif, GraphFormat::lad}) {
    CHECK_THROWS_AS(weighed("1 2 3\n", {.format = format}), InvalidArgument);
  }
}

TEST_CASE("equal weights have equal text") {
  const std::string nines(400, '9');
  for (const auto& [written, plain] :
       Cases{{"+007", "7"},
             {".5", "0.5"},
             {"5.", "5"},
             {"1E3", "1000"},
             {"1D+03", "1000"},
             {"-1.2500e1", "-12.5"},
             {"125e-5", "0.00125"},
             {"-0.0e7", "0"},
             {"\"2\"", "2"},
             {"'2'", "2"},
             {"\u22123", "-3"},
             {"0,125", "0.125"},
             {"1234,567", "1234.567"},
             {"1.2340", "1.234"},
             {"9007199254740993", "9007199254740993"},
             {"0.1000000000000000000001", "0.1000000000000000000001"},
             {"12" + std::string(30, '0'), "1.2e31"},
             {"1e400", "1e400"},
             {"10e-400", "1e-399"},
             {nines, nines},
             {'.' + nines, "9." + nines.substr(1) + "e-1"}}) {
    CHECK(number(written) == plain);
    CHECK(weighed("a b " + plain, {.zeros = ZeroRule::keep}) == "a-b=" + plain);
  }
}

TEST_CASE("a weight that is no exact number is refused, with its line") {
  for (const std::string& written : std::initializer_list<std::string>{"",
                                                                       "NA",
                                                                       "nan",
                                                                       "inf",
                                                                       "-Infinity",
                                                                       "heavy",
                                                                       "TRUE",
                                                                       "1+2j",
                                                                       "1/2",
                                                                       "50%",
                                                                       "$5",
                                                                       "0x10",
                                                                       "1e",
                                                                       "--1",
                                                                       ".",
                                                                       "5,",
                                                                       "1,234",
                                                                       "1.234",
                                                                       "1,234.5",
                                                                       "1.234,5",
                                                                       "1.234.567",
                                                                       "1 234",
                                                                       "1'234",
                                                                       "2020-01-31",
                                                                       "1e401",
                                                                       "1e-401",
                                                                       "10e400",
                                                                       "1e99999999999999999999",
                                                                       std::string(401, '9')}) {
    CAPTURE(written);
    CHECK_THROWS_WITH(number(written), mentions(":2: ") && mentions("weight"));
  }
  for (const auto& [text, cause] : Cases{
           {"a b 1\na c 2\nb c\n", ":3: "},
           {"1,2,0.5\n2,3,\n", ":2: the edge has no weight"},
           {"1 2 1\n2 3 x\n", ":2: expected a weight"},
           {"1 2 {'weight': 1}\n2 3 {}\n", ":2: the edge has no weight"},
           {"1 2 {'weight': Fraction(1, 3)}\n", ":1: expected a weight"},
           {"0 inf 0\ninf 0 1\n0 1 0\n", ":1: expected a weight"},
           {"p edge 2 1\ne 1 2\n", ":2: the edge has no weight"},
           {"p min 2 1\na 1 2 0 4 7\n", ":2: expected one real number"},
           {"3 2 1\n2 inf\n1 inf 3 1\n2 1\n", ":2: expected a weight"},
           {"*Vertices 2\n*Edges\n1 2 1,5\n", ":3: expected a weight"},
           {"*Vertices 3 1\n*Edgeslist\n1 2 0.5\n", "a list has no weights"},
           {market("coordinate complex general", "2 2 1\n1 2 1 0\n"),
            ":1: a weight cannot be complex"},
           {market("coordinate real general", "2 2 1\n1 2 1 2\n"), ":3: expected one real number"},
           {gml("edge [ source 1 target 2 weight 1 ]\nedge [ source 2 target 3 ]"),
            ":3: the edge has no"},
           {gml("edge [ source 1 target 2 weight 1 weight 2 ]"), ":2: the edge has two values"},
           {graphml(kKey, "", datum("1")), ":2: the edge has no weight"},
           {graphml(kKey, datum("1"), datum("NaN")), ":3: expected a weight"}}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(weighed(text), mentions(cause));
  }
  CHECK_THROWS_WITH(weighed("# a\nb\n", {.format = GraphFormat::lgl}),
                    mentions(":2: the edge has no"));
}

TEST_CASE("a table must show what its commas and points mean") {
  CHECK(weighed("a;b;1,234\nb;c;0,5\n") == "a-b=1.234 b-c=0.5");
  CHECK(weighed("a;b;1.234\nb;c;0.5\n") == "a-b=1.234 b-c=0.5");
  for (const auto& [text, cause] :
       Cases{{"a;b;12\nb;c;1.234\n", ":2: the weight \"1.234\" may have"},
             {"a,b,12\nb,c,\"1,234\"\n", ":2: the weight \"1,234\" may have"},
             {"a;b;0,5\nb;c;1.234\n", "different decimal marks"},
             {"from,to,weight\na,b,2\nb,c,1,5\n", ":3: the weight is in doubt"},
             {"from,to,weight\na,b,2,5\nb,c,1,5\n", ":2: the weight is in doubt"},
             {"from,to,weight,note\na,b,2,\nb,c,1,5,\n", ":3: the weight is in doubt"},
             {"from node to node weight\n1 2 3\n", "one word for each column"}}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(weighed(text), mentions(cause));
  }
  for (const char* text : {"1 2 5\n2 3 1 000\n", "1,2,5\n2,3,1,5\n"}) {
    CHECK_THROWS_WITH(weighed(text, {.columns = {{"1", "2"}}, .weights = "3"}),
                      mentions(":2: the weight is in doubt"));
  }
}

TEST_CASE("repeated edges must agree on their weight") {
  const auto file = parse_graph("a b 2\nb a 2.0\na a 3\na a 4\n", {.weights = "weight"});
  CHECK(weighed(file) == "a-b=2");
  CHECK((file.repeats == 1 && file.loops == 2));
  const std::string pair = "a b 2\nb a 3\n";
  CHECK_THROWS_WITH(weighed(pair),
                    mentions(R"("a" and "b" are joined with two weights: 2 on line 1, and 3 on)"));
  CHECK(advice_for(pair, {.weights = "weight"}) == "directed= ");
  CHECK(weighed(pair, {.directed = true}) == "a>b=2 b>a=3");
  CHECK(advice_for("a b 2\na b 3\n", {.weights = "weight"}).empty());
  CHECK(advice_for("% sym\n1 2 2\n2 1 3\n", {.directed = true, .weights = "weight"}).empty());
  CHECK(weighed("*Vertices 3\n*Arcs\n3 1 5\n*Edges\n2 1 4\n", {.directed = true}) ==
        "1>2=4 2>1=4 3>1=5");
  CHECK_THROWS_WITH(weighed("3 2 1\n2 5\n1 6 3 1\n2 1\n"),
                    mentions("5 on line 2, and 6 on line 3"));
  CHECK(weighed("1 1 5\n1 2 6\n2 1 7\n2 3 8\n", {.bipartite = true}) == "1-1=5 1-2=6 2-1=7 2-3=8");
  CHECK(weighed(",x,y\nb,2,0\na,3,4\n", {.format = GraphFormat::adjacency_matrix,
                                         .bipartite = true}) == "a-x=3 a-y=4 b-x=2");
}

TEST_CASE("a skew-symmetric matrix has opposite weights on a pair of arcs") {
  for (const auto& text : {market("coordinate real skew-symmetric", "3 3 2\n2 1 5\n3 2 -1\n"),
                           market("array real skew-symmetric", "3 3\n5\n0\n-1\n")}) {
    CHECK(weighed(text, {.directed = true}) == "1>2=-5 2>1=5 2>3=1 3>2=-1");
    CHECK(advice_for(text, {.weights = "weight"}) == "directed= ");
  }
}

TEST_CASE("the rule for 0 holds for kept weights") {
  for (const std::string& text : std::initializer_list<std::string>{
           "1 2 0.0\n2 3 1e-400\n", "p edge 3 2\ne 1 2 0\ne 2 3 1e-400\n",
           "*Vertices 3\n*Edges\n1 2 0\n2 3 1e-400\n",
           graphml(kKey, datum("1e-400"), datum("-0"))}) {
    CAPTURE(text);
    CHECK(advice_for(text, {.weights = "weight"}) == "zeros=keep zeros=drop ");
    CHECK(weighed(text, {.zeros = ZeroRule::keep}) == "1-2=0 2-3=1e-400");
    CHECK(weighed(text, {.zeros = ZeroRule::drop}) == "2-3=1e-400");
  }
  CHECK(weighed("3 2 1\n2 0\n1 0 3 4\n2 4\n", {.zeros = ZeroRule::drop}) == "2-3=4");
  CHECK(weighed("from,to,weight\na,NA,\n07,b,2\n7,c,3\n", {.labels = LabelRule::values}) ==
        "7-b=2 7-c=3");
}

TEST_CASE("each graph of a file has its own weights") {
  const test::TemporaryFolder folder;
  std::ofstream(folder / "two.paj") << "*Vertices 2\n*Edges\n1 2 5\n*Vertices 3\n*Edges\n2 3 6\n";
  std::string all;
  read_each_graph(folder / "two.paj", [&](const GraphFile& file) { all += weighed(file) + ';'; },
                  {.weights = "weight"});
  CHECK(all == "1-2=5;2-3=6;");
  CHECK(weighed(read_graph_file(folder / "two.paj#2", {.weights = "weight"})) == "2-3=6");
  std::ofstream(folder / "two.g6") << "Bw\nBw\n";
  CHECK_THROWS_AS(read_each_graph(folder / "two.g6", [](auto&) {}, {.weights = "weight"}),
                  InvalidArgument);
}

TEST_CASE("weights count against the memory budget") {
  std::string text = "p edge 2001 2000\n";
  for (int v = 2; v <= 2001; ++v)
    text += "e 1 " + std::to_string(v) + ' ' + std::string(300, '7') + '\n';
  const Context small{.memory_budget = 500'000};
  CHECK_NOTHROW(parse_graph(text, {}, small));
  CHECK_THROWS_AS(parse_graph(text, {.weights = "weight"}, small), ResourceError);
}

TEST_CASE("random weights come back on their own edges") {
  constexpr Vertex kVertices = 30;
  const bool directed = GENERATE(false, true);
  std::mt19937 random(GENERATE(1, 2, 3));
  std::map<Edge, long> hundredths;
  std::string list, named = "w;from;to\n", pajek = "*Vertices 30\n*Arcs\n",
                    lists = "graph [ directed 1\n";
  for (Vertex v = 0; v < kVertices; ++v) lists += "node [ id " + std::to_string(v + 1) + " ]\n";
  for (int i = 0; i < 400; ++i) {
    const Vertex u = 1 + random() % kVertices, v = 1 + random() % kVertices;
    const long fresh = 2 * static_cast<long>(random() % 100'000) - 99'999;
    const long value =
        hundredths.emplace(directed || u < v ? Edge(u, v) : Edge(v, u), fresh).first->second;
    const std::size_t zeros = random() % 4;
    const auto weight =
        std::to_string(value) + std::string(zeros, '0') + "e-" + std::to_string(2 + zeros);
    const auto a = std::to_string(u), b = std::to_string(v);
    list.append(a).append(" ").append(b).append(" ").append(weight).append("\n");
    named.append(weight).append(";v").append(a).append(";v").append(b).append("\n");
    lists.append("edge [ source ").append(a).append(" target ").append(b);
    lists.append(" w ").append(weight).append(" ]\n");
  }
  std::erase_if(hundredths,
                [](const auto& entry) { return entry.first.first == entry.first.second; });
  for (const auto& [text, source] :
       Cases{{list, "3"},
             {named, "W"},
             {pajek + list, "weight"},
             {lists + ']', "w"},
             {market("coordinate real general", "30 30 400\n" + list), "weight"}}) {
    const auto file = parse_graph(text, {.directed = directed, .weights = source});
    const auto label = [&](Vertex v) -> Vertex {
      return std::stoul(file.names[v].substr(source == "W"));
    };
    std::map<Edge, long> found;
    for (std::size_t i = 0;
         const auto& [a, b] : directed ? file.graph.arcs() : file.graph.edges()) {
      auto digits = file.weights.at(i++);  // An odd number of hundredths has two decimals.
      digits.erase(digits.size() - 3, 1);
      const Vertex u = label(a), v = label(b);
      found[directed || u < v ? Edge(u, v) : Edge(v, u)] = std::stol(digits);
    }
    CHECK(found == hundredths);
  }
}

TEST_CASE("published graphs keep their weights", "[data]") {
  const auto total = [](const char* name, const char* source) {
    long sum = 0;
    for (const auto& weight : read_graph_file(test::data(name), {.weights = source}).weights) {
      sum += std::stol(weight);
    }
    return sum;
  };
  CHECK(total("graphs/asoiaf-book1-edges.csv", "weight") == 7366);
  CHECK(total("graphs/lesmis.graphml", "value") == 820);
}
