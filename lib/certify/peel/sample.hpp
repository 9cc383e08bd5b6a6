// The shape of an instance's search tree, estimated from random paths down it (Knuth, 1975).
//
// Nothing here is timed, and the seeds are fixed, so the same instance gives the same figures.
#pragma once

#include <vector>

#include "certify/peel/instance.hpp"

namespace camelot::detail {

// Sums over the prefixes of one depth that leave every later slot a candidate.
struct DepthSample {
  double prefixes = 0;
  double words = 0;                // The length of their sets.
  double node_words = 0;           // That, times the candidates of the next slot.
  std::vector<double> candidates;  // For each later slot.
  std::vector<double> pairs;       // Those, times the candidates of the next slot.
};

// It takes no account of the moduli.
struct SearchSample {
  std::vector<DepthSample> depths;  // From 1 to the slots less 2; the first is unused.
  // For a rooted instance: the sums over the roots of their frames' sides, and of their squares;
  // and for some random pairs in random frames, how many frames hold that pair.
  double frame_members = 0, frame_pairs = 0;
  std::vector<double> sharing;
};

enum class SampleEffort { compare, forecast };

[[nodiscard]] SearchSample sample_search(const PeelInstance& instance, SampleEffort effort,
                                         const Context& context);

}  // namespace camelot::detail
