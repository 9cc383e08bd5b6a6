// Tables and lists as people have them. Each is read rightly, or refused with advice that leads to
// the right graph.
#include "reading.hpp"
#include "support/test.hpp"

using namespace camelot;
using test::mentions;

namespace {

struct Case {
  const char* text;
  const char* outcome;
};

// The advice that was followed, and then the graph.
std::string outcome_of(const char* text, ReadOptions options = {}) {
  std::string outcome;
  for (int attempt = 0; attempt < 3; ++attempt) {
    try {
      return outcome + test::drawn(parse_graph(text, options));
    } catch (const ParseError& error) {
      if (error.advice().empty()) return outcome + "refused";
      outcome += test::follow(error, options);
    }
  }
  return outcome;
}

void check(std::initializer_list<Case> cases) {
  for (const Case& one : cases) {
    const std::string_view text = one.text;
    CAPTURE(text);
    CHECK(outcome_of(one.text) == one.outcome);
  }
}

bool has_note(const GraphFile& file, const char* words) {
  return std::ranges::any_of(file.notes, [&](auto& note) { return note.find(words) != note.npos; });
}

}  // namespace

TEST_CASE("ordinary edge lists need no option") {
  check({{"1 2 5\n1 3 2\n2 3 1", "1-2 1-3 2-3"},
         {"1 2 1\n2 3 2\n3 1 3", "1-2 1-3 2-3"},
         {"1 2 9\n2 3 9\n3 4 1", "1-2 2-3 3-4"},
         {"1 2 1\n1 3 2\n1 4 3", "1-2 1-3 1-4"},
         {"0 1 1\n1 2 1\n2 0 1", "0-1 0-2 1-2"},
         {"1 2 1000\n2 3 1001\n3 1 1002\n4 1 1003", "1-2 1-3 1-4 2-3"},
         {"a,b,2020-01-01\nb,c,2020-01-02", "a-b b-c"},
         {"a b friend\nb c friend\na c foe", "a-b a-c b-c"},
         {"a b 0,5\nb c 1,5", "a-b b-c"},
         {"1.1 1.2\n1.2 2.1", "1.1-1.2 1.2-2.1"},
         {"s|1 s|2\ns|2 s|3", "s|1-s|2 s|2-s|3"},
         {"# source, target, weight\n0,1,3\n1,2,4", "0-1 1-2"},
         {"#a remark\nb c\nc d", "b-c c-d"},
         {"My data\nsource target weight\na b 1\nb c 2", "a-b b-c"},
         {"source,target,start,end\n1,2,1990,1991\n2,3,1991,1992", "1-2 2-3"},
         {"from to\n1 2 5\n1 3 1\n2 3 3", "1-2 1-3 2-3"}});
}

TEST_CASE("a table has one separator, and its fields are whole") {
  check(
      {{"1,2,\"x;y\"\n2,3,\"x;y\"\n3,1,\"x;y\"", "1-2 1-3 2-3"},
       {"source,target\nann,#ai\n#ai,bob\nbob,ann", "#ai-ann #ai-bob ann-bob"},
       {"#ai bob\nann #ai", "#ai-ann #ai-bob"},
       {"source,target\nann,Room # 1\nbob,Room # 2\nann,bob", "Room # 1-ann Room # 2-bob ann-bob"},
       {"a|b\nb|c", "a-b b-c"},
       {"Li, A;Wu, B\nWu, B;Ng, C", "Li, A-Wu, B Ng, C-Wu, B"},
       {R"("from" "to")"
        "\n"
        R"("1" "a\"b" "c d")"
        "\n"
        R"("2" "c d" "e")",
        R"(a"b-c d c d-e)"},
       {"from,to\n\"a\"\"b\",c", "a\"b-c"},
       {"a b\t5\nb c\t5\nc a\t5", "separator=blanks a-b a-c b-c"},
       {"#ai,ann\n#ml,ann", "labels=text #ai-ann #ml-ann"},
       {"ann bob\n#ai bob\nbob cy", "labels=text #ai-bob ann-bob bob-cy"}});
}

