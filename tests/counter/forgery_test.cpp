// Dishonest provers of the second sumcheck certificate. Each does honestly all that it can.
#include <numeric>
#include <random>

#include "camelot/camelot.hpp"
#include "certify/header_bytes.hpp"
#include "certify/terms/reading.hpp"
#include "counter/subject.hpp"
#include "counter/sumcheck_task.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

namespace camelot {
namespace {

namespace check = detail::check;
using test::mentions;

class Forger {
 public:
  Forger(const Graph& graph, Query query)
      : counter_(graph), query_(std::move(query)), subject(detail::subject_of(graph, query_)) {
    query_.method = Method::eliminate;
    honest = counter_.certify(query_).to_bytes();
    header = check::Header(honest);
  }

  [[nodiscard]] Verdict verdict_on(const std::string& file) const try {
    return counter_.verify(query_, Certificate::from_bytes(file));
  } catch (const ParseError& error) {
    return detail::rejected(Rejection::malformed, error.what());
  }
  // The changed header, with a body of the right length.
  [[nodiscard]] Verdict verdict_on_header() const {
    const std::string start = detail::header_bytes(header);
    return verdict_on(start + std::string(check::Header(start).body_size(), '\0'));
  }
  // The changed header, with every round made again for the changed subject.
  [[nodiscard]] std::string remade() const {
    std::string file = detail::header_bytes(header);
    const check::Verifier verifier(subject, check::Header(file), {});
    const auto task = detail::stored_sumcheck({file, subject}, {});
    std::vector<std::uint32_t> parts(task->parts());
    std::iota(parts.begin(), parts.end(), 0);
    task->prove(parts, {}, [&](std::size_t, std::string_view part) { file += part; });
    detail::append_reading(verifier, file, {});
    return file;
  }

  // Writes each entry in so many bytes, once `change` has had it.
  template <class Change>
  void rewrite(unsigned width, const Change& change) {
    std::string entries;
    for (std::size_t row = 0; row < header.rows(); ++row) {
      __int128 value = 0;
      header.entry(row, 0).copy(reinterpret_cast<char*>(&value), sizeof value);
      value = change(row, value);
      entries += std::string(reinterpret_cast<const char*>(&value), sizeof value)
                     .append(width, value < 0 ? '\xff' : '\0')
                     .substr(0, width);
    }
    header.answer = answer_ = entries;
    header.width = width;
  }

 private:
  SubgraphCounter counter_;
  Query query_;
  std::string answer_;

