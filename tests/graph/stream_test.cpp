// Pipes and gzip, read in one pass, against the same text read as a whole.
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <fstream>
#include <map>
#include <random>

#include "core/files.hpp"
#include "core/text.hpp"
#include "graph/formats/formats.hpp"
#include "reading.hpp"
#include "support/test.hpp"

namespace camelot {
namespace {

using detail::text;
using test::mentions;

struct Streamed {
  std::string outcome;
  bool in_one_pass = false;
};

// All that a reading gives, or its error without the file's name.
Streamed read_streamed(const std::string& path, const ReadOptions& options,
                       const detail::ReadSizes& sizes, std::uint64_t memory = 0) {
  Streamed found;
  const Context context{.threads = 3, .memory_budget = memory, .progress = [&](const Progress& at) {
                          found.in_one_pass |= at.stage.starts_with("reading the first");
                        }};
  try {
    const GraphFile file = detail::read_in_sizes(path, options, context, sizes);
    found.outcome = text("{} {} {} {} {} {} {}\n", to_string(file.format), file.loops, file.repeats,
                         file.weights_dropped, static_cast<int>(file.directions), file.first_side,
                         test::drawn(file));
    for (const auto* some : {&file.notes, &file.weights, &file.edge_attributes}) {
      for (const auto& one : *some) found.outcome.append(one) += '\n';
    }
    for (const auto& [u, v] :
         file.graph.has_edge_colours() ? file.graph.edges() : std::vector<Edge>()) {
      for (const auto colour : file.graph.edge_colours(u, v)) found.outcome += text("{} ", colour);
    }
  } catch (const ParseError& error) {
    found.outcome = std::string(error.what()).substr(path.size());
    for (const Advice& advice : error.advice()) found.outcome += " | " + advice.value;
  }
  return found;
}

Streamed through_pipe(const std::string& bytes, const ReadOptions& options,
                      const detail::ReadSizes& sizes, std::uint64_t memory = 0) {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const detail::Descriptor reading(ends[0]);
  {
    const detail::Descriptor writing(ends[1]);
    REQUIRE(fcntl(ends[1], F_SETPIPE_SZ, bytes.size()) >= std::ssize(bytes));
    REQUIRE(write(ends[1], bytes.data(), bytes.size()) == std::ssize(bytes));
  }
  return read_streamed(text("/dev/fd/{}", ends[0]), options, sizes, memory);
}

std::string packed_file(const std::string& bytes) {
  static const test::TemporaryFolder folder;
  auto path = (folder / "g.gz").string();
  gzFile packed = gzopen(path.c_str(), "wb1");
  REQUIRE(gzwrite(packed, bytes.data(), bytes.size()) == std::ssize(bytes));
  gzclose(packed);
  return path;
}

std::string as_a_whole(const std::string& bytes, const ReadOptions& options = {}) {
  return read_streamed(packed_file(bytes), options, {.held = 1 << 30}).outcome;
}

constexpr detail::ReadSizes kShortHead{.piece = 100, .held = 5000};

struct Layout {
  const char *top, *row;  // A row has its ends, a small number and its own number.
  ReadOptions options{};
};

std::vector<std::string> rows_of(const Layout& layout, std::mt19937& random, std::size_t count) {
  std::vector<std::string> rows;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t n = 30 + i / 20, u = 1 + random() % n, v = 1 + random() % n;
    const std::size_t small = 1 + (u + v) % 3;
    rows.push_back(detail::format_packed(layout.row, fmt::make_format_args(u, v, small, i)));
  }
  return rows;
}

TEST_CASE("a stream gives what its whole text does, with the same refusals") {
  const std::vector<Layout> layouts{
      {"", "{} {}\n"},
      {"# Nodes: 200 Edges: 1500\n", "{}\t{}\r\n"},
      {"", "{}000000 {}000000\r"},
      {"\xef\xbb\xbfsource,target\r\r\n", "{},{}\r\r\n", {.directed = true}},
      {"from;to;weight\n", "Zoë 名{};Zoë 名{};{}.5\n"},
      {"from,to,weight\n", "{},{},{}\n", {.weights = "weight"}},
      {"from,to,kind\n", "a{},a{},k{}\n", {.edge_colours = "kind"}},
      {",source,target\n", "{3},{0},{1}\n"},
      {"from,to\n", "\"a\n1,{}\n2,3\",\"a\n1,{}\n2,3\"\n"},
      {"", "{} -> {}\n", {.directed = true}},
      {"", "{} {} {{'weight': {}}}\n", {.zeros = ZeroRule::drop}},
      {"% bip\n", "{} {} {} {}\n"},
      {"% sym dynamic\n", "{0} {1} +1 {3}\n"},
      {"", "{} {}\n", {.format = GraphFormat::edge_list}},
      {"", "n{} n{}\n", {.labels = LabelRule::values}},
      {"%%MatrixMarket matrix coordinate real general\n200 200 1500\n", "{} {} {}\n"},
      {"c A remark\np edge 200 1500\n", "e {} {}\n"}};
  const std::vector<std::string> faults{"7\n",
                                        "07 8\n",
                                        "7 NA\n",
                                        "Total,8\n",
                                        "7,\"8\n",
                                        "a b c\n",
                                        "1 2 0\n",
                                        "1,2,0\n",
                                        "1 2 x\n",
                                        "1,2,3,4\n",
                                        "source,target\n",
                                        "from,to\n",
                                        "#1 2\n",
                                        "# x y z\n",
                                        "1 2",
                                        "1 99999999999\n",
                                        "1;2;-1\n",
                                        std::string(1, '\0'),
                                        "1 2 {'weight': 0}\n",
                                        std::string(3000, ' ') + "3 4\n"};
  std::mt19937 random(27);
  std::size_t streamed = 0, accepted = 0, cases = 0;
  for (const Layout& layout : layouts) {
    for (std::size_t trial = 0; trial <= faults.size(); ++trial, ++cases) {
      auto rows = rows_of(layout, random, 1500);
      if (trial != 0) rows[trial % 5 == 0 ? 1499 : 1000 + random() % 500] = faults[trial - 1];
      std::string bytes = layout.top;
      for (const auto& row : rows) bytes += row;
      CAPTURE(bytes.substr(0, 60), trial);
      const detail::ReadSizes sizes{.piece = 20 + random() % 400, .held = 1000 + random() % 200};
      const auto whole = as_a_whole(bytes, layout.options);
      const Streamed piped = through_pipe(bytes, layout.options, sizes);
      if (trial == 0) CHECK((piped.in_one_pass && !whole.starts_with(':')));
      streamed += piped.in_one_pass, accepted += !whole.starts_with(':');
      if (piped.outcome == whole) continue;
      // A pipe may be refused where a file is read again.
      CHECK(piped.outcome.starts_with(':'));
      CHECK(trial != 0);
      CHECK(read_streamed(packed_file(bytes), layout.options, sizes).outcome == whole);
      if (layout.options.format == GraphFormat::automatic)
        CHECK_THAT(piped.outcome, mentions("a pipe cannot be read again"));
    }
  }
  CHECK(10 * streamed > 9 * cases);
  CHECK((4 * accepted > cases && 4 * accepted < 3 * cases));
}

TEST_CASE("a pipe is refused if its end changes what its start meant, and gzip is read again") {
  std::mt19937 random(1);
  std::string bytes = "gene1 gene2\n";
  for (const auto& row : rows_of({"", "x{}y x{}y\n"}, random, 1500)) bytes += row;
  const auto rows = as_a_whole(bytes);
  CHECK_THAT(rows, mentions("skipped the header"));
  CHECK(through_pipe(bytes, {}, kShortHead).outcome == rows);

  bytes = "alpha_a alpha_b" + bytes.substr(bytes.find('\n')) + "alpha_a x1y\n";
  const auto whole = as_a_whole(bytes);
  CHECK_THAT(whole, mentions("alpha_a-alpha_b"));
  CHECK_THAT(through_pipe(bytes, {}, kShortHead).outcome, mentions("save it as a file | no"));
  CHECK(through_pipe(bytes, {.header = false}, kShortHead).outcome == whole);
  CHECK(read_streamed(packed_file(bytes), {}, kShortHead).outcome == whole);
}

TEST_CASE("METIS is streamed, and other formats are held") {
  constexpr Vertex kVertices = 600;
  std::mt19937 random(2);
  std::map<Vertex, std::set<Vertex>> lists;
  std::size_t edges = 0;
  for (int i = 0; i < 3000; ++i) {
    const Vertex u = 1 + random() % kVertices, v = 1 + random() % kVertices;
    if (u != v) edges += lists[u].insert(v).second, lists[v].insert(u);
  }
  const auto metis = [&] {
    auto bytes = text("{} {}\n", kVertices, edges);
    for (Vertex u = 1; u <= kVertices; ++u) {
      for (const Vertex v : lists[u]) bytes += text("{} ", v);
      bytes += u % 100 == 0 ? "\n% A remark\n" : "\n";
    }
    return bytes;
  };
  const Streamed piped = through_pipe(metis(), {}, kShortHead);
  CHECK((piped.in_one_pass && piped.outcome.starts_with("metis")));
  CHECK(piped.outcome == as_a_whole(metis()));
  lists[*lists[550].rbegin()].erase(550);
  CHECK_THAT(through_pipe(metis(), {}, kShortHead).outcome, mentions(":556: vertex 550 lists"));

  std::string matrix, trivial, json = R"({"links": [)", lad = "2000\n";
  for (int i = 0; i < 300 * 300; ++i)
    matrix += text("{:d}{}", i % 7 == 1, i % 300 < 299 ? ' ' : '\n');
  for (int i = 1; i <= 2000; ++i) {
    trivial += text("{} {}\n", i, i + 1);
    json += text("{}{{\"source\": 0, \"target\": 1}}\n", i == 1 ? "" : ",");
    lad += text("2 {} {}\n", i % 2000, (i + 1998) % 2000);
  }
  for (const auto& [bytes, start] : {std::pair(matrix, "matrix"),
                                     {trivial + "#\n1 2\n", ": this is TGF"},
                                     {lad, "lad"},
                                     {json + R"(], "nodes": [{"id": 0}, {"id": 1}]})", "json"}}) {
    const auto whole = as_a_whole(bytes);
    CHECK(whole.starts_with(start));
    CHECK(through_pipe(bytes, {}, kShortHead).outcome == whole);
  }
}

TEST_CASE("a stream takes the memory of its edges, and damaged gzip is named as the cause") {
  std::mt19937 random(3);
  std::string bytes = "from,to,remark\n";
  const auto row = "{},{}," + std::string(400, 'x') + "\n";
  for (const auto& one : rows_of({"", row.c_str()}, random, 2400)) bytes += one;
  CHECK(through_pipe(bytes, {}, {.piece = 4000, .held = 60'000}, bytes.size() * 3 / 4).outcome ==
        as_a_whole(bytes));

  const auto path = packed_file(bytes.insert(bytes.size() / 2, "\n\"a"));
  CHECK_THAT(read_streamed(path, {}, kShortHead).outcome, mentions("a quote is opened"));
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 9);
  CHECK_THAT(read_streamed(path, {}, kShortHead).outcome, mentions("the gzip data is damaged"));
}

}  // namespace
}  // namespace camelot
