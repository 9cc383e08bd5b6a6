// Answers from a recipe: its terms exactly, and then its sums and products.
#include <algorithm>
#include <bit>
#include <cmath>

#include "camelot/core/error.hpp"
#include "core/parallel.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"
#include "count/kernels/cpu_rows.hpp"
#include "count/plan/combine.hpp"
#include "count/plan/overlap.hpp"
#include "count/plan/recipe.hpp"
#include "count/plan/ways.hpp"
#include "count/plan/weights.hpp"
#include "graph/pair_types.hpp"

namespace camelot::detail {
namespace {

constexpr double kUnlikelySeconds = 1e12;

// The inputs of a program, in one ring.
class Inputs {
 public:
  Inputs(Question& question, const Formula& formula, Ring ring)
      : searcher_(question.searcher), formula_(formula), ring_(ring) {
    const Collection none, &batch = question.batch == nullptr ? none : *question.batch;
    const auto spread = [&](const Weights& weights, Per per, std::size_t first, std::size_t size,
                            std::vector<Word>& forward, std::vector<Word>& backward) {
      if (weights.list() == nullptr) return;
      const RowPlaces places(question, per);
      const auto values = weights.list()->residues(ring, first, places.forward.size());
      forward.resize(size), backward.resize(per == Per::arc ? size : 0);
      for (std::size_t i = 0; i < values.size(); ++i) {
        forward[places.forward[i]] = values[i];
        if (per != Per::vertex)
          (per == Per::arc ? backward : forward)[places.backward[i]] = values[i];
      }
    };
    const Graph& graph = searcher_.graph();
    spread(question.query.vertex_weights, Per::vertex, batch.first_vertex_weight,
           graph.vertex_count(), vertices_, backward_);
    spread(question.query.weights, formula.directed ? Per::arc : Per::edge, batch.first_weight,
           2 * graph.edge_count(), forward_, backward_);
  }

  void load(const Program::Table& table, std::span<Word> values) const {
    const GraphView graph = searcher_.ranked().view();
    const auto weigh = [&](const std::vector<Word>& weights, unsigned exponent) {
      for (std::size_t i = 0; exponent != 0 && i < weights.size(); ++i)
        ring_.multiply(values[i], power(ring_, weights[i], exponent));
    };
    if (table.space == Program::kVertices) {
      const auto rule = std::bit_cast<VertexLabel>(table.input);
      const auto names = searcher_.graph().colour_names();
      std::vector<char> suits(names.size());
      for (const auto colour : places_among(
               names, rule.colour == 0 ? names.first(0) : formula_.colours[rule.colour - 1]))
        suits[colour] = 1;
      for (std::size_t v = 0; v < values.size(); ++v)
        values[v] = rule.colour == 0 || suits[graph.colours[v]] != 0;
      return weigh(vertices_, rule.power);
    }
    const auto rule = std::bit_cast<PairLabel>(table.input);
    for (std::size_t arc = 0; arc < values.size(); ++arc)
      values[arc] = rule.links >> static_cast<unsigned>(graph.link(arc)) & 1;
    const PairTypes types(searcher_.ranked().graph());
    for (const auto& [out, in, negated] :
         rule.tests == 0 ? std::span<const PairTest>() : formula_.tests[rule.tests - 1]) {
      const auto meets = types.meeting(out, in);
      for (std::size_t arc = 0; arc < values.size(); ++arc)
        values[arc] &= (meets[types[arc]] != 0) != negated ? 1 : 0;
    }
    weigh(forward_, rule.power);
    weigh(backward_, rule.back_power);
  }

