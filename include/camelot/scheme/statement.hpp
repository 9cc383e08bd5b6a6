/// @file
/// @brief What a proof is about.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "camelot/core/digest.hpp"
#include "camelot/count/query.hpp"
#include "camelot/graph/pattern.hpp"
#include "camelot/scheme/options.hpp"

namespace camelot {

/// @brief What a certificate or a job is about, and the prover's choices.
struct Statement {
  /// @brief The digest of the graph, or of the instance of weights.
  Digest input{};
  /// @brief The pattern, or the first of several, with its numbering and mode; empty for an
  /// instance of weights.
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
  /// @brief For Scheme::sumcheck, every pair of pattern vertices, in the order of their stages;
  /// empty if it has #terms.
  std::vector<Edge> schedule{};
  /// @brief For Scheme::sumcheck, into how many classes each pattern vertex's images are split.
  /// Their product is the number of parts. With #terms, that number stands alone.
  std::vector<std::uint32_t> moduli{};
  /// @brief The version of its certificate's format. The members below are those of version 2.
  std::uint32_t version = 1;
  std::vector<Pattern> patterns{};    ///< As in Query.
  Per per = Per::graph;               ///< As in Query.
  bool rooted = false;                ///< As in Query.
  Counted counted = Counted::copies;  ///< As in Query.
  bool has_weights = false;           ///< Whether the query has Query::weights.
  bool has_vertex_weights = false;    ///< Whether it has Query::vertex_weights.
  /// @brief How many terms of a formula are certified; 0 if the copies are listed.
  std::size_t terms = 0;

  /// @brief Whether all fields are equal.
  friend bool operator==(const Statement& a, const Statement& b) = default;
};

}  // namespace camelot
