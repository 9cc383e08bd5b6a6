// All that decides whether a certificate of version 2 is true, with the other files of this folder.
// The rules that soundness rests on are marked EXPANSION, BOUNDS, HASHING, SYMMETRY, TABLES and
// ONE READING.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "certify/check/expansion.hpp"
#include "certify/check/inputs.hpp"
#include "certify/check/rounds.hpp"

namespace camelot::detail::check {

// That the sum of the input times a function has some value.
struct Claim {
  Input input;
  BitFactors factors;
};

// What is left of a part, modulo one prime, once its rounds have been followed.
struct FollowedPart {
  // claim = rest * (background + sign * the next claim's value), where the sign may be 0.
  struct Equation {
    Element claim, rest, background;
    int sign;
  };

  // Which equation the claims' values break; empty if none.
  [[nodiscard]] std::string fault(GapField f, std::span<const Element> values) const;

  Element value = 0;
  std::vector<Equation> stages;
  Element last = 0, known_totals = 1;  // The last is those times the values that are left.
  std::vector<Claim> claims;
};

// The element that SHA-256 draws from a digest, a letter and a number.
[[nodiscard]] Element drawn(GapField f, const Digest& digest, char letter, std::uint32_t number);

// The cost of checking under this header, whose expansion takes so many steps.
[[nodiscard]] Forecast verifying_cost(const Header& header, double steps);

// Checks what follows a header that is about this subject.
class Verifier {
 public:
  // Throws ParseError if the leaves do not settle the question, or the primes its answer.
  Verifier(Subject subject, Header header, const Context& context);
  Verifier(const Verifier&) = delete;
  Verifier& operator=(const Verifier&) = delete;

  [[nodiscard]] const Header& header() const { return header_; }
  [[nodiscard]] const Inputs& inputs() const { return inputs_; }
  [[nodiscard]] Forecast forecast() const {
    return verifying_cost(header_, expansion_ ? expansion_->steps : 0);
  }
  // eq at the point of the first root, or of the second.
  [[nodiscard]] BitFactors root_point(GapField f, unsigned root) const;
  // A part's weights at its start, without its vectors.
  [[nodiscard]] std::vector<BitFactors> first_weights(GapField f, std::size_t part) const;

  // `bytes` are the part's. Throws ParseError.
  [[nodiscard]] FollowedPart follow(std::size_t part, unsigned prime, std::string_view bytes) const;
  // Whether one part proves its value, by a pass over the graph for each of its claims.
  [[nodiscard]] Verdict check_part(std::size_t part, std::string_view bytes,
                                   const Context& context) const;
  // Whether the whole file, which starts with the header, proves its answer.
  [[nodiscard]] Verdict check(std::string_view file, const Context& context) const;

 private:
  struct Reading;

  void expand(const Context& context);
  [[nodiscard]] std::string wrong_column(GapField f, const std::vector<Element>& leaves) const;

  const Subject subject_;
  Header header_;
  const Inputs inputs_;
  unsigned bits_ = 0;  // Of the bound on the answer.
  std::optional<Expansion> expansion_;
  std::vector<Natural> divisors_;
};

[[nodiscard]] unsigned sound_bits(const Statement& question);
// The bits of the bound on the answer.
[[nodiscard]] unsigned answer_bits(Header& header, const Subject& subject);
// The sum of a listing's parts' counts. Throws ParseError if the file has not the header's length.
[[nodiscard]] Natural listed_copies(const Header& header, std::string_view file);

// The whole verifier, for the caller's question and an untrusted file whose digest is the graph's.
[[nodiscard]] Verdict verify(const Subject& subject, const Statement& question, Header header,
                             std::string_view file, const VerifyOptions& options,
                             const Context& context);

}  // namespace camelot::detail::check
