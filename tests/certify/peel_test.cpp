// The prover of sumcheck certificates, against a literal model.
#include <hwy/targets.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <random>
#include <thread>

#include "camelot/core/error.hpp"
#include "certify/model.hpp"
#include "certify/peel/frame.hpp"
#include "certify/peel/plan.hpp"
#include "certify/peel/prover.hpp"
#include "certify/peel/streamed_table.hpp"
#include "core/gpu.hpp"
#include "graph/restating.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

using namespace camelot;
using detail::PeelChoices;
using detail::PeelPart;
using detail::PeelPlan;

namespace {

constexpr const char* kHeader = "any header";

std::vector<PeelPart> all_parts(const PeelPlan& plan, const Context& context = test::context()) {
  std::vector<std::uint32_t> indices(plan.part_count());
  std::iota(indices.begin(), indices.end(), 0);
  std::vector<PeelPart> parts;
  plan.prove(kHeader, indices, context, [&](PeelPart part) { parts.push_back(std::move(part)); });
  REQUIRE(parts.size() == indices.size());
  return parts;
}

PeelPart one_part(const PeelPlan& plan, std::uint32_t index, const Context& context) {
  PeelPart found;
  plan.prove(kHeader, {&index, 1}, context, [&](PeelPart part) { found = std::move(part); });
  return found;
}

Natural modelled_count(const Graph& graph, const PeelPlan& plan) {
  Natural count;
  for (const PeelPart& part : all_parts(plan)) {
    REQUIRE((part.bytes == test::model_part(graph, plan, kHeader, part.index)));
    count += part.count;
  }
  return count;
}

// The bytes that a verifier accepts are unique, so this too fixes them on both devices.
Natural accepted_count(const Graph& graph, const PeelPlan& plan,
                       const Context& context = test::context()) {
  Natural count;
  for (const PeelPart& part : all_parts(plan, context)) {
    REQUIRE(test::model_accepts(graph, plan, kHeader, part.index, part.bytes));
    count += part.count;
  }
  return count;
}

PeelPlan default_plan(const Graph& graph, const Pattern& pattern, std::uint32_t parts = 1) {
  return {graph, pattern, parts, test::context()};
}

PeelPlan random_plan(const Graph& graph, const Pattern& pattern, std::mt19937_64& random) {
  const unsigned k = pattern.vertex_count();
  PeelChoices choices{static_cast<std::uint32_t>(random() % 3), std::vector<std::uint32_t>(k, 1)};
  std::vector<unsigned> numbering(k);
  std::iota(numbering.begin(), numbering.end(), 0);
  std::ranges::shuffle(numbering, random);
  for (auto splits = random() % 3; splits > 0; --splits)
    choices.moduli[random() % k] = 2 + random() % 2;
  return {graph, detail::renumbered(pattern, numbering), choices, test::context()};
}

void require_same_choices(const PeelPlan& a, const PeelPlan& b) {
  REQUIRE((a.pattern() == b.pattern()));
  REQUIRE(a.choices() == b.choices());
}

std::vector<Edge> random_arcs(unsigned n, unsigned percent, std::mt19937_64& random) {
  std::vector<Edge> arcs;
  for (Vertex u = 0; u < n; ++u) {
    for (Vertex v = 0; v < n; ++v) {
      if (u != v && random() % 100 < percent) arcs.emplace_back(u, v);
    }
  }
  return arcs;
}

// A sparse graph, with vertex 0 joined to the next `spokes`.
Graph with_hub(unsigned n, unsigned spokes, double density) {
  auto edges = test::random_graph(n, density, spokes).edges();
  for (Vertex v = 1; v <= spokes; ++v) edges.emplace_back(0, v);
  return {n, edges};
}

}  // namespace

TEST_CASE("parts have the model's bytes, for any choices", "[device]") {
  std::mt19937_64 random(1);
  for (unsigned trial = 0; trial < 150; ++trial) {
    const unsigned n = trial < 12 ? trial % 3 : 3 + random() % 7, k = 1 + random() % 5;
    const Graph graph = test::random_graph(n, 0.6, random());
    const Pattern pattern = test::random_pattern(k, 0.6, random()).induced(random() % 2 == 0);
    CAPTURE(trial, n, pattern.text(), pattern.is_induced());
    const PeelPlan plan = random_plan(graph, pattern, random);
    REQUIRE(modelled_count(graph, plan) == test::brute_force_count(graph, pattern));
  }
}