 private:
  Searcher& searcher_;
  const Formula& formula_;
  Ring ring_;
  std::vector<Word> vertices_, forward_, backward_;  // Weights.
};

// A connected shape has at most (2 * edges)^this homomorphisms, where it has an edge (Alon, 1981).
double edge_cover(const Shape& shape) {
  int excess = 0;
  for (VertexMask set = 1; set <= shape.all(); ++set) {
    const VertexMask around = shape.neighbours(set);
    if ((around & set) == 0) excess = std::max<int>(excess, size_of(set) - size_of(around));
  }
  return (shape.size + excess) / 2.0;
}

// Enough for values of `bits` before weights, or the one prime that the weights ask for.
Moduli moduli_for(const Question& question, double bits) {
  const Query& query = question.query;
  const WeightList *edges = query.weights.list(), *vertices = query.vertex_weights.list();
  const Word prime = edges != nullptr ? edges->prime : vertices != nullptr ? vertices->prime : 0;
  if (prime != 0 && (vertices == nullptr || vertices->prime == prime)) return Moduli(Ring{prime});
  double weight_bits = 0;
  for (const Pattern& pattern : query.patterns) {
    if (edges == nullptr && vertices == nullptr) break;
    weight_bits = std::max(
        weight_bits,
        (edges == nullptr ? 0 : edges->bits * weights_in(pattern, question.asked.is_directed())) +
            (vertices == nullptr ? 0 : vertices->bits * pattern.vertex_count()));
  }
  return {bits + weight_bits,
          (edges != nullptr && edges->is_signed) || (vertices != nullptr && vertices->is_signed)};
}

class FormulaWay final : public Way {
 public:
  FormulaWay(Question& question, std::shared_ptr<const Recipe> recipe, Splitting splitting,
             double to_beat)
      : question_(question),
        searcher_(question.searcher),
        recipe_(std::move(recipe)),
        splitting_(splitting),
        bits_(answer_bits(question)),
        answers_(moduli_for(question, bits_)),
        // An edge's row sums two arcs.
        terms_(moduli_for(
            question,
            std::min(bits_, 1 + std::log2(1 + searcher_.degrees().moment(
                                                  std::max(recipe_->largest_term, 1U) - 1))))) {
    estimate(to_beat);
    for (const bool rooted : {false, true}) {
      Query query = recipe_->searched[rooted].query;
      query.method = question.query.method;
      if (seconds_ < to_beat) searches_[rooted] = by_searches(question, query, to_beat - seconds_);
    }
  }

  double seconds() override {
    if (!searches_[0]) return Searcher::kNever;
    return seconds_ + searches_[0]->seconds() + searches_[1]->seconds();
  }
  void sample() override {
    if (!cost_) estimate(Searcher::kNever);
  }
  [[nodiscard]] double bytes() const override {
    const double leaves = recipe_->eliminated.size() + recipe_->searched[1].nodes.size();
    return elimination_bytes(recipe_->program, searcher_.graph()) +
           searches_[1]->bytes() * !recipe_->searched[1].nodes.empty() +
           sizeof(Word) * question_.rows() * (leaves * terms_.zeros(0).width + 1);
  }

  void describe(std::vector<PlanStep>& steps) override {
    constexpr std::array kSplit{"", ", split by symmetry", ", split at hubs"};
    const Program& program = recipe_->program;
    const auto& rings = terms_.rings();
    if (!recipe_->eliminated.empty()) {
      steps.push_back(
          {Method::eliminate, searcher_.on_gpu() ? Device::gpu : Device::cpu, seconds_,
           text("{} of a formula, in {} and {}{}, modulo {}{}",
                quantity(recipe_->eliminated.size(), "term"),
                quantity(program.tables.size() - 1, "table"),
                quantity(program.rounds.size(), "round"),
                program.rounds.size() > 1 ? kSplit[static_cast<int>(splitting_)] : "",
                rings[0].prime == 0 ? "2^64" : text("{}", rings[0].prime),
                rings.size() == 1 ? "" : " and " + quantity(rings.size() - 1, "prime"))});
    }
    for (auto& searches : searches_) searches->describe(steps);
  }