TEST_CASE("the ends are found behind an index, or by their names") {
  check({{",node1,node2\n0,11,12\n1,12,13\n2,13,11", "11-12 11-13 12-13"},
         {",0,1\n0,11,12\n1,12,13\n2,13,11", "11-12 11-13 12-13"},
         {R"("","V1","V2")"
          "\n\"1\",5,6\n\"2\",6,7\n\"3\",5,7",
          "5-6 5-7 6-7"},
         {R"("from" "to")"
          "\n\"1\" 5 6\n\"2\" 6 7\n\"3\" 5 7",
          "5-6 5-7 6-7"},
         {"id,gene1,gene2\n1,11,12\n2,12,13\n3,13,11", "11-12 11-13 12-13"},
         {"#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\n"
          "901\t11\t12\n902\t12\t13\n903\t11\t13",
          "11-12 11-13 12-13"},
         {"person1,person2,start,end\nA,B,1990,2001\nB,C,1991,2002\nA,C,1992,2003", "A-B A-C B-C"},
         {"Id,Label,Source,Target,Type\n0,,a,b,Undirected\n1,,b,c,Undirected", "a-b b-c"},
         {"source,interaction,target\na,pp,b\nb,pp,c", "a-b b-c"},
         {"0,1\nann,bob\nbob,cy", "ann-bob bob-cy"}});
}

TEST_CASE("columns that have another fair reading are refused") {
  check({{"0,11,12\n1,12,13\n2,13,11", "columns=2,3 11-12 11-13 12-13"},
         {"0,0,1\n1,0,2\n2,1,2\n3,2,3", "columns=2,3 0-1 0-2 1-2 2-3"},
         {"100 1 2\n100 2 3\n200 1 3", "columns=2,3 1-2 1-3 2-3"},
         {"1 0.5 2\n2 0.7 3\n1 0.1 3", "columns=1,3 1-2 1-3 2-3"},
         {"2020-01-01,a,b\n2020-01-02,b,c", "columns=2,3 a-b b-c"},
         {"A pp B\nB pp C\nA pp C", "columns=1,3 A-B A-C B-C"},
         {"A pp B\nA pp C", "columns=1,3 A-B A-C"},
         {"1 - 2\n2 - 3\n3 - 1", "columns=1,3 1-2 1-3 2-3"},
         {"lender,borrower,start,end\na,b,1990,1991\nb,c,1991,1992", "columns=1,2 a-b b-c"},
         {"drug,target,source\na,X,db\nb,X,db\nb,Y,web", "columns=1,2 X-a X-b Y-b"},
         {"userId,movieId,rating\n1,1,4.0\n1,2,3.5\n2,1,5.0", "bipartite 1-1 1-2 2-1"},
         {"0,1\n5,6\n6,7", "header=yes 5-6 6-7"},
         {"3\n1 2\n2 3", "header=yes 1-2 2-3"},
         {"3 3 2\n1 2\n2 3", "format=mtx 1-2 2-3"}});
  CHECK_THROWS_WITH(parse_graph("BRCA1,BRCA2\nTP53,ATM"), mentions("a header or an edge"));
  CHECK_THROWS_WITH(parse_graph("Id,Label\n1,Ann\n2,Bob"), mentions("like an attribute"));
  CHECK_THROWS_WITH(parse_graph("A,B,C,\n0,1,1,A\n1,0,0,B\n1,0,0,C"), mentions("matrix"));
  CHECK_THROWS_WITH(parse_graph("0,0,0,1,1,2\n1,2,3,2,3,3"), mentions("transpose"));
  CHECK_THROWS_WITH(parse_graph("3 2\n1 2\n2 1\n2 3\n3 2"), mentions("numbers of vertices"));
  CHECK(has_note(parse_graph("0\t1\n1\t2\n2\t0"), "pandas writes"));
  CHECK_THROWS_WITH(parse_graph("0.5 1.5\n2.5 3.7"), mentions("fractions"));
  CHECK_THROWS_WITH(parse_graph("a b c\nb a c\nc a b"), mentions("line 2: \"b\" \"a\" \"c\""));
}