TEST_CASE("arcs and colours enter the rules and the weights", "[device]") {
  std::mt19937_64 random(2);
  unsigned found = 0;
  for (unsigned trial = 0; trial < 120; ++trial) {
    const unsigned n = 5 + random() % 20, k = 2 + random() % 3;
    Graph graph = trial % 5 == 0 ? test::random_graph(n, 0.5, random())
                                 : Graph::directed(n, random_arcs(n, 50, random));
    Pattern pattern = Pattern::directed(k, random_arcs(k, 55, random)).induced(trial % 2 == 0);
    if (trial % 3 == 0) {
      const auto names = [&](unsigned count, const char* letters) {
        std::vector<std::string> colours(count);
        for (std::string& colour : colours) colour = letters[random() % 4];
        return colours;
      };
      graph = graph.with_colours(names(n, "aaab"));
      pattern = pattern.with_colours(names(k, trial % 9 == 0 ? "a**z" : "ab**"));
    }
    CAPTURE(trial, n, pattern.text());
    const Natural count = accepted_count(graph, random_plan(graph, pattern, random));
    REQUIRE(count == accepted_count(graph, default_plan(graph, pattern)));
    found += count != 0 ? 1 : 0;
  }
  REQUIRE(found > 60);
}

TEST_CASE("patterns of up to nine vertices are certified", "[device]") {
  for (unsigned trial = 0; trial < 16; ++trial) {
    const unsigned k = 6 + trial % 4;
    const Pattern pattern = test::random_pattern(k, 0.6, trial).induced(trial % 8 < 4);
    // The graph holds the pattern on its first vertices.
    const Graph graph = test::random_graph(k + 2, 0.6, trial);
    CAPTURE(trial);
    const Natural count = accepted_count(graph, default_plan(graph, pattern, 1 + trial % 3));
    REQUIRE(count == test::brute_force_count(graph, pattern));
    REQUIRE(count != 0);
  }
}

