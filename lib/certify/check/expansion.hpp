// EXPANSION. A question as sums and products of connected terms, with no number from the file.
//
//   maps(H, with a ban)  = maps(H, without it) - maps(H, with what it bans)
//   one-to-one maps(F)   = the sum of mu(p) homomorphisms(F / p), over the partitions p of F
//   homomorphisms(F)     = the product of those of F's components
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "camelot/core/context.hpp"
#include "certify/check/field.hpp"
#include "certify/check/header.hpp"

namespace camelot::detail::check {

// A pattern in its mode, with marks on what a rooted row stands for.
[[nodiscard]] Term asked_term(const Pattern& pattern, const Statement& question,
                              LabelTable& labels);

// BOUNDS. No entry of the true answer reaches 2 to this power in size. `degree` counts a vertex's
// neighbours in either direction, and the others are the largest weights in size.
[[nodiscard]] unsigned answer_bits(Header& header, std::uint64_t degree, std::uint64_t weight,
                                   std::uint64_t vertex_weight);
// With these, an entry that fits that many bits and a sign, in whole bytes, is told from the truth.
[[nodiscard]] constexpr unsigned primes_for(unsigned bits) { return (bits + 9 + 125) / 126; }

class Expansion {
 public:
  // One is about 3 microseconds.
  static constexpr double kMostSteps = 3e6;

  // Gives the number of a canonical connected term, and is asked once for each.
  using LeafOf = std::function<std::size_t(const Term&)>;
  // Throws ParseError once it has taken `most_steps`.
  Expansion(Header& header, LeafOf leaf_of, const Context& context, double most_steps = kMostSteps);

  // For each pattern, the sum of its maps, from each leaf's homomorphisms.
  [[nodiscard]] std::vector<Element> evaluate(GapField f, const std::vector<Element>& leaves) const;

  double steps = 0;

 private:
  using Sum = std::map<std::size_t, std::int64_t>;
  // Each is made when it is first needed, and is of canonical terms' numbers.
  struct Known {
    Term term;
    std::vector<std::size_t> leaves{};  // Of its components.
    Sum quotients{}, lifted{};          // And the terms in which one ban has become a demand.
    std::size_t bare = 0;               // Without its bans.
    bool is_lifted = false;
  };

  std::size_t number(const Term& term);
  void add_pattern(const Pattern& pattern);
  void add_without_bans(std::size_t term, std::int64_t times, Sum& column);
  void lift_bans(std::size_t term);
  void need_maps(std::size_t term);
  void add_quotients(const Term& term, std::vector<unsigned>& blocks, unsigned count,
                     std::int64_t mu, Sum& sum);
  void need_homomorphisms(std::size_t term);
  [[nodiscard]] bool has_a_colour(Term::Id label) const;

  const Statement& question_;
  LabelTable& labels_;
  const bool directed_;
  LeafOf leaf_of_;
  const Context& context_;
  double most_steps_;
  std::unordered_map<std::u16string, std::size_t> numbers_;
  std::deque<Known> known_;
  std::vector<Sum> columns_;
};

}  // namespace camelot::detail::check
