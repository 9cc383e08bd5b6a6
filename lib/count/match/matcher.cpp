#include "count/match/matcher.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace camelot::detail {
namespace {

// In steps of a scan.
constexpr std::size_t kNodeSteps = 25, kLookupSteps = 12;

std::size_t places_below(std::span<const Vertex> places, Vertex bound) {
  return GraphView::place_in(places.data(), places.size(), bound);
}

}  // namespace

MatchPlan::MatchPlan(const Candidates& given) : candidates(given) {
  const auto cost = [&](unsigned u) {
    const double degree = std::popcount(given.labels.joined[u]);
    return std::pair(degree < 2 && given.of(u).size() > 1, given.of(u).size() / (degree + 0.1));
  };
  for (unsigned u = 0; u < given.labels.size; ++u) {
    if (cost(u) < cost(root)) root = u;
  }
  roots = given.is_empty ? 0 : given.of(root).size();
  settle_order();
}

MatchPlan::MatchPlan(const Candidates& given, unsigned first, Vertex image)
    : candidates(given), root(first) {
  const auto members = given.of(root);
  while (first_place < members.size() && given.graph->original(members[first_place]) != image)
    ++first_place;
  roots = !given.is_empty && first_place < members.size();
  settle_order();
  for (const unsigned u : Members(std::exchange(above[root], 0))) below[u] &= ~only(root);
}

void MatchPlan::settle_order() {
  if (roots == 0) return;
  const PatternLabels& labels = candidates.labels;
  order[0] = root;
  PatternMask placed = only(root);
  std::size_t most = 0;
  for (unsigned i = 1; i < labels.size; placed |= only(order[i++])) {
    std::tuple<bool, bool, int, int> best{false, false, 0, -1};
    for (const unsigned u : Members(first_vertices(labels.size) & ~placed)) {
      const int back = std::popcount(labels.joined[u] & placed),
                degree = std::popcount(labels.joined[u]);
      if (const std::tuple key{back != 0, degree > 1, back, degree}; key > best)
        best = key, order[i] = u;
    }
  }
  if (candidates.for_copies) above = Symmetry(labels, std::span(order).first(labels.size)).above;
  for (unsigned u = 0; u < labels.size; ++u) {
    most = std::max(most, candidates.of(u).size());
    for (const unsigned w : Members(above[u])) {
      below[w] |= only(u);
      if (labels.twins(u, w)) twins[u] |= only(w), twins[w] |= only(u);
    }
  }
  every_place.resize(most);
  std::iota(every_place.begin(), every_place.end(), 0);
}

void MatchPlan::split_for(unsigned threads) {
  constexpr std::size_t kUnitsForAThread = 64;
  slices = threads == 1 ? 1 : kUnitsForAThread * threads / std::max<std::size_t>(roots, 1) + 1;
}

double MatchPlan::bytes_for_a_thread() const {
  double bytes = 11.0 * candidates.graph->vertex_count();
  for (unsigned u = 0; u < candidates.labels.size; ++u) bytes += 5.0 * candidates.of(u).size();
  return bytes;
}

Matcher::Matcher(const MatchPlan& plan, Pace& pace, const Take* take)
    : plan_(plan),
      candidates_(plan.candidates),
      graph_(*candidates_.graph),
      joined_(candidates_.labels.joined),
      all_(first_vertices(candidates_.labels.size)),
      pace_(pace),
      take_(take),
      slots_(candidates_.labels.size),
      row_(slots_.size()),
      owners_(graph_.vertex_count()) {
  for (unsigned u = 0; plan.roots != 0 && u < slots_.size(); ++u) {
    Slot& slot = slots_[u];
    const std::size_t degree = std::popcount(joined_[u]), size = candidates_.of(u).size();
    slot.domains.resize(degree + 1);
    slot.domain = slot.domains.data();
    slot.domain->places = std::span(plan.every_place).first(size);
    slot.marks.resize(degree > 1 ? size : 0);
    slot.members = candidates_.of(u).data();
    if (candidates_.apart[u] != 0) beside_.resize(owners_.size());
  }
}