TEST_CASE("integers that are declared an edge list have their ends first") {
  const ReadOptions declared{.format = GraphFormat::edge_list};
  CHECK(outcome_of("1 2 3\n2 3 1\n3 1 2", declared) == "1-2 1-3 2-3");
  CHECK(outcome_of("1 2 7\n2 3\n3 1", declared) == "1-2 1-3 2-3");
  CHECK(outcome_of("1 2 -1 1000\n1 3 +1 1001", declared) == "1-2 1-3");
  CHECK(has_note(parse_graph("0,11,12\n1,12,13\n2,13,11", declared), "may be an index"));
  CHECK(outcome_of("1 - 2\n2 - 3", declared) == "columns=1,3 1-2 2-3");
}

TEST_CASE("doubtful labels are refused") {
  check({{"1 -- 2;\n2 -- 3;\n3 -- 1;", "labels=values 1-2 1-3 2-3"},
         {"('a', 'b')\n('b', 'c')", "labels=values a-b b-c"},
         {"1 2\n2\u00a0 3\n3 1", "labels=values 1-2 1-3 2-3"},
         {"from,to\nann,bob\nann,NA\nbob,NA", "labels=values ann-bob"},
         {"from,to\nann,bob\ncy,", "labels=values ann-bob cy"},
         {"1\t2\t5\n2\t\t5\n#N/A\t3\t5", "labels=values 1-2 3"},
         {"1.0 2\n1 03\n2 3", "labels=values 1-2 1-3 2-3"},
         {"1 1e+05\n100000 3", "labels=values 1-100000 3-100000"},
         {"1-2\n2-3", "refused"},
         {"     [,1] [,2]\n[1,]  1  2\n[2,]  2  3", "header=yes refused"}});
  CHECK(outcome_of("NA EU\nEU 07\n07 7", {.labels = LabelRule::text}) == "07-7 07-EU EU-NA");
  CHECK_THROWS_WITH(parse_graph("from,to\na,b;c\nb,a;c\nc,a;b"), mentions("a list of vertices"));
  CHECK_THROWS_WITH(parse_graph("\u00c9va Bo\nBo E\u0301va"), mentions("combining"));
  CHECK_THROWS_WITH(parse_graph("\u304c Bo\nBo \u304b\u3099"), mentions("combining"));
  CHECK_THROWS_WITH(parse_graph("A1 Bo\nBo \uff211"), mentions("wide"));
  CHECK(parse_graph("\u00c9va Bo\nBo E\u0300va").graph.vertex_count() == 3);
  CHECK(parse_graph("a b\nb \u2003a\u2060\nb a\u200c", {.labels = LabelRule::values})
            .graph.vertex_count() == 3);
  CHECK_THROWS_WITH(parse_graph("Ab Bo\nBo \uff21\uff42"), mentions("wide"));
  CHECK_THROWS_WITH(parse_graph("from,to\nann,bob # met\nbob,cy"), mentions("a remark"));
  CHECK_THROWS_WITH(parse_graph("1,2\n2,3\n3,1\n\nId,Label\n1,ann\n2,bob\n3,cy"),
                    mentions("as in other rows"));
  CHECK(has_note(parse_graph("Ada Bo\nBo ADA"), "nearly the same"));
  CHECK_THROWS_WITH(parse_graph("|from|to|\n|---|---|\n|a|b|"), mentions("a rule"));
}

