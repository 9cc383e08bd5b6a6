// Random graphs, written as pandas, R, NetworkX and igraph write them. Each must read back as the
// same graph or be refused. A layout must be read in a set share of cases, or be read once options
// settle it.
#include <random>

#include "reading.hpp"
#include "support/test.hpp"

using namespace camelot;

namespace {

using Random = std::mt19937_64;
using Strings = std::vector<std::string>;

enum class Naming { from_zero, from_one, scattered, words, awkward };

struct Network {
  Strings names;
  std::vector<Edge> edges;
  bool numeric = false;
};

// Every vertex has an edge, since most layouts have no place for one that has none.
Network random_network(Random& random, Naming naming) {
  const Strings awkward{"Li, Di",   "say \"hi\"", "#ai",      "Room # 1", "a;b", "x|y",
                        "\u00c9va", "O'Neil",     "New York", "5%",       "C++", "{k}",
                        "HLA-A",    "a\\b",       "f(x)",     "%d"};
  Network network{
      .names = Strings(6 + random() % 30), .edges = {}, .numeric = naming < Naming::words};
  const Vertex n = network.names.size();
  const auto shift = random();
  for (Vertex v = 0; v < n; ++v) {
    auto& name = network.names[v];
    name = std::to_string(naming == Naming::scattered ? 100 + 37 * v + random() % 37
                                                      : v + (naming != Naming::from_zero));
    if (!network.numeric) name.insert(0, 2, 'a' + random() % 26);
    if (naming == Naming::awkward && v < awkward.size()) name = awkward[(v + shift % 16) % 16];
  }
  std::set<Edge> edges;
  for (Vertex v = 1; v < n; ++v) edges.emplace(random() % v, v);
  for (auto more = 3 + random() % (2 * n); more != 0; --more) {
    const Vertex v = 1 + random() % (n - 1);
    edges.emplace(random() % v, v);
  }
  network.edges.assign(edges.begin(), edges.end());
  if (random() % 2 == 0) std::shuffle(network.edges.begin(), network.edges.end(), random);
  return network;
}

struct Series {
  std::string name;
  Strings values;
  bool numeric = true;
};
using Frame = std::vector<Series>;

struct Writer {
  char separator;
  enum class Quote { never, if_needed, strings, strings_with_backslash } quote;
  enum class Index { none, unnamed, short_header } index;
  bool header = true;

  [[nodiscard]] std::string field(const std::string& value, bool numeric) const {
    const bool needed = value.find_first_of({separator, '"'}) != value.npos;
    if (quote == Quote::never || numeric || (quote == Quote::if_needed && !needed)) return value;
    std::string quoted = "\"";
    for (const char c : value) {
      if (c == '"') quoted += quote == Quote::strings_with_backslash ? '\\' : '"';
      quoted += c;
    }
    return quoted + '"';
  }

  [[nodiscard]] std::string write(Frame frame, Strings row_names = {}) const {
    const auto rows = frame[0].values.size();
    const bool is_r = quote >= Quote::strings;
    while (row_names.size() < rows) row_names.push_back(std::to_string(row_names.size() + is_r));
    if (index != Index::none) frame.insert(frame.begin(), {"", row_names, false});
    std::string text;
    for (std::size_t i = index == Index::short_header; header && i < frame.size(); ++i) {
      text += field(frame[i].name, false) + (i + 1 < frame.size() ? separator : '\n');
    }
    for (std::size_t row = 0; row < rows; ++row) {
      for (const Series& series : frame)
        text += field(series.values[row], series.numeric) + separator;
      text.back() = '\n';
    }
    return text;
  }
};

using enum Writer::Quote;
using enum Writer::Index;
constexpr Writer kPandas{',', if_needed, unnamed};
constexpr Writer kPandasTabs{'\t', if_needed, unnamed};
constexpr Writer kPandasNoIndex{',', if_needed, none};
constexpr Writer kWriteCsv{',', strings, unnamed};
constexpr Writer kWriteCsv2{';', strings, unnamed};
constexpr Writer kWriteTable{' ', strings_with_backslash, short_header};
constexpr std::array kWriters{kPandas,   kPandasTabs, kPandasNoIndex,
                              kWriteCsv, kWriteCsv2,  kWriteTable};
constexpr Writer kWords{' ', never, none, false};  // NetworkX's edge lists, and igraph's NCOL.

Frame ends_of(const Network& network, const char* first, const char* second) {
  Frame frame{{first, {}, network.numeric}, {second, {}, network.numeric}};
  for (const auto& [u, v] : network.edges) {
    frame[0].values.push_back(network.names[u]);
    frame[1].values.push_back(network.names[v]);
  }
  return frame;
}

Frame matrix_of(const Network& network) {
  Frame frame;
  for (const auto& name : network.names)
    frame.push_back({name, Strings(network.names.size(), "0")});
  for (const auto& [u, v] : network.edges) frame[u].values[v] = frame[v].values[u] = "1";
  return frame;
}

enum class Extra { weight, time, relation, id, count };

Series extra_column(Random& random, Extra kind, std::size_t rows) {
  const std::array names{"weight", "time", "relation", "id", "count"};
  Series series{names.at(static_cast<int>(kind)), {}, kind != Extra::relation};
  for (std::size_t i = 0; i < rows; ++i) {
    const Strings values{std::to_string(random() % 9) + ".5",
                         std::to_string(1'600'000'000 + 60 * (i / 2)),
                         random() % 2 == 0 ? "binds" : "blocks", std::to_string(i + 1),
                         std::to_string(1 + random() % 4)};
    series.values.push_back(values[static_cast<int>(kind)]);
  }
  return series;
}

// The files of one layout. Some may be refused, but a share of them must be read.
class Demand {
 public:
  explicit Demand(int percent) : percent_(percent) {}

  [[nodiscard]] bool allows_refusal() const { return percent_ < 100; }
  void count(bool is_read) { ++files_, read_ += is_read; }
  [[nodiscard]] bool is_met() const { return 100 * read_ >= percent_ * files_; }

 private:
  int percent_, files_ = 0, read_ = 0;
};

void check(const Network& network, const std::string& text, Demand& demand,
           const ReadOptions& options = {}) {
  CAPTURE(text);
  test::NamedEdges expected;
  for (const auto& [u, v] : network.edges)
    expected.insert(std::minmax(network.names[u], network.names[v]));
  try {
    const auto file = parse_graph(text, options);
    CHECK((test::named_edges(file) == expected));
    CHECK(file.graph.vertex_count() == network.names.size());
    demand.count(true);
  } catch (const ParseError& error) {
    CAPTURE(error.what());
    CHECK(demand.allows_refusal());
    demand.count(false);
  }
}

template <class Test>
void for_networks(const Test& test) {
  constexpr std::uint64_t kSeeds = 150;
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const auto naming = static_cast<Naming>(seed % 5);
    test(random, random_network(random, naming), naming);
  }
}

}  // namespace

