// Values of the two proof polynomials, the planner, and the 0/1 product.
#include <hwy/targets.h>

#include <numeric>

#include "camelot/core/error.hpp"
#include "scheme/dense/dense.hpp"
#include "scheme/problem.hpp"
#include "support/graphs.hpp"
#include "support/schemes.hpp"
#include "support/test.hpp"

using namespace camelot;
using detail::SchemeChoice;

namespace {

using Words = std::vector<std::uint32_t>;
constexpr std::uint32_t kPrime = 2147483629;

Words values(const detail::SchemePolynomial& polynomial, const Words& points,
             std::uint32_t prime = kPrime, const Context& context = test::context()) {
  Words out(points.size());
  polynomial.prepare(context.device == Device::gpu, context)
      ->evaluate(Modulus(prime), points, out, context);
  return out;
}

auto dense(std::size_t n, unsigned levels, const Words& weights) {
  return detail::dense_polynomial(n, levels, [weights](Modulus, std::span<std::uint32_t> out) {
    std::ranges::copy(weights, out.begin());
  });
}

std::uint64_t node_sum(const detail::SchemePolynomial& polynomial) {
  Words nodes(detail::node_count(polynomial.levels()));
  std::iota(nodes.begin(), nodes.end(), 0);
  const auto all = values(polynomial, nodes);
  return std::accumulate(all.begin(), all.end(), std::uint64_t{0}) % kPrime;
}

// Induced C6 as 0-1-2-3-4-5-0, whose order conditions are 0 < each other vertex and 1 < 5.
void check_cycle_tuples(const Graph& graph, unsigned levels, const detail::Groups& groups) {
  const auto allowed = [&](unsigned a, Vertex u, unsigned b, Vertex v) {
    if (a > b) {
      std::swap(a, b);
      std::swap(u, v);
    }
    const bool ordered = a == 0 || (a == 1 && b == 5);
    return u != v && graph.adjacent(u, v) == (b - a == 1 || b - a == 5) && (!ordered || u < v);
  };
  std::array<std::vector<std::vector<Vertex>>, 3> lists;
  for (int g = 0; g < 3; ++g) {
    lists[g] = {{}};
    for (const unsigned member : groups[g]) {
      for (const auto& start : std::exchange(lists[g], {})) {
        for (Vertex v = 0; v < graph.vertex_count(); ++v) {
          bool fits = true;
          for (std::size_t i = 0; i < start.size(); ++i)
            fits = fits && allowed(groups[g][i], start[i], member, v);
          if (fits) lists[g].emplace_back(start).push_back(v);
        }
      }
    }
  }
  const auto meets = [&](int g, int h, std::size_t i, std::size_t j) {
    for (std::size_t a = 0; a < groups[g].size(); ++a) {
      for (std::size_t b = 0; b < groups[h].size(); ++b) {
        if (!allowed(groups[g][a], lists[g][i][a], groups[h][b], lists[h][j][b])) return false;
      }
    }
    return true;
  };
  const auto pattern = Pattern::parse("0-1,1-2,2-3,3-4,4-5,5-0").induced();
  const auto problem = detail::make_problem(graph, pattern, {Scheme::tuples, levels, groups}, {});
  const auto points = test::random_words(11, kPrime, levels);
  const auto expected = test::SchemeModel(kPrime, levels, points.back())
                            .tuples({lists[0].size(), lists[1].size(), lists[2].size()}, meets);
  CAPTURE(levels, groups);
  REQUIRE(expected != 0);
  REQUIRE(values(*problem.polynomial, points).back() == expected);
  REQUIRE(values(*problem.polynomial, {points.back()})[0] == expected);
}

}  // namespace

TEST_CASE("the dense polynomial has the values of its definition", "[device]") {
  const auto [n, levels] = GENERATE(table<std::size_t, unsigned>(
      {{1, 0}, {5, 0}, {7, 1}, {2, 2}, {13, 2}, {8, 3}, {19, 3}, {17, 4}}));
  for (const std::uint32_t prime : {kPrime, 2411U}) {
    const auto weights = test::random_words(15 * n * n, prime, n);
    const Words points = levels < 4 ? Words{0, 5, prime - 1} : Words{prime - 2};
    const auto got = values(*dense(n, levels, weights), points, prime);
    for (std::size_t i = 0; i < points.size(); ++i) {
      CAPTURE(n, levels, prime, points[i]);
      REQUIRE(got[i] == test::SchemeModel(prime, levels, points[i]).dense(n, weights));
    }
  }
}

TEST_CASE("the tuple polynomial has the values of its definition", "[device]") {
  for (const double density : {0.15, 0.5}) {
    const auto graph = test::random_graph(density < 0.3 ? 40 : 16, density, 1);
    for (const unsigned levels : {0, 1, 2, 3, 4}) {
      if (levels > 0 || density > 0.3)
        check_cycle_tuples(graph, levels, {{{0, 1}, {2, 3}, {5, 4}}});
      check_cycle_tuples(graph, levels, {{{5}, {1, 0, 2}, {3, 4}}});
    }
    check_cycle_tuples(graph, 2, {{{3, 4}, {5}, {0, 2, 1}}});
  }
}