  Integers run(Work& work) override {
    const Formula& formula = recipe_->formula;
    std::vector<Integers> values(formula.nodes.size());
    const auto& searched = recipe_->searched;
    const bool eliminates = !recipe_->eliminated.empty(),
               searches = !searched[0].nodes.empty() || !searched[1].nodes.empty();
    const Pass pass = work.pass(eliminates ? seconds_ : 0);
    overlap(question_, eliminates + searches, seconds(), [&](std::size_t i) {
      eliminates&& i == 0 ? eliminate_all(values, pass) : search_all(values, work);
    });
    std::vector<Index> graph_of_row;
    if (const Collection* batch = question_.batch;
        question_.is_collection() && question_.query.per != Per::graph) {
      if (question_.query.per == Per::vertex)
        graph_of_row = batch->graphs;
      else
        for (const Edge& pair :
             question_.query.per == Per::edge ? question_.asked.edges() : question_.asked.arcs())
          graph_of_row.push_back(batch->graphs[pair.first]);
    }
    return combine(
        formula, values, answers_,
        {question_.rows(), graph_count(), question_.query.per != Per::graph, graph_of_row},
        searcher_.context());
  }

 private:
  [[nodiscard]] Index graph_count() const {
    return question_.batch == nullptr ? 1 : question_.batch->count;
  }

  // Terms that fit one word need no primes, and at a hub that is all but the stars.
  [[nodiscard]] bool is_large(std::uint32_t node) const {
    if (terms_.rings().size() == 1 || is_weighted(question_.query)) return true;
    const Formula& formula = recipe_->formula;
    const Shape shape = formula.terms[formula.nodes[node].term].shape();
    const double arcs =
        std::max<double>(2 * searcher_.graph().edge_count(), searcher_.graph().vertex_count());
    return 2 * std::min(searcher_.degrees().moment(shape.size - 1),
                        std::pow(arcs, edge_cover(shape))) >
           1.8e19;
  }

  // A bound from the degrees says whether a sample is worth its time.
  void estimate(double to_beat) {
    const Program& program = recipe_->program;
    const DegreeSums& model = searcher_.degrees();
    const auto& cpu = kProfile.cpu_elimination;
    double seconds = 0, calls = 0;
    for (const auto& round : program.rounds) {
      const auto& scope = program.scopes[round.scope];
      const unsigned walk = std::min(scope.depth + std::max(scope.radius, 1U) - 1, 3U);
      // Lanes bound the cost of a scope that has none below it.
      const double lanes =
          scope.depth == 1 && scope.radius != 0 ? model.vertices() / kCpuLanes : Searcher::kNever;
      const double links =
          model.moment(1) *
          (scope.depth == 0 ? 1 : std::min(1 + lanes, std::pow(1 + model.degree(1) / 4, walk)));
      for (const auto& use : round.uses) {
        const bool on_links = program.spaces[use.space].kind == Program::Space::Kind::links;
        seconds += cpu.term * (use.steps + 2) * links / (on_links ? 1 : 1 + model.degree(0) / 2);
        calls += use.steps + (scope.depth == 0 ? 1 : 8);
      }
    }
    const double large = std::ranges::count_if(
        recipe_->eliminated, [&](const auto& leaf) { return is_large(leaf.second); });
    const double passes = 1 + kProfile.count.prime_pass * (terms_.rings().size() - 1) * large /
                                  std::max<std::size_t>(recipe_->eliminated.size(), 1);
    // Each step takes longer as the tables outgrow the caches.
    constexpr double kCachedArcs = 2.5e5, kMostSlowing = 3;
    const double slowing = std::clamp(std::cbrt(model.moment(1) / kCachedArcs), 1.0, kMostSlowing);
    const auto on_clock = [&](double one) {
      return passes * (searcher_.on_gpu()
                           ? calls * kProfile.gpu_elimination.call +
                                 one * kProfile.count.gpu_eliminated_share
                           : calls * cpu.call + searcher_.host_seconds(slowing * one));
    };
    const double room = to_beat - on_clock(0);  // Its calls alone may lose.
    if (program.rounds.size() > 1 && !question_.is_collection() &&
        searcher_.worth_sampling(std::min((on_clock(seconds) - on_clock(0)) / 4, room))) {
      // The CPU also pays for sorting links into lists, and for the ends of short ones.
      const double sparse_factor = searcher_.on_gpu() ? 1 : 2;
      Context target = inner_context(searcher_.context(), searcher_.context().threads);
      target.device = searcher_.on_gpu() ? Device::gpu : Device::cpu;
      try {
        cost_ = sample_elimination(searcher_.ranked(), program, target, sparse_factor,
                                   room / (on_clock(1) - on_clock(0)));
      } catch (const ResourceError&) {
        cost_ = {kUnlikelySeconds,
                 std::vector<double>(program.rounds.size())};  // A search may fit.
      }
      seconds = searcher_.agreed(cost_->seconds);
    }
    double sums = 0;
    for (const auto& node : recipe_->formula.nodes)
      sums += (node.parts.size() + 4) * (node.rooted ? question_.rows() : 1);
    seconds_ = on_clock(seconds) +
               searcher_.host_seconds(sums * kProfile.count.combined * answers_.rings().size());
  }