TEST_CASE("data frames of edges and adjacency matrices are read as pandas and R write them") {
  Demand all(100), shuffled(95);
  for_networks([&](Random& random, const Network& network, Naming) {
    for (const Writer& writer : kWriters) {
      const std::array<std::array<const char*, 2>, 4> names{
          {{"source", "target"}, {"from", "to"}, {"V1", "V2"}, {"gene_a", "gene_b"}}};
      const auto [first, second] = names.at(random() % names.size());
      Frame frame = ends_of(network, first, second);
      for (int kind = 0; kind < 5; ++kind) {
        if (random() % 2 == 0)
          frame.push_back(extra_column(random, Extra(kind), network.edges.size()));
      }
      check(network, writer.write(frame), all);
      std::shuffle(frame.begin(), frame.end(), random);
      check(network, writer.write(frame), shuffled);
      check(network, writer.write(matrix_of(network), network.names), all);
    }
    check(network, kPandas.write(ends_of(network, "0", "1")), all);
  });
  CHECK(shuffled.is_met());
}

TEST_CASE("lists with no header are read as NetworkX and igraph write them") {
  Demand all(100), words(90), doubtful(0);
  for_networks([&](Random& random, const Network& network, Naming naming) {
    const auto rows = network.edges.size();
    Demand& demand = naming == Naming::awkward ? doubtful : all;
    Frame frame = ends_of(network, "", "");
    // The first row of words could be a header if its labels stand nowhere else.
    Demand& plain = naming == Naming::words ? words : demand;
    check(network, kWords.write(frame), plain);
    for (const Series& extra :
         {Series{"", Strings(rows, "{}")}, Series{"", Strings(rows, "{'weight': 1, 'kind': 'a'}")},
          extra_column(random, Extra::weight, rows), extra_column(random, Extra::time, rows),
          extra_column(random, Extra::count, rows)}) {
      check(network, kWords.write({frame[0], frame[1], extra}), demand);
    }

    Strings lists = network.names;
    for (const auto& [u, v] : network.edges) lists[u].append(" ").append(network.names[v]);
    check(network, kWords.write({{"", lists}}), doubtful);
    if (naming != Naming::awkward)
      check(network, kWords.write({{"", lists}}), all, {.format = GraphFormat::adjacency_list});
  });
  CHECK(words.is_met());
}

TEST_CASE("columns with no names are not mistaken for the ends") {
  Demand all(100), doubtful(0), headless(15);
  for_networks([&](Random& random, const Network& network, Naming) {
    for (int kind = 0; kind < 4; ++kind) {
      for (std::size_t place = 0; place < 2; ++place) {
        Frame frame = ends_of(network, "", "");
        frame.insert(frame.begin() + place,
                     extra_column(random, Extra(kind), network.edges.size()));
        // Between small integers, a row's number is as good a vertex as they are.
        if (Extra(kind) == Extra::id && place == 1 && network.numeric) continue;
        const auto text = Writer{',', if_needed, none, false}.write(frame);
        check(network, text, doubtful);
        check(network, text, all,
              {.header = false,
               .columns = {{place == 0 ? "2" : "1", "3"}},
               .separator = ',',
               .labels = LabelRule::text});
      }
    }
    for (Writer writer : kWriters) {
      writer.header = false;
      check(network, writer.write(ends_of(network, "", "")), headless);
    }
  });
  CHECK(headless.is_met());
}