TEST_CASE("large cliques and independent sets take several primes", "[device]") {
  const Graph complete = test::random_graph(14, 1, 0);
  REQUIRE(accepted_count(complete, default_plan(complete, Pattern::parse("K12"), 6)) == 91);
  REQUIRE(accepted_count(complete, default_plan(complete, Pattern::parse("empty11"))) == 364);
  const Graph graph = test::random_graph(8, 0.7, 1);
  const PeelPlan plan = default_plan(graph, Pattern::parse("empty64").induced());
  REQUIRE(plan.prime_count() == 2);
  REQUIRE(accepted_count(graph, plan) == 0);

  const Graph wide = with_hub(40, 39, 0.3);
  const PeelChoices choices{0, std::vector<std::uint32_t>(26, 1)};
  const PeelPlan two(wide, Pattern::parse("K26"), choices, test::context());
  REQUIRE(two.prime_count() == 2);
  REQUIRE(accepted_count(wide, two) == 0);

  REQUIRE_THROWS_WITH(default_plan(Graph(70'000, {}), Pattern::parse("empty64")),
                      test::mentions("primes"));
}

TEST_CASE("frames on both sides of every size of set", "[device]") {
  for (const unsigned side : {32U, 33U, 64U, 65U, 128U, 129U, 256U, 257U, 513U}) {
    CAPTURE(side);
    const Graph graph = with_hub(side + 1, side, std::min(0.5, 12.0 / side));
    for (const char* name : {"K4", "diamond", "C4"}) {
      CAPTURE(name);
      const Pattern pattern = Pattern::parse(name).induced(side % 2 == 0);
      const PeelPlan plan(graph, pattern, PeelChoices{0, {1, 1, 1, 1}}, test::context());
      REQUIRE(accepted_count(graph, plan) != 0);
    }
  }
}

TEST_CASE("dense searches fill many batches", "[device]") {
  const Graph graph = test::random_graph(90, 0.75, 3), smaller = test::random_graph(70, 0.4, 3);
  for (const char* name : {"K3", "K5", "K7"}) {
    REQUIRE(accepted_count(graph, default_plan(graph, Pattern::parse(name), 2)) != 0);
  }
  for (const char* name : {"C6", "wheel6", "empty5"}) {
    REQUIRE(accepted_count(smaller, default_plan(smaller, Pattern::parse(name).induced())) != 0);
  }
}

TEST_CASE("both devices give the same bytes", "[.][gpu]") {
  const Graph graph = test::random_graph(70, 0.5, 10);
  for (const Pattern& pattern : {Pattern::parse("K5"), Pattern::parse("C4").induced()}) {
    const PeelPlan plan = default_plan(graph, pattern);
    require_same_choices(plan, PeelPlan(graph, pattern, /*parts=*/1, {.device = Device::cpu}));
    REQUIRE(plan.forecast(1, test::context()).device == Device::gpu);
    REQUIRE((one_part(plan, 0, test::context()).bytes ==
             one_part(plan, 0, {.device = Device::cpu}).bytes));
  }
}

TEST_CASE("every instruction set and number of threads gives the same bytes") {
  const Graph graph = test::random_graph(150, 0.3, 4);
  for (const Pattern& pattern : {Pattern::parse("K6"), Pattern::parse("house").induced()}) {
    const PeelPlan plan(graph, pattern, /*parts=*/1, {.threads = 1});
    require_same_choices(plan, PeelPlan(graph, pattern, /*parts=*/1, {.threads = 3}));
    const std::string expected = one_part(plan, 0, {.device = Device::cpu, .threads = 1}).bytes;
    REQUIRE(test::model_accepts(graph, plan, kHeader, 0, expected));
    for (const std::int64_t disabled : {HWY_AVX2 - 1LL, 2LL * HWY_AVX2 - 1, 0LL}) {
      hwy::DisableTargets(disabled);
      CHECK((one_part(plan, 0, {.device = Device::cpu, .threads = 3}).bytes == expected));
    }
  }
}

TEST_CASE("a budget is kept with no more parts", "[device]") {
  const Graph graph = test::random_graph(256, 0.03, 5);
  const Pattern path = Pattern::parse("P4");
  const PeelPlan whole = default_plan(graph, path);
  Context tight = test::context();
  tight.memory_budget = 3'500'000;
  require_same_choices(whole, PeelPlan(graph, path, /*parts=*/1, tight));
  const Forecast forecast = whole.forecast(1, tight);
  REQUIRE(std::max(forecast.host_bytes, forecast.gpu_bytes) <= tight.memory_budget);
  REQUIRE(accepted_count(graph, whole, tight) == accepted_count(graph, whole));
}

TEST_CASE("a table that is streamed gives the bytes of one that is held", "[device]") {
  std::mt19937_64 random(11);
  // A GPU's blocks are larger, so only larger graphs take it three searches.
  const bool on_gpu = test::context().device == Device::gpu;
  for (unsigned trial = 0; trial < (on_gpu ? 300U : 120U); ++trial) {
    const unsigned n = trial >= 200      ? 200 + random() % 57
                       : trial % 10 == 0 ? 130
                                         : 10 + random() % 55;
    const unsigned k = 3 + random() % 2;
    const Graph graph = trial % 4 == 0 ? Graph::directed(n, random_arcs(n, 20, random))
                                       : test::random_graph(n, trial % 3 == 0 ? 0.05 : 0.4, trial);
    const Pattern pattern = trial % 4 == 0 ? Pattern::directed(k, random_arcs(k, 40, random))
                                           : test::random_pattern(k, 0.6, random());
    const PeelPlan plan = random_plan(graph, pattern.induced(random() % 2 == 0), random);
    CAPTURE(trial, n, plan.pattern().text());
    const std::uint32_t part = random() % plan.part_count();
    const std::string held = one_part(plan, part, {.device = Device::cpu}).bytes;
    REQUIRE(test::model_accepts(graph, plan, kHeader, part, held));

    const detail::PeelInstance instance(
        std::make_shared<const detail::RankedGraph>(graph, detail::Ranking(plan.choices().ranking),
                                                    Context()),
        plan.pattern(), plan.choices().moduli);
    // No prediction, however poor, may change the bytes.
    detail::PeelCost cost;
    for (const auto& [a, j] : detail::peel_schedule(k)) {
      if (j != 0) cost.stages.push_back({j, a, trial % 2 == 0 ? 0.0 : 1.0 * n * n, 0.01});
    }
    Context context = test::context();
    context.threads = 1 + trial % 3;
    const double least = detail::TableRoom::least_bytes(instance), spare = least * (random() % 3);
    auto tables = detail::cpu_table_maker(instance, least + spare, 1e9, context);
    if constexpr (detail::kWithCuda) {
      if (on_gpu) tables = detail::gpu_table_maker(instance, spare, context);
    }
    detail::Work work(context, 1);
    REQUIRE(
        (prove_part(instance, cost, kHeader, 1, part, tables.get(), work, context).bytes == held));
  }
}

TEST_CASE("a wide frame makes the rows that a narrow one holds") {
  std::mt19937_64 random(12);
  constexpr Vertex kSide = 8300, kStep = 83;
  std::vector<Edge> arcs;
  for (const auto& [u, v] : random_arcs(kSide / kStep, 30, random))
    arcs.emplace_back(kStep * u, kStep * v);
  const auto graph = std::make_shared<const detail::RankedGraph>(
      Graph::directed(kSide, arcs), detail::Ranking::by_number, Context());
  std::vector<Vertex> many(kSide), few;
  std::iota(many.begin(), many.end(), 0);
  std::erase_if(many, [](Vertex v) { return v % 200 == kStep; });
  std::ranges::copy_if(many, std::back_inserter(few),
                       [](Vertex v) { return v % kStep < 2 || v == kSide - 1; });
  for (unsigned trial = 0; trial < 12; ++trial) {
    const Pattern pattern =
        Pattern::directed(4, random_arcs(4, 30, random)).induced(trial % 2 == 0);
    const detail::PeelInstance instance(graph, pattern, {1, 1, 1, 1});
    detail::SearchFrame wide(instance), narrow(instance);
    wide.gather(many);
    narrow.gather(few);
    REQUIRE((narrow.holds_planes() && !wide.holds_planes()));
    const auto has = [](const detail::BitWord* row, std::size_t i) {
      return row[i / 64] >> i % 64 & 1;
    };
    const auto place = [&](Vertex v) { return std::ranges::lower_bound(many, v) - many.begin(); };
    std::vector<detail::BitWord> made(wide.planes().words);
    std::size_t wrong = 0;
    for (std::size_t row = 0; row < instance.frame_rules() * few.size(); ++row) {
      wide.make_row(row / few.size(), place(few[row % few.size()]), made.data());
      const auto* held = narrow.planes().bits.data() + row * narrow.planes().words;
      for (std::size_t i = 0; i < few.size(); ++i)
        wrong += has(held, i) ^ has(made.data(), place(few[i]));
      for (std::size_t i = many.size(); i < 64 * made.size(); ++i) wrong += has(made.data(), i);
    }
    REQUIRE(wrong == 0);
  }
}

TEST_CASE("parts are balanced, even with few roots") {
  const Graph graph = test::random_graph(80, 0.6, 6);
  std::vector<double> counts;
  for (const PeelPart& part : all_parts(default_plan(graph, Pattern::parse("K5"), 36))) {
    counts.push_back(part.count.to_double());
  }
  REQUIRE(counts.size() == 36);
  REQUIRE(std::ranges::max(counts) < 2 * std::reduce(counts.begin(), counts.end()) / 36);
}

TEST_CASE("a hopeless listing is known before it starts") {
  const auto star = [](Vertex spokes) {
    std::vector<Edge> edges;
    for (Vertex v = 1; v <= spokes; ++v) edges.emplace_back(0, v);
    return Graph(spokes + 1, edges);
  };
  constexpr double kYear = 3e7;
  REQUIRE(default_plan(star(3000), Pattern::parse("star9"))
              .forecast(1, {.device = Device::cpu})
              .seconds > kYear);
  REQUIRE_THROWS_WITH(
      PeelPlan(star(200'000), Pattern::parse("star5"), /*parts=*/1, {.memory_budget = 10'000'000}),
      test::mentions("listing"));
}

TEST_CASE("progress rises to its end, and a long part can be cancelled", "[device]") {
  const Graph graph = test::random_graph(60, 0.5, 7);
  Context context = test::context();
  Progress last;
  context.progress = [&](const Progress& now) {
    if (now.done >= last.done) last = {.done = now.done, .total = now.total};
  };
  all_parts(default_plan(graph, Pattern::parse("K5"), 3), context);
  REQUIRE(last.done == last.total);
  REQUIRE(last.total != 0);

  // This would take days. The flag is set once the search is under way.
  std::atomic<bool> cancel{false};
  context.cancel = &cancel;
  context.progress = {};
  const PeelPlan plan = default_plan(test::random_graph(400, 0.9, 8), Pattern::parse("K12"));
  const std::jthread timer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    cancel = true;
  });
  REQUIRE_THROWS_AS(one_part(plan, 0, context), Cancelled);
}

TEST_CASE("malformed choices are refused") {
  const Graph graph = test::random_graph(5, 0.5, 9);
  const auto plan = [&](const PeelChoices& choices) {
    return PeelPlan(graph, Pattern::parse("P3"), choices, {});
  };
  REQUIRE_THROWS_WITH(plan({3, {1, 1, 1}}), test::mentions("ranking"));
  REQUIRE_THROWS_WITH(plan({0, {1, 1}}), test::mentions("moduli"));
  REQUIRE_THROWS_WITH(plan({0, {1, 0, 1}}), test::mentions("moduli"));
  REQUIRE_THROWS_WITH(plan({0, {65536, 65536, 1}}), test::mentions("moduli"));
  REQUIRE_THROWS_WITH(one_part(plan({0, {2, 1, 1}}), 2, {}), test::mentions("part 2"));
}
