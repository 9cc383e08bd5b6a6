/// @file
/// @brief What a proof is about.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "camelot/core/digest.hpp"
#include "camelot/graph/pattern.hpp"
#include "camelot/scheme/options.hpp"

namespace camelot {

/// @brief What a certificate or a job is about, and the prover's choices.
struct Statement {
  /// @brief The digest of the graph, or of the instance of weights.
  Digest input{};
  /// @brief The pattern, with its numbering and mode; empty for weights.
  std::optional<Pattern> pattern{};
  /// @brief The scheme; never Scheme::automatic.
  Scheme scheme = Scheme::dense;
  /// @brief The number of Strassen levels; 0 for Scheme::sumcheck.
  unsigned levels = 0;
  /// @brief The three ordered groups of pattern vertices; empty unless the scheme is tuples.
  std::array<std::vector<unsigned>, 3> groups{};
  /// @brief The primes; empty for Scheme::sumcheck, whose primes follow from the graph.
  std::vector<std::uint32_t> primes{};
  /// @brief For Scheme::sumcheck, how the graph's vertices are ranked: 0 by their numbers, 1 by
  /// rising degree and 2 by falling degree.
  unsigned ranking = 0;
  /// @brief For Scheme::sumcheck, every pair of pattern vertices, in the order of their stages.
  std::vector<Edge> schedule{};
  /// @brief For Scheme::sumcheck, into how many classes each pattern vertex's images are split.
  /// Their product is the number of parts.
  std::vector<std::uint32_t> moduli{};

  /// @brief Whether all fields are equal.
  friend bool operator==(const Statement& a, const Statement& b) = default;
};

}  // namespace camelot
