#include "certify/check/expansion.hpp"

#include <algorithm>
#include <utility>

#include "certify/check/rounds.hpp"
#include "core/execution.hpp"

namespace camelot::detail::check {
namespace {

void add_root(Term& term, unsigned v, unsigned root, LabelTable& labels) {
  term.at(v, v) = labels.changed(term.at(v, v), [&](Label& label) { label.roots |= root; });
}

}  // namespace

Term asked_term(const Pattern& pattern, const Statement& question, LabelTable& labels) {
  Term term(pattern, labels);
  if (question.rooted) add_root(term, 0, 1, labels);
  if (question.rooted && question.per != Per::vertex)
    add_root(term, 1, question.per == Per::arc ? 2 : 1, labels);
  return term;
}

unsigned answer_bits(Header& header, std::uint64_t degree, std::uint64_t weight,
                     std::uint64_t vertex_weight) {
  const Statement& question = header.statement;
  unsigned most = 0;
  for (const Pattern& pattern : question.patterns) {
    const Term term = asked_term(pattern, question, header.labels);
    Natural maps = question.per == Per::graph ? 1 : term.size * term.size;
    for (const auto& part : term.components(header.labels)) {
      maps *= header.outline.vertices;
      for (std::size_t i = 1; i < part.size(); ++i) maps *= degree;
    }
    const std::size_t weights =
        header.outline.is_directed() ? pattern.arcs().size() : pattern.edge_count();
    for (std::size_t i = 0; question.has_weights && i < weights; ++i) maps *= weight;
    for (unsigned v = 0; question.has_vertex_weights && v < term.size; ++v) maps *= vertex_weight;
    const auto divisor =
        question.counted == Counted::copies || header.is_listing ? automorphism_count(term) : 1;
    most = std::max<int>(most, static_cast<int>(maps.bit_width() + 1 - divisor.bit_width()));
  }
  return most;
}

Expansion::Expansion(Header& header, LeafOf leaf_of, const Context& context, double most_steps)
    : question_(header.statement),
      labels_(header.labels),
      directed_(header.outline.is_directed()),
      leaf_of_(std::move(leaf_of)),
      context_(context),
      most_steps_(most_steps) {
  for (const Pattern& pattern : question_.patterns) add_pattern(pattern);
}

std::size_t Expansion::number(const Term& term) {
  check_cancelled(context_);
  require(++steps <= most_steps_, "the question has too many terms");
  if (const auto seen = numbers_.find(term.cells); seen != numbers_.end()) return seen->second;
  const Term standard = canonical(term);
  const auto [entry, fresh] = numbers_.try_emplace(standard.cells, known_.size());
  const std::size_t found = entry->second;
  if (fresh) known_.push_back({standard});
  if (term.size <= 5) numbers_.emplace(term.cells, found);  // These recur the most.
  return found;
}

void Expansion::add_pattern(const Pattern& pattern) {
  constexpr unsigned kMostBans = 48;  // So that no coefficient passes 2^63.
  const Term asked(pattern, labels_);
  Term term = asked;
  std::vector<Edge> places;
  unsigned bans = 0;
  for (unsigned u = 0; u < term.size; ++u) {
    for (unsigned v = 0; v < term.size; ++v) {
      // In an undirected graph, the two arcs of a pair are one edge.
      if (u != v && !directed_) term.at(u, v) = labels_.merged(asked.at(u, v), asked.at(v, u));
      const bool is_arc = labels_[asked.at(u, v)].joined;
      if (u == v ? question_.has_vertex_weights
                 : question_.has_weights && labels_[term.at(u, v)].joined)
        term.at(u, v) = labels_.changed(term.at(u, v), [](Label& label) { label.power = 1; });
      if (directed_ || u < v) bans += labels_[term.at(u, v)].bans.size();
      const bool is_place = question_.per == Per::vertex ? u == v
                            : question_.per == Per::arc  ? is_arc
                                                         : asked.joins(u, v, labels_);
      const bool is_root = question_.per == Per::edge ? u + v == 1 : u == 0 && v <= 1;
      if (question_.per != Per::graph && is_place && (is_root || !question_.rooted))
        places.emplace_back(u, v);
    }
  }
  require(bans <= kMostBans, "the question has too many terms");
  Sum rootings;
  if (question_.per == Per::graph) rootings[number(term)] = 1;
  for (const auto& [u, v] : places) {
    Term rooted = term;
    add_root(rooted, u, 1, labels_);
    if (u != v) add_root(rooted, v, 2, labels_);
    ++rootings[number(rooted)];
  }
  Sum& column = columns_.emplace_back();
  for (const auto& [rooted, times] : rootings) add_without_bans(rooted, times, column);
}

// Level j holds the terms in which j bans have become demands, each with the ways to choose them.
void Expansion::add_without_bans(std::size_t term, std::int64_t times, Sum& column) {
  Sum level{{term, 1}};
  for (std::int64_t lifted = 1; !level.empty(); ++lifted, times = -times) {
    Sum next;
    for (const auto& [one, ways] : level) {
      lift_bans(one);
      steps += 0.1;
      column[known_[one].bare] += times * ways;
      for (const auto& [other, bans] : known_[one].lifted) next[other] += ways * bans;
    }
    for (auto& entry : next) entry.second /= lifted;  // Any of them may come last.
    level = std::move(next);
  }
}

void Expansion::lift_bans(std::size_t number_of_term) {
  Known& known = known_[number_of_term];
  if (std::exchange(known.is_lifted, true)) return;
  Term bare = known.term;
  for (unsigned u = 0; u < bare.size; ++u) {
    for (unsigned v = 0; v < bare.size; ++v) {
      const Term::Id cell = known.term.at(u, v);
      if (labels_[cell].bans.empty()) continue;
      bare.at(u, v) = labels_.changed(cell, [](Label& label) { label.bans.clear(); });
      if (!directed_ && u > v) continue;
      for (const auto& banned : labels_[cell].bans) {
        Term other = known.term;
        other.at(u, v) = labels_.changed(cell, [&](Label& label) {
          label.bans.erase(banned);
          label.joined = true;
          if (!banned.empty()) label.needs.insert(banned);
        });
        if (!directed_) other.at(v, u) = other.at(u, v);
        ++known.lifted[number(other)];
      }
    }
  }
  known.bare = number(bare);
  need_maps(known.bare);
}

void Expansion::need_maps(std::size_t term) {
  Known& known = known_[term];
  if (!known.quotients.empty()) return;
  need_homomorphisms(term);
  known.quotients[term] = 1;
  std::vector<unsigned> blocks;
  if (question_.counted != Counted::homomorphisms)
    add_quotients(known.term, blocks, 0, 1, known.quotients);
}

// The vertices so far lie in `count` blocks. No block holds an arc, since graphs have no loops.
void Expansion::add_quotients(const Term& term, std::vector<unsigned>& blocks, unsigned count,
                              std::int64_t mu, Sum& sum) {
  const unsigned next = blocks.size();
  for (unsigned block = 0; next < term.size && block <= count; ++block) {
    int members = 0;
    bool fits = true;
    for (unsigned v = 0; v < next; ++v) {
      members += blocks[v] == block ? 1 : 0;
      fits &= blocks[v] != block || (term.at(v, next) == 0 && term.at(next, v) == 0);
    }
    if (!fits) continue;
    blocks.push_back(block);
    add_quotients(term, blocks, std::max(count, block + 1), members == 0 ? mu : -mu * members, sum);
    blocks.pop_back();
  }
  if (next < term.size || count == term.size) return;
  Term merged(count);
  for (unsigned u = 0; u < term.size; ++u) {
    for (unsigned v = 0; v < term.size; ++v)
      merged.at(blocks[u], blocks[v]) =
          labels_.merged(merged.at(blocks[u], blocks[v]), term.at(u, v));
  }
  for (unsigned v = 0; v < count; ++v) {
    if (has_a_colour(merged.at(v, v))) continue;
    require((steps += 0.3) <= most_steps_, "the question has too many terms");
    return;
  }
  const std::size_t quotient = number(merged);
  need_homomorphisms(quotient);
  sum[quotient] += mu;
}

// Whether one colour can meet all that a vertex needs.
bool Expansion::has_a_colour(Term::Id label) const {
  const auto& needs = labels_[label].needs;
  return needs.size() < 2 || std::ranges::any_of(
                                 *needs.begin(),
                                 [&](const auto& name) {
                                   return std::ranges::all_of(needs, [&](const auto& list) {
                                     return std::ranges::binary_search(list, name);
                                   });
                                 });
}

void Expansion::need_homomorphisms(std::size_t term) {
  Known& known = known_[term];
  if (!known.leaves.empty()) return;
  const auto parts = known.term.components(labels_);
  if (parts.size() == 1) return known.leaves.push_back(leaf_of_(known.term));
  for (const auto& part : parts) {
    const std::size_t component = number(known.term.select(part));
    need_homomorphisms(component);
    known.leaves.push_back(known_[component].leaves[0]);
  }
}

std::vector<Element> Expansion::evaluate(GapField f, const std::vector<Element>& leaves) const {
  const auto sum_of = [&](const Sum& sum, const std::vector<Element>& values) {
    Element total = 0;
    for (const auto& [term, times] : sum) {
      const Element part = f.mul(values[term], std::abs(times));
      total = times < 0 ? f.sub(total, part) : f.add(total, part);
    }
    return total;
  };
  std::vector<Element> homomorphisms(known_.size(), 1), maps(known_.size()), sums(columns_.size());
  for (std::size_t term = 0; term < known_.size(); ++term) {
    for (const auto leaf : known_[term].leaves)
      homomorphisms[term] = f.mul(homomorphisms[term], leaves[leaf]);
  }
  for (std::size_t term = 0; term < known_.size(); ++term)
    maps[term] = sum_of(known_[term].quotients, homomorphisms);
  for (std::size_t column = 0; column < sums.size(); ++column)
    sums[column] = sum_of(columns_[column], maps);
  return sums;
}

}  // namespace camelot::detail::check
