#include "certify/rounds/transcript.hpp"

#include <bit>
#include <span>

#include "core/bytes.hpp"
#include "core/sha256.hpp"

namespace camelot::detail {
namespace {

Digest hash(const std::string& bytes) { return sha256(std::as_bytes(std::span(bytes))); }

}  // namespace

Transcript::Transcript(Field127 field, std::string opening) : field_(field) {
  append_field(opening, field.prime());
  state_ = hash(opening);
}

Element127 Transcript::challenge(const RoundSums& sums) {
  send({sums.at0, sums.at2});
  const auto halves = std::bit_cast<std::array<Element127, 2>>(state_);
  return field_.reduce(halves[0], halves[1]);
}

void Transcript::send(std::initializer_list<Element127> values) {
  std::string message;
  for (const Element127 value : values) append_field(message, value);
  state_ = hash(std::string(state_.begin(), state_.end()) + message);
  sent_ += message;
}

}  // namespace camelot::detail