TEST_CASE("every instruction set gives the same values") {
  const auto weights = test::random_words(15 * 81, kPrime, 1);
  const auto expected = test::SchemeModel(kPrime, 3, 777).dense(9, weights);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    REQUIRE(values(*dense(9, 3, weights), {1, 2, 3, 4, 5, 777})[5] == expected);
    check_cycle_tuples(test::random_graph(40, 0.15, 1), 2, {{{0, 1}, {2, 3}, {4, 5}}});
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("the values at the nodes add up to the count", "[device]") {
  const auto graph = test::random_graph(11, 0.55, 3);
  for (unsigned k = 3; k <= 9; ++k) {
    for (const bool induced : {false, true}) {
      // A part of the graph, so that there is an induced copy.
      const auto pattern = test::random_pattern(k, 0.55, 3).induced(induced);
      const auto problem = detail::choose_problem(graph, pattern, {Scheme::tuples, k % 4}, {});
      CAPTURE(k, induced);
      const auto count = test::brute_force_count(graph, pattern);
      REQUIRE(node_sum(*problem.polynomial) == count);
      REQUIRE(problem.bound >= count);
    }
  }
  const auto path = Pattern::parse("P6");
  for (const auto scheme : {Scheme::dense, Scheme::tuples}) {
    const auto problem = detail::choose_problem(graph, path, {scheme, 5}, {});
    REQUIRE(node_sum(*problem.polynomial) ==
            problem.divisor * test::brute_force_count(graph, path));
  }
}

TEST_CASE("the planner follows the graph, and refuses what cannot be done") {
  const Context cpu{.device = Device::cpu};
  const auto sparse = test::random_graph(600, 0.02, 1);
  const auto clique = Pattern::parse("K6");
  const auto choice = detail::choose_problem(sparse, clique, {}, cpu).choice;
  CHECK(choice.scheme == Scheme::tuples);
  CHECK(choice.levels >= 2);
  CHECK_THROWS_AS(detail::choose_problem(sparse, clique, {Scheme::dense},
                                         {.device = Device::cpu, .memory_budget = 1000000}),
                  ResourceError);
  const auto rejects = [&](const Pattern& pattern, const SchemeChoice& bad, const char* cause) {
    CHECK_THROWS_WITH(detail::make_problem(sparse, pattern, bad, cpu), test::mentions(cause));
  };
  rejects(Pattern::parse("K5"), {Scheme::dense, 2}, "six vertices");
  rejects(clique, {Scheme::dense, 8}, "at most 7");
  rejects(clique, {Scheme::tuples, 2, {{{0, 1}, {2, 3}, {4, 4}}}}, "partition");
  rejects(clique, {Scheme::tuples, 2, {{{0, 1}, {2, 3}, {4, 6}}}}, "partition");
  rejects(clique, {Scheme::tuples, 2, {{{0, 1, 2}, {3, 4, 5}, {}}}}, "partition");
  CHECK_THROWS_WITH(values(*dense(1, 3, Words(15)), {0}, 337), test::mentions("at least 343"));
}

TEST_CASE("both devices give the same values at sizes that fill many tiles", "[.][gpu]") {
  const Context cpu{.device = Device::cpu};
  auto tight = test::context();
  tight.memory_budget = 150000000;
  const auto points = test::random_words(19, kPrime, 1);
  const auto check = [&](const detail::SchemePolynomial& polynomial) {
    CAPTURE(polynomial.levels());
    const auto expected = values(polynomial, points, kPrime, cpu);
    REQUIRE(values(polynomial, points) == expected);
    REQUIRE(values(polynomial, points, kPrime, tight) == expected);
  };
  for (const auto& [n, levels] : {std::pair{70U, 2U}, {100, 3}, {150, 5}, {70, 6}, {130, 7}}) {
    check(*dense(n, levels, test::random_words(15 * n * n, kPrime, n)));
  }
  const auto graph = test::random_graph(90, 0.4, 2);
  for (const unsigned levels : {2, 3, 4, 5, 6, 7}) {
    const auto pattern = Pattern::parse(levels % 2 == 0 ? "K6" : "C6").induced();
    check(*detail::choose_problem(graph, pattern, {Scheme::tuples, levels}, {}).polynomial);
  }
}

TEST_CASE("random scales keep a long product's sums within nine bytes", "[.][gpu]") {
  const Context cpu{.device = Device::cpu};
  const auto points = test::random_words(64, kPrime, 1);
  const auto padded = dense(100, 2, test::random_words(15 * 100 * 100, kPrime, 1));
  REQUIRE(values(*padded, {points[0], 7}) == values(*padded, {points[0], 7}, kPrime, cpu));
  // With equal weights a sum's terms are equal, and unscaled it would overflow at a point in three.
  auto expected = values(*dense(16, 4, Words(15 * 16 * 16, 1)), points, kPrime, cpu);
  for (auto& value : expected) value = (std::uint64_t{value} << 24) % kPrime;  // 16^6 terms for 1.
  REQUIRE(values(*dense(256, 4, Words(15 * 256 * 256, 1)), points) == expected);
}