TEST_CASE("what is no edge list is read as what it is") {
  check(
      {{"1,2,3\n2,3", "format=adjlist 1-2 1-3 2-3"},
       {"1,2,3\n2,3,\n3,,", "format=adjlist 1-2 1-3 2-3"},
       {"1: 2 3\n2: 1 3\n3: 1 2", "format=adjlist labels=values 1-2 1-3 2-3"},
       {"1: 2 3\n2: 3", "format=adjlist labels=values 1-2 1-3 2-3"},
       {"A pp B C\nB pp C\nD", "format=sif A-B A-C B-C D"},
       {"# 0\n1 5\n2 6\n# 1\n2 7", "format=lgl 0-1 0-2 1-2"},
       {"% sym dynamic\n1 2 +1 1\n2 3 +1 2\n1 3 +1 3\n1 3 -1 4", "1-2 2-3"},
       {"% sym dynamic\n1 3 +1 9\n3 1 -1 4\n1 3 +1 2\n1 2 +1 1\n2 1 -1 2", "1-3 2"},
       {"0 1 1\n1 0 0\n1 0 0", "1-2 1-3"},
       {";A;B;C\nA;0;0,5;0\nB;0,5;0;2\nC;0;2;0", "A-B B-C"},
       {"sep=;\n;A;B;C\nA;0;1;0\nB;1;0;1\nC;0;1;0", "A-B B-C"},
       {",C,A,B\nA,,,1\nB,1,1,\nC,,,1", "A-B B-C"},
       {"A,B,C\n0,1,0\n1,0,1\n0,1,0", "A-B B-C"},
       {"A,0,1,0\nB,1,0,1\nC,0,1,0", "A-B B-C"},
       {"V1 V2 V3\n1 0 1 0\n2 1 0 1\n3 0 1 0", "1-2 2-3"},
       {"0,1,2,3\n1,0,1,0\n2,1,0,1\n3,0,1,0", "format=matrix header=yes 1-2 2-3"},
       {",e1,e2\nann,1,0\nbob,1,1\ncy,0,1", "format=matrix bipartite ann-e1 bob-e1 bob-e2 cy-e2"}});
  CHECK(outcome_of("A b\tbinds to\tC\tD\nE", {.format = GraphFormat::sif}) == "A b-C A b-D E");

  CHECK_THROWS_WITH(parse_graph("1 0\n2 1\n3 2\n#\n1 2\n2 3"), mentions("TGF"));

  for (const char* list : {"a #b c\n#b c d", "a,#b,c\n#b,c,d"}) {
    CHECK(outcome_of(list, {.format = GraphFormat::adjacency_list}) == "#b-a #b-c #b-d a-c");
  }

  std::string clique;
  for (int row = -1; row < 12; ++row) {
    for (int column = 0; column < 12; ++column) {
      clique += std::to_string(row < 0 ? column : row != column) + (column < 11 ? ',' : '\n');
    }
  }
  const auto file = parse_graph(clique);
  CHECK(std::vector{file.graph.vertex_count(), file.graph.edge_count()} ==
        std::vector<std::size_t>{12, 66});
  CHECK(file.format == GraphFormat::adjacency_matrix);
}

TEST_CASE("columns are chosen by name or by number") {
  const char* const table = "Year,Who,Whom,N\n1,a,b,3\n1,b,a,4\n";
  const auto file = parse_graph(table, {.columns = {{"whom", "Who"}}, .directed = true});
  CHECK(test::drawn(file) == "a-b");
  CHECK(file.columns == std::array<std::size_t, 2>{3, 2});
  CHECK(file.column_names == std::array<std::string, 2>{"Whom", "Who"});
  CHECK(file.weights_dropped);
  const auto sides = parse_graph(table, {.columns = {{"2", "3"}}, .bipartite = true});
  CHECK(sides.graph == Graph(4, {{0, 3}, {1, 2}}));
  CHECK(sides.first_side == 2);
  CHECK_THROWS_WITH(parse_graph(table, {.columns = {{"Who", "5"}}}), mentions("no column \"5\""));
  CHECK_THROWS_AS(parse_graph(table, {.columns = {{"Who", "2"}}}), InvalidArgument);
  CHECK_THROWS_AS(parse_graph("Bw", {.bipartite = true}), InvalidArgument);
}

TEST_CASE("no row vanishes without a note") {
  CHECK(has_note(parse_graph("A title\nfrom,to\na,b"), "line 1: skipped the title"));
  CHECK(has_note(parse_graph("from,to\na,b\nfrom,to\nb,c"), "and 1 repeat"));
  CHECK(has_note(parse_graph("1,2\n#2,3\n3,4"), "line 2: skipped 1 comment"));
  CHECK(has_note(parse_graph("1,2,\"x\n2,3,y\"\n3,4,z"), "line 1: rows that have a line break"));
  CHECK(has_note(parse_graph("1 2\n2 NA", {.labels = LabelRule::values}),
                 "line 2: a row with a missing"));
  CHECK(parse_graph("# A remark\n1 2\n% Another\n2 3").notes.empty());

  const GraphFile titled = parse_graph("Our mail\nsource,target\na,b\nb,c\n");
  REQUIRE(titled.notes.size() == 2);
  CHECK(titled.warnings == std::vector{titled.notes[0]});  // The title, and not the header.
}
