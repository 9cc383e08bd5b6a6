#include "job/count/shared.hpp"

#include <cmath>

#include "camelot/job/count_job.hpp"
#include "core/bytes.hpp"
#include "core/sha256.hpp"
#include "core/text.hpp"
#include "count/plan/planner.hpp"
#include "count/plan/weights.hpp"
#include "graph/binary/cgraph.hpp"
#include "graph/graph_access.hpp"
#include "job/count/cliques.hpp"
#include "job/count/saving_peers.hpp"

namespace camelot {
namespace detail {
namespace {

// As docs/formats.md has it.
Digest question_digest(const Query* query) {
  Sha256 digest;
  const auto add = [&](const auto& items) {
    const std::uint64_t size = std::size(items);
    digest.add(std::as_bytes(std::span(&size, 1))), digest.add(std::as_bytes(std::span(items)));
  };
  if (query == nullptr) return digest.finish();
  add(Words64{static_cast<std::uint64_t>(query->per), query->rooted,
              static_cast<std::uint64_t>(query->counted), query->patterns.size()});
  for (const Pattern& pattern : query->patterns) {
    add(Words64{pattern.is_induced(), pattern.colours().size()});
    add(pattern.text());
    for (const auto& colour : pattern.colours()) add(colour);
  }
  for (const WeightList* list : {query->weights.list(), query->vertex_weights.list()}) {
    constexpr Word kPrime = 2'147'483'647;
    if (list == nullptr) {
      add(Words64());
      continue;
    }
    add(Words64{list->base, static_cast<std::uint64_t>(-list->exponent), list->prime});
    for (const Word prime : {Word{0}, kPrime}) add(list->residues(Ring{prime}, 0, list->size()));
  }
  return digest.finish();
}

// It guards against processes that were given different inputs by mistake.
void require_same_inputs(CountTeam& team, const SharedCount& count, const Context& context) {
  std::uint32_t crc = 0;
  const auto add = [&](const auto& items) {
    crc = extend_crc(
        crc, {reinterpret_cast<const char*>(std::data(items)), std::span(items).size_bytes()},
        context);
  };
  const Graph& graph = count.graph;
  add(GraphAccess::starts(graph)), add(GraphAccess::neighbours(graph));
  add(GraphAccess::links(graph));
  if (graph.is_coloured() || graph.has_edge_colours()) add(graph.digest());
  add(question_digest(count.query));
  team.require_same(crc);
}

// What a plan depends on is made the same for all. Any machine can resume a job of the CPU.
Context agree_on(Context context, CountTeam& team, bool is_job) {
  const bool demanded = team.most(context.device == Device::gpu ? 1 : 0) != 0,
             barred = team.most(context.device == Device::cpu ? 1 : 0) != 0;
  if (demanded && barred) throw InvalidArgument("some ranks demand a GPU, and others the CPU");
  context.device = demanded ? Device::gpu : barred || is_job ? Device::cpu : Device::automatic;
  team.threads = static_cast<unsigned>(-team.most(-1.0 * thread_count(context)));
  const double budget =
      -team.most(context.memory_budget == 0 ? -INFINITY : -1.0 * context.memory_budget);
  context.memory_budget =
      std::isinf(budget) ? 0 : static_cast<std::uint64_t>(std::min(budget, 1e19));
  return context;
}

CountTable row_of(std::span<const Natural> counts) {
  CountTable table{Integers(counts.size()), std::vector<long>(counts.size()), {0, 1}};
  for (std::size_t i = 0; i < counts.size(); ++i) table.values.set(i, counts[i]);
  return table;
}

CountTable run_once(Peers& peers, const SharedCount& count, const Context& context,
                    const std::function<void(const Forecast&)>& admit) {
  if (count.query == nullptr) return row_of(shared_clique_counts(count.graph, context, &peers));
  Tactics tactics = count.tactics;
  tactics.peers = &peers;
  Planner planner(count.graph, *count.query, context, tactics);
  std::uint32_t crc = 0;
  for (const PlanStep& step : planner.steps())
    crc = extend_crc(crc, step.what + (step.device == Device::gpu ? " on a GPU" : ""), context);
  peers.require_same(crc);
  admit(planner.forecast());
  return planner.run();
}

constexpr std::size_t kAnswerFields = 5;

Words64 words_of(const CountTable& table) {
  Words64 words{table.offsets.back(), table.exponents.size(), table.base, table.values.width,
                table.values.is_signed};
  for (const long exponent : table.exponents) words.push_back(-exponent);
  words.insert(words.end(), table.values.words.begin(), table.values.words.end());
  return words;
}

// Empty if the words are no table of the count's shape.
std::optional<CountTable> table_of(std::span<const std::uint64_t> words, const SharedCount& count) {
  if (words.size() < kAnswerFields) return std::nullopt;
  const std::uint64_t rows = words[0], columns = words[1], base = words[2], width = words[3];
  const auto rest = words.subspan(kAnswerFields);
  const Query* const query = count.query;
  if (rows != (query != nullptr ? row_count(count.graph, query->per) : 1) ||
      columns > rest.size() || width == 0 || width > words.size() ||
      rest.size() - columns != __uint128_t{rows} * columns * width)
    return std::nullopt;
  CountTable table{Integers(0, width, words[4] != 0), std::vector<long>(columns), {0, rows}};
  if (query != nullptr) {
    const CountTable shape = empty_table(*query, count.graph.is_directed());
    table.exponents = shape.exponents, table.base = shape.base;
  }
  const auto is_size_of = [](std::uint64_t word, long exponent) { return word + exponent == 0; };
  if (base != table.base || !std::ranges::equal(rest.first(columns), table.exponents, is_size_of))
    return std::nullopt;
  table.values.words.assign(rest.begin() + columns, rest.end());
  return table;
}

CountTable run_in_passes(CountTeam& team, const CountFolder* folder, const SharedCount& count,
                         const Context& context,
                         const std::function<void(const Forecast&)>& admit) {
  constexpr double kTimesReturn = 10;
  const double save_every = count.options.save_every;
  // A plan asks for the free memory at other times if there is no budget.
  Context quiet = inner_context(context, context.threads);
  if (quiet.memory_budget == 0) quiet.memory_budget = std::uint64_t{1} << 62;
  // The first save comes early, so that even a short life makes progress.
  for (RunLength length{save_every, 0};;) {
    SavingPeers peers(team, folder, length, context);
    std::optional<CountTable> table;
    try {
      table = run_once(peers, count, quiet, admit);
    } catch (const RunAbandoned&) {  // NOLINT(bugprone-empty-catch): it is saved below.
    } catch (const InvalidArgument&) {
      if (!peers.is_cut_short()) throw;  // Or else a part of a sum made some difference negative.
    }
    const double idle = peers.finish();
    if (save_every != 0) length = {seconds_between_saves(save_every, idle), kTimesReturn};
    if (!peers.is_cut_short() && table) return std::move(*table);
  }
}

CountTable run_cliques(CountTeam& team, const CountFolder* folder, const SharedCount& count,
                       const Context& context, const std::function<void(const Forecast&)>& admit) {
  if (count.query == nullptr) return row_of(cliques_in_folder(team, folder, count, context));
  admit(Planner(count.graph, *count.query, context, {.peers = &team}).forecast());
  auto copies = cliques_in_folder(team, folder, count, context);
  copies.resize(1);
  return row_of(copies);
}

CountTable count_in_folder(CountTeam& team, const SharedCount& count, const Context& context,
                           const std::function<void(const Forecast&)>& admit) {
  if (!(count.options.save_every >= 0))
    throw InvalidArgument("the time between saves must be 0 or more");
  if (count.query != nullptr) require_answerable({&count.graph, 1}, *count.query, context);
  std::optional<CountFolder> folder;
  Words64 answer;
  if (team.is_first()) {
    folder.emplace(*count.folder,
                   CountStatement{count.graph.digest(), question_digest(count.query)});
    if (count.options.redo) folder->clear();
    answer = folder->read_answer().value_or(Words64());
  }
  team.from_first(answer);
  if (auto table = table_of(answer, count)) return std::move(*table);
  const auto run = is_total_of_cliques(count, context) ? run_cliques : run_in_passes;
  CountTable table = run(team, folder ? &*folder : nullptr, count, context, admit);
  if (folder) folder->save_answer(words_of(table));
  return table;
}

}  // namespace

CountTable count_as_team(CountTeam& team, const SharedCount& count, Context context) {
  context = agree_on(std::move(context), team, count.folder.has_value());
  if (team.size() > 1) require_same_inputs(team, count, context);
  bool is_admitted = !count.admit;
  const auto admit = [&](Forecast forecast) {
    forecast.seconds /= team.size();
    if (!std::exchange(is_admitted, true)) count.admit(forecast);
  };
  return count.folder ? count_in_folder(team, count, context, admit)
                      : run_once(team, count, context, admit);
}

std::vector<Natural> naturals_of(const CountTable& table) {
  std::vector<Natural> naturals(table.values.size());
  for (std::size_t i = 0; i < naturals.size(); ++i) naturals[i] = table.values.magnitude(i);
  return naturals;
}

}  // namespace detail

Counts count_in_job(const std::filesystem::path& folder, const Graph& graph, const Query& query,
                    const WorkOptions& options, const Context& context,
                    const std::function<void(const Forecast&)>& admit) {
  detail::LoneProcess alone;
  return Counts(count_as_team(alone, {graph, &query, admit, folder, options}, context));
}

std::vector<Natural> clique_counts_in_job(const std::filesystem::path& folder, const Graph& graph,
                                          const WorkOptions& options, const Context& context) {
  detail::LoneProcess alone;
  return naturals_of(count_as_team(alone, {graph.plain(), nullptr, {}, folder, options}, context));
}

}  // namespace camelot