 public:
  check::Subject subject;
  std::string honest;
  check::Header header;
};

const Graph& network() {
  static const Graph graph = test::random_graph(11, 0.5, 4);
  return graph;
}

Query asking(const char* pattern, Per per = Per::graph) { return {{Pattern::parse(pattern)}, per}; }

TEST_CASE("the forger's honest work is the prover's") {
  const Forger forger(network(), asking("C4", Per::edge));
  REQUIRE(forger.remade() == forger.honest);
}

TEST_CASE("the leaves must be the terms of the question") {
  Forger forger(network(), asking("C4"));
  auto& leaves = forger.header.leaves;
  const auto own = leaves;
  REQUIRE(own.size() == 3);
  leaves.pop_back();
  REQUIRE_THAT(forger.verdict_on_header().reason, mentions("a leaf is missing"));
  leaves = {own[0], own[1], own[2], own[1]};
  REQUIRE_THAT(forger.verdict_on_header().reason, mentions("a leaf is repeated"));
  const check::Leaf triangle{
      check::Term(Pattern::parse("K3"), forger.header.labels), {{0, 1}, {0, 2}, {1, 2}}, {0, 0, 0}};
  leaves.back() = triangle;
  REQUIRE_THAT(forger.verdict_on_header().reason, mentions("no term of the question"));
  leaves = {triangle, own[1], own[2]};
  REQUIRE_THAT(forger.verdict_on_header().reason, mentions("a leaf is missing"));
}

TEST_CASE("a changed answer is rejected, though all else is made again") {
  const Per per = GENERATE(Per::graph, Per::vertex, Per::edge, Per::arc);
  const int lie = GENERATE(0, 1, 2, 3);
  Forger forger(network(), asking("paw", per));
  std::vector<__int128> values;
  forger.rewrite(2, [&](std::size_t, __int128 value) { return values.emplace_back(value); });
  const auto truth = values;
  if (lie == 0) ++values[0];
  if (lie == 1) std::iter_swap(std::ranges::min_element(values), std::ranges::max_element(values));
  if (lie == 2) ++values.front(), --values.back();
  if (lie == 3) std::ranges::sort(values);  // As if the rows' keys were the prover's.
  forger.rewrite(2, [&](std::size_t row, __int128) { return values[row]; });
  REQUIRE(forger.verdict_on(forger.remade()).rejection ==
          (values == truth ? Rejection::none : Rejection::wrong_count));
  REQUIRE((values != truth || per == Per::graph));
}

TEST_CASE("a table's point depends on the whole table, the graph and the prime") {
  Forger forger(network(), asking("K3", Per::vertex));
  const auto point = [&](unsigned prime) {
    return check::Verifier(forger.subject, check::Header(detail::header_bytes(forger.header)), {})
        .root_point({check::kGaps[prime]}, 0);
  };
  const auto first = point(0);
  REQUIRE(first != point(1));
  forger.honest[forger.header.size - 1] ^= 1;
  REQUIRE(first != point(0));
  forger.honest[forger.header.size - 1] ^= 1;
  forger.header.statement.input[0] ^= 1;
  REQUIRE(first != point(0));
}

TEST_CASE("a value that is off by a prime is rejected") {
  constexpr __int128 kPrime = (static_cast<unsigned __int128>(1) << 127) - 1;
  const Per per = GENERATE(Per::graph, Per::vertex);
  Forger small(network(), asking("P3", per));
  small.rewrite(16,
                [](std::size_t row, __int128 value) { return value - (row == 0 ? kPrime : 0); });
  REQUIRE_THAT(small.verdict_on_header().reason, mentions("wider than the bound"));

  // The weights alone take this one's bound past one prime.
  Query query = asking("P3", per);
  query.weights = Weights::integers(std::vector(network().edge_count(), std::int64_t{1} << 59));
  Forger large(network(), query);
  REQUIRE(large.header.primes == 2);
  large.rewrite(16,
                [](std::size_t row, __int128 value) { return value - (row == 0 ? kPrime : 0); });
  REQUIRE(large.verdict_on(large.remade()).rejection == Rejection::wrong_count);
  large.header.primes = 1;
  REQUIRE_THAT(large.verdict_on_header().reason, mentions("not the primes"));
}

TEST_CASE("the bound counts the neighbours in both directions") {
  std::vector<Edge> arcs(4096);  // No vertex has two arcs out.
  for (Vertex v = 0; v < arcs.size(); ++v) arcs[v] = {v, arcs.size()};
  Query query = asking("1>0,2>0,3>0,4>0,5>0,6>0,7>0,8>0,9>0,10>0,11>0");
  query.counted = Counted::homomorphisms;
  Forger forger(Graph::directed(arcs.size() + 1, arcs), query);
  REQUIRE(Certificate::from_bytes(forger.honest).count().bit_width() == 133);
  forger.header.primes = 1;
  REQUIRE_THAT(forger.verdict_on_header().reason, mentions("not the primes"));
}

TEST_CASE("leaves that are true of another input are rejected") {
  // A tournament, in which each change below keeps the graph's size.
  const auto input = [](int change) {
    std::vector<Edge> arcs = test::random_graph(6, 1, 0).edges();
    if (change == 1) std::swap(arcs[1].first, arcs[1].second);
    std::vector<std::string> sides(6, "a"), kinds(arcs.size(), "x");
    sides[change == 2 ? 0 : 5] = "b";
    kinds[change == 3 ? 0 : arcs.size() - 1] = "y";
    Query query{{Pattern::parse("0>1:x,1>2,0>2").with_colours({"a", "*", "*"})}};
    std::vector<std::int64_t> weights(arcs.size(), 2), vertex_weights(6, 2);
    weights[0] = change == 4 ? -2 : 1;
    vertex_weights[0] = change == 5 ? -2 : 1;
    query.weights = Weights::integers(weights);
    query.vertex_weights = Weights::integers(vertex_weights);
    return Forger(Graph::directed(6, arcs).with_colours(sides).with_edge_colours(arcs, kinds),
                  query);
  };
  const Forger truth = input(0);
  Forger other = input(GENERATE(1, 2, 3, 4, 5));
  REQUIRE(other.header.answer != truth.header.answer);
  REQUIRE(truth.verdict_on(other.honest).rejection == Rejection::other_input);
  other.header.statement.input = truth.header.statement.input;
  other.header.weights = truth.header.weights;
  REQUIRE_THAT(truth.verdict_on(other.remade()).reason, mentions("values that it gives the graph"));
}

TEST_CASE("a wrong leaf is rejected, even with the answer that it gives") {
  Forger forger(network(), {.patterns = {Pattern::parse("C4")}, .counted = Counted::homomorphisms});
  forger.rewrite(2, [](std::size_t, __int128 value) { return value ^ 1; });
  std::string file = forger.remade();
  file[check::Header(file).size] ^= 1;
  REQUIRE_THAT(forger.verdict_on(file).reason, mentions("stage 0 of part 0"));
}

TEST_CASE("claims that fit every equation must still be the graph's") {
  const Graph graph =
      network().with_colours({"a", "b", "a", "b", "b", "a", "a", "b", "a", "a", "b"});
  const Forger forger(graph, {{Pattern::parse("K2").with_colours({"a", "b"})}});
  REQUIRE(forger.header.claims == 3);
  std::string file = forger.honest;  // The two vectors' values keep their product when exchanged.
  char* const values = &file[forger.header.size + forger.header.parts_size];
  std::swap_ranges(values + 16, values + 32, values + 32);
  REQUIRE_THAT(forger.verdict_on(file).reason, mentions("values that it gives the graph"));
}

TEST_CASE("no numbering of the leaves, and no ranking, gives the prover another answer") {
  std::mt19937 random(1);
  std::vector<std::int64_t> weights(network().edge_count());
  std::iota(weights.begin(), weights.end(), -5);
  Query query{.patterns = {Pattern::parse("diamond").with_colours({"a", "*", "*", "*"})},
              .per = GENERATE(Per::graph, Per::vertex, Per::edge),
              .weights = Weights::integers(weights)};
  Forger forger(network().with_colours({"a", "b", "a", "b", "b", "a", "a", "b", "a", "a", "b"}),
                query);
  for (unsigned ranking = 0; ranking < 3; ++ranking) {
    forger.header.statement.ranking = ranking;
    for (check::Leaf& leaf : forger.header.leaves) {
      std::vector<unsigned> order(leaf.term.size);
      std::iota(order.begin(), order.end(), 0);
      std::ranges::shuffle(order, random);
      leaf.term = leaf.term.select(order);
      for (auto& [a, b] : leaf.schedule) {
        a = std::ranges::find(order, a) - order.begin();
        b = std::ranges::find(order, b) - order.begin();
      }
    }
    REQUIRE(forger.verdict_on(forger.remade()).reason.empty());
  }
}

TEST_CASE("a true certificate of another question is rejected") {
  const Query own = asking("P3", Per::vertex);
  const SubgraphCounter counter(network());
  const auto certificate = counter.certify(own);
  std::vector<Query> others(7, own);
  others[0].per = Per::edge;
  others[1].rooted = true;
  others[2].counted = Counted::maps;
  others[3].vertex_weights = Weights::integers(std::vector<std::int64_t>(11, 1));
  others[4].patterns[0] = own.patterns[0].induced();
  others[5].patterns[0] = Pattern::parse("K3");
  others[6].patterns.push_back(Pattern::parse("K3"));
  for (const Query& other : others) REQUIRE_FALSE(counter.verify(other, certificate).accepted);
  REQUIRE(counter.verify(asking("0-2,1-2", Per::vertex), certificate).accepted);

  Query end = others[1], middle = others[1];
  end.patterns = {Pattern::parse("0-1,1-2")};
  middle.patterns = {Pattern::parse("0-1,0-2")};
  REQUIRE(counter.verify(middle, counter.certify(end)).rejection == Rejection::other_pattern);
}

TEST_CASE("a certificate that claims a vast expansion is refused at its first missing leaf") {
  Forger forger(network(), asking("P3"));
  const Pattern vast = Pattern::parse(GENERATE("P12", "C9")).induced();
  forger.header.statement.patterns = {vast};
  forger.header.width = 1;
  forger.header.answer = std::string_view("\0", 1);
  const std::string start = detail::header_bytes(forger.header);
  const auto certificate =
      Certificate::from_bytes(start + std::string(check::Header(start).body_size(), '\0'));
  const Verdict verdict =
      SubgraphCounter(network()).verify(vast, certificate, {}, {.memory_budget = 1 << 20});
  REQUIRE_THAT(verdict.reason, mentions("a leaf is missing") || mentions("too many terms"));
}

TEST_CASE("no changed, cut or added byte leaves a certificate of terms acceptable") {
  const Forger forger(test::random_graph(4, 0.8, 1), asking("P3", Per::edge));
  const std::string& bytes = forger.honest;
  for (std::size_t at = 0; at < bytes.size(); at += at < forger.header.size ? 1 : 13) {
    CAPTURE(at);
    REQUIRE(forger.verdict_on(bytes.substr(0, at)).rejection == Rejection::malformed);
    for (std::size_t bit = at < forger.header.size ? 0 : 7; bit < 8; ++bit) {
      std::string changed = bytes;
      changed[at] = static_cast<char>(changed[at] ^ 1 << bit);
      REQUIRE_FALSE(forger.verdict_on(changed).accepted);
    }
  }
  REQUIRE_THAT(forger.verdict_on(bytes + '\0').reason, mentions("too long"));
}

}  // namespace
}  // namespace camelot
