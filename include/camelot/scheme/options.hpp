/// @file
/// @brief The prover's choices.
#pragma once

#include <cstddef>
#include <optional>

namespace camelot {

/// @brief How a count becomes a proof: as one of two polynomials, or by the sumcheck protocol.
enum class Scheme {
  automatic,  ///< Whichever of `dense` and `tuples` is predicted to be faster.
  dense,      ///< Six-vertex patterns and weights, at a cost of about n^6.
  tuples,     ///< Patterns of 3 to 9 vertices, at a cost that follows the graph's edges.
  sumcheck,   ///< Every pattern, at the cost of a few searches. It rests on SHA-256.
};

/// @brief What the prover should use. Whatever is left open is chosen by predicted cost.
struct ProofOptions {
  /// @brief The scheme.
  Scheme scheme = Scheme::automatic;
  /// @brief Strassen levels, 0 to 7. Each one makes the proof 7 times longer, and the verifier's
  /// work at a point up to 8 times less. Scheme::sumcheck has none.
  std::optional<unsigned> levels{};
  /// @brief For Scheme::sumcheck, the fewest parts to split the search into, up to 65,536. Each
  /// adds to the certificate's length and to the verifier's time as much as the first does.
  std::optional<std::size_t> parts{};
};

}  // namespace camelot
