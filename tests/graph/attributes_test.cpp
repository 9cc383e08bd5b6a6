// Names, directions and colours.
#include "core/files.hpp"
#include "reading.hpp"
#include "support/test.hpp"

using namespace camelot;
using test::drawn;
using test::mentions;

namespace {

// Each vertex's colour, in order.
std::string colours_of(const Graph& graph) {
  std::string text;
  for (const auto colour : graph.colours()) text += graph.colour_names()[colour] + ';';
  return text;
}

const char* const kGraphml =
    "<graphml><key id='k' for='node' attr.name='kind'><default>x</default></key>"
    "<key id='n' for='node' attr.name='name'/><graph edgedefault='directed'>"
    "<node id='n10'><data key='n'>A &amp; B</data><data key='k'> y </data></node>"
    "<node id='n2'><data key='n'>C</data></node><node id='n3'><data key='n'>D</data></node>"
    "<edge source='n2' target='n10'/><edge source='n2' target='n3' directed='false'/>"
    "</graph></graphml>";

}  // namespace

TEST_CASE("every format keeps the directions and the names that it has") {
  const std::initializer_list<std::pair<const char*, const char*>> cases{
      {"a b\nc b\nb c", "a>b b-c"},
      {"target,source\na,b", "a<b"},
      {"b -> a\nb -- c", "a<b b-c"},
      {"Source,Target,Type\nb,a,Directed\nb,c,Undirected", "a<b b-c"},
      {"% sym\n2 1", "1-2"},
      {"% asym\n2 1", "1<2"},
      {"# Undirected graph: x\n2 1", "1-2"},
      {"0 1 0\n0 0 1\n0 1 0", "1>2 2-3"},
      {"# b\na", "a-b"},
      {"p sp 3 2\na 2 1 5\ne 2 3", "1<2 2-3"},
      {"%%MatrixMarket matrix coordinate pattern general\n2 2 1\n2 1", "1<2"},
      {"%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1", "1-2"},
      {"%%MatrixMarket matrix array real general\n2 2\n0\n1\n0\n0", "1<2"},
      {"3 2\n2\n1 3\n2", "1-2 2-3"},
      {"Bg", "0-1 1-2"},
      {"&DI?AO?", "0>2 0>4 1<3 3>4"},
      {"*Vertices 3\n1 \"A b\"\n2 C\n3 D\n*Arcs\n2 1\n*Edges\n2 3", "A b<C C-D"},
      {"*Vertices 2\n1 same\n2 same\n*Arcslist\n1 2", "1>2"},
      {"graph [ node [id 7 label \"&#201;&amp;\"] node [id 9 label \"b\"] edge [source 9 target 7] "
       "directed 1 ]",
       "\u00c9&<b"},
      {"graph [ node [id 7] node [id 9 label \"b\"] edge [source 9 target 7] ]", "7-9"},
      {kGraphml, "A & B<C C-D"}};
  for (const auto& [text, expected] : cases) {
    const std::string_view shown = text;
    CAPTURE(shown);
    const auto file = parse_graph(text, {.directed = true});
    CHECK(drawn(file) == expected);
    CHECK(file.repeats == 0);
    CHECK(file.graph.plain() == parse_graph(text).graph);
  }
  CHECK(parse_graph("1 2\n1 2\n2 1\n3 3", {.directed = true}).repeats == 1);
  CHECK(parse_graph(kGraphml).directions_dropped);
  CHECK_FALSE(parse_graph("% sym\n2 1").directions_dropped);
  CHECK_THROWS_AS(parse_graph("1 2").names[2], InvalidArgument);
}

TEST_CASE("an attribute gives colours") {
  const auto colours = [](const char* text, const char* attribute) {
    return colours_of(parse_graph(text, {.colour_attribute = attribute}).graph);
  };
  CHECK(colours(kGraphml, "kind") == "y;x;x;");
  CHECK(colours("graph [ node [id 2 club \"a b\"] node [club 1 id 1] ]", "club") == "1;a b;");
  CHECK(colours("*Vertices 2\n1 a 0.1 0.2 box ic Red\n2 b ic \"Sky blue\"", "ic") ==
        "Red;Sky blue;");
  CHECK(colours("*Vertices 2\n*Partition sex\n*Vertices 2\n1\n2", "sex") == "1;2;");
  CHECK_THROWS_WITH(colours(kGraphml, "colour"), mentions("they have \"kind\", \"name\""));
  CHECK(colours("graph [ node [id 1 c 1] node [id 2] ]", "c") == "1;;");
  CHECK_THROWS_WITH(colours("graph [ node [id 1 c 1] node [id 2 c 1.0] ]", "c"),
                    mentions("two spellings"));
  CHECK_THROWS_AS(colours("1 2", "c"), InvalidArgument);
}

TEST_CASE("a table gives colours") {
  const test::TemporaryFolder folder;
  const auto colours = [&](const char* table, const char* graph = "0 1\n1 2",
                           const std::string& column = "") {
    detail::write_file(folder / "table", table);
    return colours_of(parse_graph(graph, {.colour_table = folder / ("table" + column)}).graph);
  };
  for (const char* table :
       {"2 b\n0 r\n1 r", "vertex,group\n0,r\n1.0,r\n2,b\n9,g", "0,1\n0,r\n1,r\n2,b",
        ",node,kind\n0,2,b\n1,1,r\n2,0,r", "colour\tid\nr\t0\nr\t1\nb\t2",
        "\"v\" \"c\"\n\"1\" 0 \"r\"\n\"2\" 1 \"r\"\n\"3\" 2 \"b\""}) {
    CAPTURE(table);
    CHECK(colours(table) == "r;r;b;");
  }
  CHECK(colours("0 2\n1 0\n2 1") == "2;0;1;");
  CHECK(colours("*Vertices 3\n1\n1\n2") == "1;1;2;");
  CHECK(colours("n2,p\nn3,p\nn10,q", kGraphml) == "q;p;p;");
  CHECK(colours("C,p\nD,#f00\nA & B,q", kGraphml) == "q;p;#f00;");
  const char* const wide = "Id,Label,club\n0,a,x\n1,b,y\n2,c,x";
  CHECK(colours(wide, "0 1\n1 2", "#club") == "x;y;x;");
  CHECK_THROWS_WITH(colours(wide), mentions("more columns"));
  CHECK_THROWS_WITH(colours("1 r\n2 r\n3 b"), mentions("1 of the 3 vertices, such as \"0\""));
  CHECK_THROWS_WITH(colours("0 r\n1 r\n2 b\n1 b"), mentions("table:4: \"1\" has two colours"));
  CHECK_THROWS_WITH(colours("0,r\n1,NA\n2,b"),
                    mentions("table:2: the colour of \"1\" may be missing"));
  CHECK_THROWS_WITH(colours("0 r\n1 dark red\n2 b"), mentions("double quotes"));
}