bool Matcher::run(std::size_t unit) {
  const Vertex place = plan_.first_place + unit / plan_.slices;
  descend(plan_.root, place, all_ & ~only(plan_.root), {unit % plan_.slices, plan_.slices});
  return !stopped_;
}

// These return the placed vertices whose images rule out every way to place those that are `left`.
PatternMask Matcher::search(PatternMask left, Share share) {
  if (left == 0) {
    if (share.index != 0) return kFound;
    if (take_ == nullptr) count_ += Ways(Tally{1});
    stopped_ = take_ != nullptr && !(*take_)({row_, 0, std::span(row_).first(1)});
    return kFound;
  }
  if (take_ == nullptr) {
    const Ways before = share.index == 0 ? Ways() : count_;
    if (const auto result = count_loose(left)) {
      if (share.index != 0) count_ = before;
      return *result;
    }
  }
  const unsigned u = choose(left);
  PatternMask cause = 0;
  const Places options = options_of(u, all_ & ~left, cause);
  if (left == only(u)) return share.index == 0 ? list_last(u, options, cause) : kFound;
  return branch(u, options, cause, left & ~only(u), share);
}

PatternMask Matcher::branch(unsigned u, Places options, PatternMask cause, PatternMask left,
                            Share share) {
  if (share.count > 1 && !options.empty()) {
    const std::size_t size = options.size(), first = share.index * size / share.count;
    if (size >= share.count) {
      options = options.subspan(first, (share.index + 1) * size / share.count - first);
      share = {0, 1};
    } else {
      const auto start = [&](std::size_t option) {
        return (option * share.count + size - 1) / size;
      };
      options = options.subspan(first, 1);
      share = {share.index - start(first), start(first + 1) - start(first)};
    }
    cause = kFound;
  }
  bool jumped = false;
  const auto attempt = [&](std::size_t i) {
    const unsigned owner = owners_[slots_[u].members[options[i]]];
    const PatternMask result =
        owner != 0 ? only(owner - 1) | only(u) : descend(u, options[i], left, share);
    jumped = (result & only(u)) == 0;
    cause = jumped ? result : cause | result;
  };
  if (pace_.sampling()) {
    pace_.sample_branch(options.size(), [&](std::size_t i) { jumped ? void() : attempt(i); });
  } else {
    for (std::size_t i = 0; i < options.size() && !jumped && !stopped_; ++i) attempt(i);
  }
  return cause;
}

PatternMask Matcher::descend(unsigned u, Vertex place, PatternMask left, Share share) {
  pace_.tick(kNodeSteps);
  stopped_ =
      pace_.steps() > most_steps || (halt != nullptr && halt->load(std::memory_order_relaxed));
  if (stopped_) return kFound;
  slots_[u].place = place;
  slots_[u].searches = 0;
  row_[u] = graph_.original(image(u));
  owners_[image(u)] = u + 1;
  PatternMask narrowed = 0, result = 0;
  for (const unsigned w : Members(joined_[u] & left)) {
    narrowed |= only(w);
    if (narrow(w, u, all_ & ~left)) continue;
    result = slots_[w].domain->cause;
    break;
  }
  if (result == 0) result = search(left, share);
  for (const unsigned w : Members(narrowed)) widen(w);
  if ((toggled_ & only(u)) != 0) toggle_neighbours(u);
  owners_[image(u)] = 0;
  return result;
}

PatternMask Matcher::list_last(unsigned u, Places options, PatternMask cause) {
  pace_.tick(4 * options.size());
  const Vertex* const members = slots_[u].members;
  if (images_.size() < options.size()) images_.resize(2 * options.size());
  Vertex* last = images_.data();
  const bool has_rivals = (candidates_.overlap[u] & ~joined_[u]) != 0;
  for (const Vertex place : options) {
    const unsigned owner = has_rivals ? owners_[members[place]] : 0;
    if (owner != 0) cause |= only(owner - 1);
    if (owner == 0) *last++ = graph_.original(members[place]);
  }
  if (last == images_.data()) return cause;
  stopped_ = !(*take_)({row_, u, {images_.data(), last}});
  return kFound;
}

