// The ways of large files and graphs, at small sizes.
#include <sys/stat.h>
#include <zlib.h>

#include <fstream>
#include <map>
#include <random>
#include <thread>

#include "core/files.hpp"
#include "core/text.hpp"
#include "graph/formats/formats.hpp"
#include "graph/ranked_graph.hpp"
#include "graph/tables/column.hpp"
#include "reading.hpp"
#include "support/test.hpp"

using namespace camelot;
using detail::text;
using test::mentions;

namespace {

constexpr detail::ReadSizes kOnePiece{.piece = 1 << 30};

// All that a reading gives, or its error.
std::string outcome_in(const std::filesystem::path& path, const ReadOptions& options,
                       const detail::ReadSizes& sizes) {
  try {
    const GraphFile file = detail::read_in_sizes(path, options, {.threads = 3}, sizes);
    auto all =
        text("{} {} {} {} ", file.loops, file.repeats, file.weights_dropped, test::drawn(file));
    for (const auto* some : {&file.notes, &file.weights, &file.edge_attributes}) {
      for (const auto& one : *some) all.append(one) += '\n';
    }
    return all;
  } catch (const ParseError& error) {
    return error.what();
  }
}

// The same however the file is cut. Returns that.
std::string outcome_in_pieces(const std::string& bytes, const ReadOptions& options = {}) {
  static const test::TemporaryFolder folder;
  std::ofstream(folder / "g", std::ios::binary) << bytes;
  auto whole = outcome_in(folder / "g", options, kOnePiece);
  for (const std::size_t piece : {1, 150})
    CHECK(outcome_in(folder / "g", options, {.piece = piece, .mapped = 1}) == whole);
  return whole;
}

// Rows among 50 vertices, of which the last ten appear late.
std::vector<Edge> seeded_rows(std::size_t count) {
  const auto ends = test::random_words(2 * count, 1000, count);
  std::vector<Edge> rows;
  for (std::size_t i = 0; i < count; ++i) {
    const Vertex n = 4 * i < 3 * count ? 40 : 50;
    rows.emplace_back(1 + ends[2 * i] % n, 1 + ends[2 * i + 1] % n);
  }
  return rows;
}

std::string bare_rows(std::size_t count, const std::string& ending = "\n") {
  std::string rows;
  for (const auto& [u, v] : seeded_rows(count)) rows += text("{} {}{}", u, v, ending);
  return rows;
}

}  // namespace

TEST_CASE("a table cut anywhere gives the edges that were written") {
  using Spell = std::string (*)(Vertex);
  struct Style {
    const char *top, *separator, *ending;
    Spell name;
  };
  const Spell number = [](Vertex v) { return std::to_string(v); };
  const std::initializer_list<Style> styles{
      {"", "\t", "\n", number},
      {"# A remark\r\n", " ", "\r\n", number},
      {"source,target\r\r\n", ",", "\r\r\n", number},
      {"", " ", "\r", number},
      {"", " ", " -2.5\n\n% x y z w\n", number},
      {"", " ", "\n", [](Vertex v) { return std::to_string(std::uint64_t{7} << v); }},
      {"from;to\n", ";", "\n", [](Vertex v) { return text("Zoë 名{}", v); }},
      // Lines within these names look like rows.
      {"from,to\n", ",", "\r\n", [](Vertex v) { return text("a\n1,{}\n2,3\r\nb", v); }}};
  for (const auto& [top, separator, ending, name] : styles) {
    std::string bytes = top;
    test::NamedEdges expected;
    for (const auto& [u, v] : seeded_rows(400)) {
      const char* quote = name(u).starts_with('a') ? "\"" : "";
      bytes += text("{0}{1}{0}{2}{0}{3}{0}{4}", quote, name(u), separator, name(v), ending);
      if (u != v) expected.emplace(std::min(name(u), name(v)), std::max(name(u), name(v)));
    }
    CAPTURE(bytes.substr(0, 80));
    CHECK(test::named_edges(parse_graph(bytes)) == expected);
    outcome_in_pieces(bytes);
    outcome_in_pieces(bytes, {.labels = LabelRule::values, .directed = true});
  }
}

