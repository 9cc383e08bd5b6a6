#include "certify/peel/sample.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <random>

#include "certify/peel/frame.hpp"
#include "core/execution.hpp"
#include "core/parallel.hpp"

namespace camelot::detail {
namespace {

struct SampleSize {
  std::size_t draws, paths;  // Of roots, and from each.
  // Larger frames are thinned to these sides.
  std::size_t rooted_side, whole_side;
};

// A root that was drawn, and for how many it stands.
struct DrawnRoot {
  Vertex root;
  std::size_t draws;
  double weight;
};

double square(double x) { return x * x; }

// At most `most`, evenly spaced, with the last among them.
std::vector<Vertex> thinned(std::span<const Vertex> members, std::size_t most) {
  std::vector<Vertex> kept(std::min(members.size(), most));
  for (std::size_t i = 0; i < kept.size(); ++i) {
    kept[i] = members[(i + 1) * members.size() / kept.size() - 1];
  }
  return kept;
}

// Systematic sampling, mostly by the square of a root's reach.
std::vector<DrawnRoot> draw_roots(const PeelInstance& instance, std::span<const Vertex> roots,
                                  std::size_t draws) {
  double squares = 0;
  for (const Vertex root : roots) squares += square(instance.reach(root).size());
  const double floor = instance.is_rooted() ? 0 : 1 + squares / (4.0 * roots.size());
  const double step = (squares + floor * roots.size()) / draws;
  std::vector<DrawnRoot> drawn;
  double position = step / 2;
  for (const Vertex root : roots) {
    const double mass = square(instance.reach(root).size()) + floor;
    if (mass == 0) continue;
    position += mass;
    const auto hits = static_cast<std::size_t>(position / step);
    if (hits != 0) drawn.push_back({root, hits, hits * step / mass});
    position -= hits * step;
  }
  return drawn;
}

std::size_t set_size(std::span<const BitWord> set) {
  std::size_t size = 0;
  for (const BitWord word : set) size += word == 0 ? 0 : std::popcount(word);
  return size;
}

std::vector<DepthSample> empty_depths(unsigned slots) {
  const std::vector<double> zeros(slots);
  return std::vector<DepthSample>(slots - 1, {.candidates = zeros, .pairs = zeros});
}

// `side` is that of the frame before it was thinned.
void descend(const PeelInstance& instance, const SearchFrame& frame, double side, DrawnRoot drawn,
             std::size_t paths, std::vector<DepthSample>& depths) {
  const AdjacencyBits& planes = frame.planes();
  const std::size_t words = planes.words;
  const double scale = side / planes.side, true_words = AdjacencyBits::words_for(side);
  std::vector<BitWord> first(instance.most_sets() * words), sets, next(first.size());
  const auto open = [&](Vertex v) { return instance.coloured_slots(v); };
  if ((open(drawn.root) & 1) == 0 || !frame.first_sets(drawn.root, open, first.data())) return;
  const auto set = [&](std::size_t index) { return std::span(sets).subspan(index * words, words); };
  std::mt19937_64 random(drawn.root);
  std::vector<double> sizes(instance.most_sets());
  for (std::size_t path = 0; path < paths; ++path) {
    sets = first;
    double weight = drawn.weight / paths;
    for (unsigned depth = 1; depth < depths.size(); ++depth) {
      const auto counted = std::span(sizes).first(instance.sets(depth).size());
      for (std::size_t s = 0; s < counted.size(); ++s) counted[s] = scale * set_size(set(s));
      if (std::ranges::min(counted) == 0) break;
      DepthSample& sums = depths[depth];
      sums.prefixes += weight;
      sums.words += weight * true_words;
      sums.node_words += weight * true_words * sizes[0];
      for (unsigned slot = depth; slot < instance.slots(); ++slot) {
        const double candidates = weight * sizes[instance.set_of(depth, slot)];
        sums.candidates[slot] += candidates;
        sums.pairs[slot] += candidates * sizes[0];
      }
      // Under order conditions the first candidates have by far the largest subtrees, so the lesser
      // of two draws is taken.
      const std::size_t choices = set_size(set(0));
      const std::size_t one = random() % choices, place = std::min(one, random() % choices);
      weight *= scale * square(choices) / (2.0 * (choices - place) - 1);
      const std::size_t v = nth_member(set(0).data(), place);
      BitWord* to = next.data();
      for (const SetSource& source : instance.sets(depth + 1)) {
        const BitWord* row = planes.bits.data() + (source.rule * planes.side + v) * words;
        for (const BitWord word : set(source.from)) *to++ = word & *row++;
      }
      sets.swap(next);
    }
  }
}

// How many roots reach both.
double frames_holding(const PeelInstance& instance, Vertex u, Vertex v) {
  constexpr std::size_t kMostTries = 64;
  const auto roots = [&](Vertex w) {
    return instance.is_forward() ? instance.graph().earlier(w) : instance.graph().neighbours(w);
  };
  if (roots(u).size() > roots(v).size()) std::swap(u, v);
  const auto tried = thinned(roots(u), kMostTries);
  const auto found = std::ranges::count_if(
      tried, [&](Vertex root) { return std::ranges::binary_search(roots(v), root); });
  return std::max(1.0, 1.0 * found * roots(u).size() / tried.size());
}

void sample_frames(const PeelInstance& instance, std::span<const DrawnRoot> drawn,
                   SearchSample& sample) {
  constexpr std::size_t kPairs = 4;
  for (Vertex root = 0; root < instance.graph().vertex_count(); ++root) {
    sample.frame_members += instance.reach(root).size();
    sample.frame_pairs += square(instance.reach(root).size());
  }
  for (const DrawnRoot& each : drawn) {
    const auto members = instance.reach(each.root);
    std::mt19937_64 random(each.root);
    for (std::size_t i = 0; i < kPairs * each.draws; ++i) {
      const Vertex u = members[random() % members.size()], v = members[random() % members.size()];
      sample.sharing.push_back(frames_holding(instance, u, v));
    }
  }
}

void add_depths(std::vector<DepthSample>& sums, const std::vector<DepthSample>& terms) {
  for (std::size_t depth = 0; depth < terms.size(); ++depth) {
    DepthSample& sum = sums[depth];
    sum.prefixes += terms[depth].prefixes;
    sum.words += terms[depth].words;
    sum.node_words += terms[depth].node_words;
    for (std::size_t slot = 0; slot < sum.pairs.size(); ++slot) {
      sum.candidates[slot] += terms[depth].candidates[slot];
      sum.pairs[slot] += terms[depth].pairs[slot];
    }
  }
}

}  // namespace

SearchSample sample_search(const PeelInstance& instance, SampleEffort effort,
                           const Context& context) {
  constexpr SampleSize kToCompare{32, 8, 512, 4096}, kToForecast{96, 24, 1024, 8192};
  const SampleSize& size = effort == SampleEffort::compare ? kToCompare : kToForecast;
  const std::size_t n = instance.graph().vertex_count();
  SearchSample sample{.depths = empty_depths(instance.slots()), .sharing = {}};
  if (instance.slots() < 3 || n == 0) return sample;

  std::vector<Vertex> roots(n);
  std::iota(roots.begin(), roots.end(), 0);
  std::optional<SearchFrame> whole;
  if (!instance.is_rooted()) {
    roots = thinned(roots, size.whole_side);
    whole.emplace(instance).gather(roots);
  }
  auto drawn = draw_roots(instance, roots, std::min(size.draws, 2 * n));
  for (DrawnRoot& each : drawn) each.weight *= 1.0 * n / roots.size();
  if (!whole) sample_frames(instance, drawn, sample);

  std::vector<std::vector<DepthSample>> found(drawn.size());
  // Each thread's frame takes 4 bytes a vertex.
  const unsigned threads = std::min(n < (1 << 16) ? 16U : 4U, thread_count(context));
  std::vector<std::optional<SearchFrame>> frames(threads);
  const Context inner = inner_context(context, threads);
  parallel_for(inner, drawn.size(), [&](std::size_t i, unsigned worker) {
    found[i] = empty_depths(instance.slots());
    const std::size_t paths = size.paths * drawn[i].draws;
    if (whole) return descend(instance, *whole, n, drawn[i], paths, found[i]);
    const auto reach = instance.reach(drawn[i].root);
    const auto members = thinned(reach, size.rooted_side);
    auto& frame = frames[worker];
    (frame ? *frame : frame.emplace(instance)).gather(members);
    descend(instance, *frame, reach.size(), drawn[i], paths, found[i]);
  });
  for (const auto& depths : found) add_depths(sample.depths, depths);
  return sample;
}

}  // namespace camelot::detail