// Leaves come last, since they narrow nothing; but one that has no choice may fail at once.
unsigned Matcher::choose(PatternMask left) const {
  if (std::has_single_bit(left)) return std::countr_zero(left);
  unsigned best = 0;
  float least = 1e30F;
  for (const unsigned u : std::span(plan_.order).first(slots_.size())) {
    if ((left & only(u)) == 0) continue;
    const Domain& domain = *slots_[u].domain;
    const int open = std::popcount(joined_[u] & left);
    auto cost = static_cast<float>(domain.places.size());
    if (cost > 1)
      cost *= (open == 0 ? 1e9F : 1.0F / open) * (domain.cause == 0 ? 1e6F : 1);
    else
      cost = 0;
    if (cost < least) least = cost, best = u;
  }
  return best;
}

Matcher::Places Matcher::within_order(unsigned w, Places places, PatternMask placed,
                                      PatternMask& cause) const {
  const auto by_place = [&](unsigned u) { return slots_[u].place; };
  const PatternMask lower = plan_.below[w] & placed, upper = plan_.above[w] & placed;
  if (lower != 0) {
    unsigned most = std::countr_zero(lower);
    for (const unsigned u : Members(lower)) most = by_place(u) > by_place(most) ? u : most;
    places = places.subspan(places_below(places, by_place(most) + 1));
    cause |= only(most);
  }
  for (const unsigned u : Members(upper)) places = places.first(places_below(places, by_place(u)));
  cause |= upper;
  return places;
}

// Once u is placed. False if nothing is left for w.
bool Matcher::narrow(unsigned w, unsigned u, PatternMask placed) {
  Slot& slot = slots_[w];
  Domain &wide = *slot.domain, &domain = *++slot.domain;
  domain.cause = wide.cause | only(u);
  domain.is_marked = false;
  const Places links =
      within_order(w, candidates_.links(u, w)[slots_[u].place], placed, domain.cause);
  if (wide.cause == 0 || links.empty()) {
    domain.places = links;
    domain.mark = wide.mark;
    return !links.empty();
  }
  const std::size_t most = std::min(links.size(), wide.places.size());
  if (domain.storage.size() <= most) domain.storage.resize(2 * most + 1);
  Vertex* last = domain.storage.data();
  const std::size_t scan = links.size() + (wide.is_marked ? 0 : wide.places.size() / 4);
  if (most * kLookupSteps < scan) {
    const bool by_links = links.size() == most;
    Places longer = by_links ? wide.places : links;
    for (const Vertex place : by_links ? links : wide.places) {
      longer = longer.subspan(places_below(longer, place));
      *last = place;
      last += !longer.empty() && longer[0] == place;
    }
    pace_.tick(most * kLookupSteps);
  } else {
    std::uint8_t* const marks = slot.marks.data();
    const std::uint8_t mark = wide.mark += !wide.is_marked;
    for (const Vertex place : std::exchange(wide.is_marked, true) ? Places() : wide.places)
      marks[place] = mark;
    for (const Vertex place : links) {
      *last = place;
      last += marks[place] == mark;
    }
    pace_.tick(scan);
  }
  domain.mark = wide.mark;
  domain.places = {domain.storage.data(), last};
  return !domain.places.empty();
}

void Matcher::widen(unsigned w) {
  const Domain& domain = *slots_[w].domain--;
  if (!domain.is_marked) return;
  std::uint8_t* const marks = slots_[w].marks.data();
  const std::uint8_t mark = domain.mark - 1;
  for (const Vertex place : domain.places) marks[place] = mark;
}

void Matcher::toggle_neighbours(unsigned u) {
  toggled_ ^= only(u);
  pace_.tick(graph_.neighbours(image(u)).size());
  for (const Vertex v : graph_.neighbours(image(u))) beside_[v] ^= only(u);
}