TEST_CASE("a fault far down a file is refused with its line, however the file is cut") {
  const std::initializer_list<std::pair<const char*, const char*>> faults{
      {"7", ":301: expected two vertex labels"},
      {"07 8", ":301: \"07\" and another label"},
      {"7 NA", ":301: \"NA\" may stand for a missing value"},
      {"7 8;", ":301: the label \"8;\""},
      {"Total 8", ":301: expected two integers"},
      {"7 \"8", ":301: a quote is opened"},
      {"a b c", ":301: the rows hold different numbers of labels"}};
  for (const std::string ending : {"\n", "\r\n", "\r\r\n"}) {
    for (const auto& [row, message] : faults)
      CHECK_THAT(outcome_in_pieces(bare_rows(300, ending) + row + ending + bare_rows(40, ending)),
                 mentions(message));
  }
  const auto weighted = bare_rows(300, " 0.5\n");
  CHECK_THAT(outcome_in_pieces(weighted + "1 2 0\n" + weighted + "1 3 0\n"),
             mentions(":301: an edge has the weight 0"));
  CHECK_THAT(
      outcome_in_pieces(weighted + "1 77 0\n1 78 -1\n" + weighted, {.zeros = ZeroRule::drop}),
      mentions(" 77"));
  CHECK_THAT(outcome_in_pieces(weighted + "1 2"), mentions(":301: the last row is shorter"));
  CHECK_THAT(outcome_in_pieces("# Edges: 301\n" + bare_rows(300)),
             mentions("301 edges are declared, but the file has 300"));
  CHECK_THAT(outcome_in_pieces("a b\n" + bare_rows(300) + "a b\n1 2\n"),
             mentions("and 1 repeat of it"));
  CHECK_THAT(outcome_in_pieces(bare_rows(300) + "#1 2\n#2 3\n"),
             mentions("line 301: skipped 2 comments"));
  CHECK_THAT(outcome_in_pieces(bare_rows(300) + "NA 2\n1 99", {.labels = LabelRule::values}),
             mentions("1-99"));
}

TEST_CASE("a column's sample is the same in pieces as in one pass") {
  std::mt19937_64 random(5);
  for (const std::size_t distinct : {300, 3000, 9000}) {
    std::vector<std::uint64_t> hashes(distinct);
    for (auto& hash : hashes) hash = random();
    for (const std::size_t repeats : {0, 2, 6}) {
      auto rows = hashes;
      for (std::size_t i = 0; i < repeats; ++i) rows.push_back(hashes[random() % distinct]);
      detail::ValueSample whole, joined;
      for (std::size_t first = 0; first < rows.size(); first += 2500) {
        auto piece = detail::ValueSample().continuation();
        for (auto i = first; i < std::min(rows.size(), first + 2500); ++i)
          whole.add(rows[i]), piece.add(rows[i]);
        joined.append(piece);
      }
      CHECK(std::pair(joined.distinct(), joined.has_repeat()) ==
            std::pair(whole.distinct(), whole.has_repeat()));
    }
  }
}

TEST_CASE("Matrix Market and METIS are read in pieces") {
  const auto expected = test::drawn(parse_graph(bare_rows(400)));
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  const auto entries = bare_rows(400, " 2\r\n% A remark\n");
  CHECK_THAT(outcome_in_pieces(banner + "50 50 400\n" + entries), mentions(expected));
  CHECK_THAT(outcome_in_pieces(banner + "50 50 400\n" + entries, {.weights = "weight"}),
             mentions("2\n2\n"));
  CHECK_THAT(outcome_in_pieces(banner + "50 50 401\n" + entries),
             mentions(":2: 401 entries are declared"));
  CHECK_THAT(outcome_in_pieces(banner + "50 50 400\n" + entries + "1 51 2\n1 x"),
             mentions(":803: vertex 51"));

  std::map<Vertex, std::set<Vertex>> lists;
  std::size_t edges = 0;
  for (const auto& [u, v] : seeded_rows(400)) {
    if (u != v) edges += lists[u].insert(v).second, lists[v].insert(u);
  }
  const auto metis = [&](const char* code, const char* weight) {
    auto bytes = text("50 {}{}\n", edges, code);
    for (Vertex u = 1; u <= 50; ++u) {
      for (const Vertex v : lists[u]) bytes += text("{}{} ", v, weight);
      bytes += u % 10 == 0 ? "\n% A remark\n" : "\n";
    }
    return bytes;
  };
  CHECK_THAT(outcome_in_pieces(metis("", "")), mentions(expected));
  CHECK_THAT(outcome_in_pieces(metis(" 1", " 3"), {.weights = "weight"}),
             mentions(expected + " 3\n3\n"));
  const ReadOptions told{.format = GraphFormat::metis};
  CHECK_THAT(outcome_in_pieces(metis("", "") + "\n1\n", told),
             mentions(":58: all 50 vertices have ended"));
  lists[*lists[45].begin()].erase(45);
  CHECK_THAT(outcome_in_pieces(metis("", ""), told), mentions(":50: vertex 45 lists vertex"));
}

