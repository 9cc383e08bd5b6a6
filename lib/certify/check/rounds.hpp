// What the verifiers of both versions share: ranks, and following the rounds of a sumcheck.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "camelot/field/natural.hpp"
#include "camelot/proof/forecast.hpp"
#include "camelot/proof/proof.hpp"
#include "certify/check/field.hpp"
#include "core/bytes.hpp"

namespace camelot::detail::check {

// A forger's chance with each hash is at most 2 to minus this.
inline constexpr unsigned kSoundBits = 126;

// Throws ParseError.
void require(bool holds, const char* otherwise);
// Throws InvalidArgument if the options ask for more.
void require_bits(const VerifyOptions& options, unsigned bits);
[[nodiscard]] Verdict accepted(unsigned bits);

[[nodiscard]] Digest hash(std::string_view bytes);
[[nodiscard]] Natural natural(std::string_view bytes);

[[nodiscard]] unsigned rank_bits(std::size_t n);
// By number, or by rising or falling degree.
[[nodiscard]] std::vector<Vertex> ranks_of(const Graph& graph, unsigned ranking);

// The sum of x(u) * y(w) over all u < w, with the padding; and of x(v) over v < n.
[[nodiscard]] Element sum_rising(GapField f, const BitFactors& x, const BitFactors& y);
[[nodiscard]] Element sum_below(GapField f, const BitFactors& x, std::size_t n);

// What the rounds of a pair leave to be shown: claim = rest * M(r, s).
struct Stage {
  BitFactors r{}, s{};
  Element claim = 0, rest = 0;
};

// One transcript. It throws ParseError if an element is missing or is not reduced.
class Rounds {
 public:
  // The state starts as the hash of `opening` and the prime.
  Rounds(GapField field, std::string opening, ByteReader& reader);

  // Follows so many rounds, which change the claim, and gives eq at their challenges.
  [[nodiscard]] BitFactors follow(Element& claim, std::size_t count);
  // Follows one pair, and multiplies its two vertices' weights.
  [[nodiscard]] Stage stage(Element claim, BitFactors& first, BitFactors& second);

 private:
  Element take();
  Element challenge();

  GapField f_;
  ByteReader& reader_;
  std::string transcript_;
};

[[nodiscard]] Element take_element(GapField f, ByteReader& reader);

}  // namespace camelot::detail::check