// Its domain, under all rules with placed vertices but that the images differ.
Matcher::Places Matcher::options_of(unsigned u, PatternMask placed, PatternMask& cause) {
  Slot& slot = slots_[u];
  cause |= slot.domain->cause;
  const Places places = within_order(u, slot.domain->places, placed, cause);
  const PatternMask apart = candidates_.apart[u] & placed;
  if (apart == 0) return places;
  // An image's neighbours are marked once searching among them has cost as much.
  for (const unsigned w : Members(apart & ~toggled_)) {
    slots_[w].searches += kLookupSteps * places.size();
    if (slots_[w].searches > graph_.neighbours(image(w)).size()) toggle_neighbours(w);
  }
  pace_.tick(3 * places.size());
  slot.options.clear();
  for (const Vertex place : places) {
    const Vertex v = slot.members[place];
    PatternMask culprit = 0;
    for (const unsigned w : Members(apart & (beside_[v] | ~toggled_))) {
      if ((toggled_ & candidates_.unlinked[u] & only(w)) == 0 &&
          candidates_.allowed(w, u)[candidates_.types.of(image(w), v)] != 0)
        continue;
      culprit = only(w);
      break;
    }
    cause |= culprit;
    if (culprit == 0) slot.options.push_back(place);
  }
  return slot.options;
}

// Counts all the ways at once, if the vertices that are left have only to differ.
std::optional<PatternMask> Matcher::count_loose(PatternMask left) {
  constexpr std::size_t kMostStates = 512;
  for (const unsigned u : Members(left)) {
    const PatternMask ordered = (plan_.above[u] | plan_.below[u]) & ~plan_.twins[u];
    if (((joined_[u] | candidates_.apart[u] | ordered) & left) != 0) return std::nullopt;
  }
  const PatternMask placed = all_ & ~left;
  Ways ways(Tally{1});
  while (left != 0) {
    PatternMask part = left & -left, cause = 0;
    for (PatternMask before = 0; before != part;) {
      for (const unsigned u : Members(part & ~std::exchange(before, part)))
        part |= candidates_.overlap[u] & left;
    }
    left &= ~part;
    // Twins take their images in rising order, so they choose a set.
    std::array<unsigned, 10> firsts, sizes;
    std::array<Places, 10> options;
    std::size_t count = 0, states = 1;
    for (; part != 0; ++count) {
      const unsigned u = firsts[count] = std::countr_zero(part);
      const PatternMask group = (plan_.twins[u] | only(u)) & part;
      for (const unsigned w : Members(group)) {
        if (((plan_.above[u] ^ plan_.above[w]) | (plan_.below[u] ^ plan_.below[w])) & placed)
          return std::nullopt;
      }
      part &= ~group;
      sizes[count] = std::popcount(group);
      states *= sizes[count] + 1;
      if (states > kMostStates) return std::nullopt;
      options[count] = options_of(u, placed, cause);
    }
    if (count == 1) {
      const Vertex* const members = slots_[firsts[0]].members;
      const PatternMask rivals = candidates_.overlap[firsts[0]] & placed & ~joined_[firsts[0]];
      std::size_t free = options[0].size();
      for (const unsigned w : Members(rivals)) {
        const auto rank = [&](Vertex place) { return members[place]; };
        if (std::ranges::binary_search(options[0], image(w), {}, rank)) --free, cause |= only(w);
      }
      pace_.tick(kLookupSteps * std::popcount(rivals));
      ways *= choices_of(free, sizes[0]);
    } else {
      groups_.resize(owners_.size());
      for (std::size_t g = 0; g < count; ++g) {
        for (const Vertex place : options[g]) {
          const Vertex v = slots_[firsts[g]].members[place];
          if (owners_[v] != 0) cause |= only(owners_[v] - 1);
          if (owners_[v] == 0 && std::exchange(groups_[v], groups_[v] | 1U << g) == 0)
            grouped_.push_back(v);
        }
      }
      items_.resize(grouped_.size());
      std::ranges::transform(grouped_, items_.begin(),
                             [&](Vertex v) { return std::exchange(groups_[v], 0); });
      grouped_.clear();
      pace_.tick(4 * kNodeSteps + states * (count + items_.size()));
      ways *= disjoint_choices(std::span(sizes).first(count), items_);
    }
    if (ways.is_zero()) return cause;
  }
  count_ += ways;
  return kFound;
}

}  // namespace camelot::detail
