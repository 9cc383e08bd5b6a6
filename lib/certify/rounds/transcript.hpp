// The prover's side of a sumcheck made non-interactive: each challenge is a hash of all before it.
#pragma once

#include <initializer_list>
#include <string>

#include "camelot/core/digest.hpp"
#include "certify/rounds/field127.hpp"

namespace camelot::detail {

// A round's polynomial, of degree 2, at 0 and at 2. The claim gives its value at 1.
struct RoundSums {
  Element127 at0 = 0, at2 = 0;
};

class Transcript {
 public:
  // The state starts as the hash of `opening` and the prime.
  Transcript(Field127 field, std::string opening);

  [[nodiscard]] Field127 field() const { return field_; }
  // Sends a round, and returns its challenge.
  [[nodiscard]] Element127 challenge(const RoundSums& sums);
  // The values are hashed together.
  void send(std::initializer_list<Element127> values);
  [[nodiscard]] const std::string& sent() const { return sent_; }

 private:
  Field127 field_;
  Digest state_;
  std::string sent_;
};

}  // namespace camelot::detail