TEST_CASE("long text from gzip or a pipe is not held within the budget") {
  const test::TemporaryFolder folder;
  std::string bytes = bare_rows(400);
  const Graph expected = parse_graph(bytes).graph;
  for (int i = 0; i < 600; ++i) bytes += "# " + std::string(1000, 'x') + '\n';
  gzFile packed = gzopen((folder / "g.gz").c_str(), "wb1");
  REQUIRE(gzwrite(packed, bytes.data(), bytes.size()) == std::ssize(bytes));
  gzclose(packed);
  std::uint64_t reported = 0;
  const Context small{.memory_budget = 400'000, .progress = [&](const Progress& progress) {
                        if (progress.stage == "reading" && progress.done == progress.total)
                          reported = progress.total;
                      }};
  const detail::ReadSizes sizes{.piece = 10'000, .held = 1000};
  CHECK_THROWS_AS(read_graph(folder / "g.gz", {}, small), ResourceError);
  CHECK(detail::read_in_sizes(folder / "g.gz", {}, small, sizes).graph == expected);
  CHECK(reported > 600'000);
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  const std::jthread writer([&] { detail::write_file(folder / "pipe", bytes); });
  CHECK(detail::read_in_sizes(folder / "pipe", {}, small, sizes).graph == expected);
}

TEST_CASE("lists that many threads build and renumber hold each pair once, in order") {
  // The larger ones take several tasks, and several buckets.
  for (const auto& [n, count] :
       {Edge{1, 3}, {7, 30}, {64, 900}, {65, 900}, {70'000, 50}, {20'000, 140'000}}) {
    std::vector<std::size_t> starts(n + 1, count);
    std::vector<Vertex> heads = test::random_words(count, n, n);
    std::vector<Edge> listed, arcs;
    for (Vertex i = count; i-- > 0;) {
      const Vertex u = i < count / 4 ? 0 : std::uint64_t{i} * n / count;  // One is a hub.
      if (i % 2 == 0) heads[i] = (u + i % 7 + n - 3 % n) % n;
      starts[u] = i;
      listed.emplace_back(u, heads[i]);
      if (u != heads[i]) arcs.push_back(listed.back());
    }
    for (Vertex u = n; u-- > 0;) starts[u] = std::min(starts[u], starts[u + 1]);
    std::sort(arcs.begin(), arcs.end());
    arcs.erase(std::unique(arcs.begin(), arcs.end()), arcs.end());
    const Graph graph = Graph::from_compressed_rows(starts, heads, true, {.threads = 3});
    CHECK((graph.arcs() == arcs));
    CHECK((Graph::from_compressed_rows(starts, heads) == graph.plain() &&
           Graph(n, listed) == graph.plain()));

    const detail::RankedGraph ranked(graph, detail::Ranking::falling_degree, {.threads = 3});
    const auto ranks = ranked.ranks();
    for (auto& [u, v] : arcs) u = ranks[u], v = ranks[v];
    std::sort(arcs.begin(), arcs.end());
    CHECK((ranked.graph().arcs() == arcs));
    CHECK((ranked.graph() == Graph::directed(n, arcs)));
  }
  using Starts = std::vector<std::size_t>;
  const std::vector<Vertex> heads{1, 2};
  for (const auto& starts : {Starts{}, Starts{1, 2, 2, 2}, Starts{0, 2, 1, 2}, Starts{0, 1, 1, 1}})
    CHECK_THROWS_WITH(Graph::from_compressed_rows(starts, heads), mentions("must run from 0"));
  CHECK_THROWS_WITH(Graph::from_compressed_rows(Starts{0, 1, 2}, heads), mentions("no vertex 2"));
  CHECK_THROWS_AS(
      Graph::from_compressed_rows(Starts{0, 1, 2, 2}, heads, false, {.memory_budget = 1}),
      ResourceError);
}