  void search_all(std::vector<Integers>& values, Work& work) {
    for (const bool rooted : {false, true}) {
      const auto& nodes = recipe_->searched[rooted].nodes;
      if (nodes.empty()) continue;
      const Integers found = searches_[rooted]->run(work);
      for (std::size_t column = 0; column < nodes.size(); ++column) {
        Integers& own = values[nodes[column]] = Integers(found.size() / nodes.size());
        for (std::size_t row = 0; row < own.size(); ++row)
          own.copy(row, found, row * nodes.size() + column, 1);
      }
    }
  }

  void eliminate_all(std::vector<Integers>& values, const Pass& whole) {
    const Formula& formula = recipe_->formula;
    const RowPlaces places(question_, question_.query.per);
    const bool both_arcs = question_.query.per == Per::edge;
    std::vector<Index> graphs;
    for (Vertex v = 0; question_.is_collection() && v < searcher_.graph().vertex_count(); ++v)
      graphs.push_back(question_.batch->graphs[searcher_.ranked().original(v)]);
    const auto& rings = terms_.rings();
    std::vector<Id> large;
    // Fresh pages and scattered reads take longer than a GPU's whole pass, so threads share them.
    constexpr std::size_t kRowsForATask = 1 << 13;
    const Context& context = searcher_.context();
    const std::vector<std::pair<Id, std::uint32_t>> leaves(recipe_->eliminated.begin(),
                                                           recipe_->eliminated.end());
    parallel_ranges(
        context, leaves.size(), question_.rows() < kRowsForATask ? leaves.size() : 1,
        [&](std::size_t begin, std::size_t end) {
          for (const auto& [table, node] : std::span(leaves).subspan(begin, end - begin)) {
            const std::size_t rows = formula.nodes[node].rooted ? question_.rows() : graph_count();
            values[node] = is_large(node) ? terms_.zeros(rows) : Integers(rows);
          }
        });
    double held_bytes =
        24.0 * searcher_.graph().vertex_count() + 10.0 * searcher_.graph().edge_count();
    for (const auto& [table, node] : leaves) {
      if (values[node].width > 1) large.push_back(table);
      held_bytes += sizeof(Word) * values[node].words.size();
    }
    Program rest;
    if (rings.size() > 1) rest = recipe_->program, rest.schedule(large);
    for (std::size_t r = 0; r < rings.size(); ++r) {
      const Inputs inputs(question_, formula, rings[r]);
      const auto deliver = [&](Id table, std::span<const Word> entries) {
        for (auto [one, end] = recipe_->eliminated.equal_range(table); one != end; ++one) {
          Integers& own = values[one->second];
          const bool rooted = formula.nodes[one->second].rooted;
          if (r != 0 && own.width == 1) continue;
          parallel_ranges(
              context, own.size(), kRowsForATask, [&](std::size_t first, std::size_t last) {
                for (auto row = first; row < last; ++row) {
                  if (rooted && places.forward[row] == kNowhere) continue;
                  Word entry = entries[rooted ? places.forward[row] : row];
                  if (rooted && both_arcs) entry += entries[places.backward[row]];
                  terms_.refine(own, row, r, rings[r].prime == 0 ? entry : entry % rings[r].prime);
                }
              });
        }
      };
      const Elimination job{r == 0 ? recipe_->program : rest,
                            rings[r],
                            [&](auto& table, auto entries) { inputs.load(table, entries); },
                            deliver,
                            graphs,
                            graph_count(),
                            cost_ && r == 0 ? &*cost_ : nullptr,
                            question_.tactics.lanes,
                            held_bytes};
      searcher_.eliminate(job, whole.part(1.0 / rings.size()));
    }
    for (const auto& [table, node] : recipe_->eliminated)
      terms_.settle_signs(values[node], 0, values[node].size());
  }

