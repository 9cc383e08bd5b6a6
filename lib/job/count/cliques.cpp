#include "job/count/cliques.hpp"

#include <array>
#include <bit>

#include "core/sha256.hpp"
#include "count/plan/searcher.hpp"

namespace camelot::detail {
namespace {

// Ranks are dealt to the parts in turn, in runs. A clique belongs to the part of its last vertex.
struct CliqueProgress {
  std::array<std::uint64_t, 4> order;  // The digest of each vertex's rank.
  std::uint64_t run, parts, done = 0;
  std::vector<Natural> counts{};  // In the first `done` parts.

  [[nodiscard]] Words64 words() const {
    Words64 all{order[0], order[1], order[2], order[3], run, parts, done};
    append_naturals(all, counts);
    return all;
  }

  // Goes on from the words, if they are progress in the same order.
  void resume(std::span<const std::uint64_t> words, std::size_t roots) {
    constexpr std::size_t kFields = 7;
    if (words.size() < kFields || !std::ranges::equal(words.first(order.size()), order)) return;
    CliqueProgress saved{order, words[4], words[5], words[6]};
    // Unsigned numbers wrap, so 0 is out of range too.
    if (saved.run - 1 < roots && saved.parts - 1 < roots && saved.done <= saved.parts &&
        add_naturals(saved.counts, words.subspan(kFields)))
      *this = std::move(saved);
  }
};

CliqueProgress no_progress(const RankedGraph& ranked, CountTeam& team) {
  // A save waits for the parts that have begun. Runs of ranks share lines of the cache.
  constexpr std::size_t kLeastParts = 2048, kPartsOfAThread = 1024, kLongestRun = 16;
  const std::size_t roots = ranked.vertex_count();
  const std::vector<Vertex> ranks = ranked.ranks();
  const auto parts = std::max(kLeastParts, kPartsOfAThread * team.size() * team.threads);
  return {std::bit_cast<std::array<std::uint64_t, 4>>(sha256(std::as_bytes(std::span(ranks)))),
          std::clamp<std::size_t>(roots / (parts * kLongestRun), 1, kLongestRun),
          std::min(roots, parts)};
}

// Does the next parts, until the deadline, and adds what the team finds in them.
void count_next_parts(CliqueProgress& progress, const RankedGraph& ranked, CliqueSizes sizes,
                      CountTeam& team, CountTeam::Clock::time_point deadline,
                      const Context& context) {
  CliqueWays ways;
  const RootSearch search = clique_search(ranked, sizes, ways);
  Work work(context, 1);
  const std::size_t done = progress.done;
  progress.done += team.share_until(deadline, progress.parts - done, [&] {
    sum_over_tasks(search, {progress.parts, progress.run}, work.pass(1),
                   [&] { return done + team.claim(); });
  });
  auto found = ways.counts(sizes.most);
  found.erase(found.begin(), found.begin() + std::min<std::size_t>(sizes.least, found.size()));
  team.add_up(found);
  progress.counts.resize(std::max(progress.counts.size(), found.size()));
  for (std::size_t i = 0; i < found.size(); ++i) progress.counts[i] += found[i];
}

}  // namespace

bool is_total_of_cliques(const SharedCount& count, const Context& context) {
  const Query* const query = count.query;
  if (query == nullptr) return true;
  // Triangles alone may be counted from another vertex than their last.
  return context.device != Device::gpu && query->patterns.size() == 1 &&
         query->patterns[0].vertex_count() > 3 && query->per == Per::graph &&
         query->counted == Counted::copies && !is_weighted(*query) &&
         (query->method == Method::automatic || query->method == Method::pivot) &&
         Searcher(count.graph, context).can_pivot(query->patterns[0]);
}

std::vector<Natural> cliques_in_folder(CountTeam& team, const CountFolder* folder,
                                       const SharedCount& count, const Context& context) {
  using Seconds = std::chrono::duration<double>;
  constexpr unsigned kShallow = 5;
  const unsigned size = count.query == nullptr ? 0 : count.query->patterns[0].vertex_count();
  const Context quiet = inner_context(context, context.threads);
  // The better order takes longer to find, and repays that in a deep search.
  const auto ranking = size == 0 || size > kShallow ? Ranking::degeneracy : Ranking::falling_degree;
  const auto ranked = RankedGraph::of(count.graph, ranking, quiet);
  const auto sizes = size != 0 ? CliqueSizes{size, size}
                               : CliqueSizes{1, static_cast<unsigned>(ranked->most_earlier() + 4)};
  CliqueProgress progress = no_progress(*ranked, team);
  team.require_same(progress.order[0]);
  Words64 saved = folder != nullptr ? folder->read_cliques().value_or(Words64()) : Words64();
  team.from_first(saved);
  progress.resume(saved, ranked->vertex_count());
  for (double seconds = count.options.save_every; progress.done < progress.parts;) {
    if (context.progress) context.progress({"counting", progress.done, progress.parts});
    check_cancelled(context);
    const auto deadline = CountTeam::deadline_after(seconds);
    count_next_parts(progress, *ranked, sizes, team, deadline, quiet);
    if (folder != nullptr) folder->save_cliques(progress.words());
    seconds = seconds_between_saves(count.options.save_every,
                                    Seconds(CountTeam::Clock::now() - deadline).count());
  }
  return progress.counts;
}

}  // namespace camelot::detail