  Question& question_;
  Searcher& searcher_;
  const std::shared_ptr<const Recipe> recipe_;
  const Splitting splitting_;
  const double bits_;
  // If the terms have fewer, they are exact. Otherwise they need be right only in those rings.
  const Moduli answers_, terms_;
  std::optional<EliminationCost> cost_;
  double seconds_ = 0;  // Without the searches.
  std::unique_ptr<Way> searches_[2];
};

}  // namespace

std::unique_ptr<Way> by_formula(Question& question, double to_beat, double worth_seconds) {
  constexpr double kMostSteps = 2e7, kPlanningShare = 0.3, kNoDepth = 99;
  // Vertices. A search for induced copies ends so much sooner that it can afford longer rows.
  constexpr std::size_t kShortRows = 2048, kShortIfInduced = 8192;
  Searcher& searcher = question.searcher;
  const Method method = question.query.method;
  if (searcher.graph().edge_count() > question.tactics.most_edges) return by_subgraphs(question);
  const bool mixes = method == Method::automatic && !question.is_collection();
  const bool on_cpu = mixes && !searcher.on_gpu();
  const bool induced = mixes && std::ranges::all_of(question.query.patterns, &Pattern::is_induced);
  const std::size_t rows =
      mixes && question.most_vertices() > 5 ? searcher.graph().vertex_count() : 0;
  Recipe::Choices choices{
      .graphs{searcher.graph().is_directed(),
              question.most_vertices() < 5 || searcher.has_triangle()},
      .splitting = question.tactics.splitting.value_or(Splitting::orbits),
      .searched_depth = method == Method::search ? 0U
                        : mixes                  ? 3U
                                                 : static_cast<unsigned>(kNoDepth),
      .kernels = mixes,
      .on_cpu = on_cpu,
      .twins = on_cpu && question.most_vertices() == 5,  // Larger terms need the same tables.
      .induced = induced,
      .large_graph = rows > (induced ? kShortIfInduced : kShortRows)};
  Splitting best_splitting = choices.splitting;
  std::unique_ptr<Way> best;
  bool too_large = false;
  const auto consider = [&] {
    const double worth = std::min(to_beat, worth_seconds);
    const double steps = 1e6 * kPlanningShare * (std::isinf(worth) ? worth : searcher.worth(worth));
    auto recipe =
        Recipe::of(question.query, choices, std::min(kMostSteps, steps), searcher.context());
    if (!recipe) return;
    // Tables that cannot fit need no sample to lose.
    constexpr double kLongToSample = 1 << 30;
    const double bytes = elimination_bytes(recipe->program, searcher.graph());
    too_large =
        on_cpu && !std::isinf(to_beat) && bytes > kLongToSample && bytes > searcher.free_memory();
    if (too_large) return;
    auto way =
        std::make_unique<FormulaWay>(question, std::move(recipe), choices.splitting, to_beat);
    if (way->seconds() >= to_beat) return;
    to_beat = way->seconds();
    best = std::move(way);
    best_splitting = choices.splitting;
  };
  // The likelier one goes first, and cuts short the sample of the other.
  constexpr double kHubs = 8, kGreatHubs = 200;
  const double hubs =
      question.tactics.splitting || question.most_vertices() <= 4 ? 0 : searcher.hub_walks();
  if (hubs > kGreatHubs) choices.splitting = Splitting::all;
  consider();
  choices.splitting = hubs > kGreatHubs ? Splitting::orbits : Splitting::all;
  if (hubs > kHubs && searcher.worth_sampling(to_beat)) consider();
  constexpr double kWorthAnother = 3;
  if (induced && rows > kShortRows && (best || too_large) &&
      searcher.worth(to_beat) > kWorthAnother) {
    choices.splitting = best_splitting;
    choices.large_graph = !choices.large_graph;
    consider();
  }
  return best;
}

}  // namespace camelot::detail
