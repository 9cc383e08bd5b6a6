#include "camelot/code/reed_solomon.hpp"

#include <algorithm>

#include "code/plain_decoding.hpp"
#include "code/positions.hpp"
#include "core/integer.hpp"
#include "core/text.hpp"
#include "poly/euclid.hpp"
#include "poly/plain_points.hpp"
#include "poly/ring.hpp"
#include "poly/tree.hpp"

namespace camelot::detail {
namespace {

Positions nonzero_positions(const Call& call, Rows elements) {
  const std::size_t words = call.engine().field().words;
  const auto host = call.fetch(elements);
  Positions positions;
  for (std::size_t i = 0; i < elements.length; ++i) {
    const auto element = std::span(host).subspan(i * words, words);
    if (std::ranges::any_of(element, std::identity{})) positions.push_back(i);
  }
  return positions;
}

// Gao (2003): Euclid's algorithm on the vanishing polynomial and the interpolant, stopped halfway
// between the message's length and the code's, leaves the message times the error locator.
std::optional<Positions> gao_decode(const Request& request, Input points, Input received,
                                    std::size_t message_length, const Output& message) {
  const std::size_t length = points.size;
  if (length < message_length) return std::nullopt;
  const std::size_t redundancy = length - message_length;
  const Demand for_tree = PointTree::demand(length);
  const Demand for_euclid = euclid_demand(redundancy / 2);
  const Call call(request, {for_tree.time + for_euclid.time, for_tree.memory + for_euclid.memory});
  if (length == 0) return Positions{};

  Engine& engine = call.engine();
  const Array nodes = call.read(points);
  const Array word = call.read(received);
  const PointTree tree(engine, nodes);
  const Array noisy = engine.trimmed(tree.interpolate(word, tree.distinct_weights(call)));
  if (noisy.length <= message_length) {
    call.write(message, noisy);
    return Positions{};
  }

  const Array vanishing = tree.vanishing_polynomial();
  const auto pair = euclid_until(engine, vanishing, noisy, ceil_div(length + message_length, 2));
  const Rows locator = pair[1].t;
  const Array candidate = quotient_of(engine, pair[1].remainder(engine, vanishing, noisy), locator);
  if (candidate.length > message_length) return std::nullopt;

  // Encoding again both finds the errors and proves the result, whatever the division left over.
  const Array differences = tree.evaluate(candidate);
  engine.subtract(differences, differences, word);
  Positions errors = nonzero_positions(call, differences);
  if (errors.size() > redundancy / 2) return std::nullopt;
  call.write(message, candidate);
  return errors;
}

std::vector<std::uint32_t> gather(Input elements, std::size_t words, const Positions& positions) {
  std::vector<std::uint32_t> chosen(positions.size() * words);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    std::copy_n(elements.words + positions[i] * words, words, chosen.data() + i * words);
  }
  return chosen;
}

}  // namespace

void require_code(const Request& request, std::size_t points, std::size_t message_length) {
  require_at_most(request, "the number of points", points, kMaxPoints);
  if (message_length > points) {
    refuse(request, text("a message of {} coefficients needs at least as many points, got {}",
                         message_length, points));
  }
}

Positions surviving_positions(const Request& request, std::size_t length,
                              std::span<const std::size_t> erasures) {
  std::vector<bool> erased(length);
  for (const std::size_t position : erasures) {
    if (position >= length) {
      refuse(request,
             text("the erased position {} is outside a word of length {}", position, length));
    }
    erased[position] = true;
  }
  Positions survivors;
  for (std::size_t i = 0; i < length; ++i) {
    if (!erased[i]) survivors.push_back(i);
  }
  return survivors;
}

void erased_rs_encode(const Request& request, Input message, Input points, const Output& word) {
  require_code(request, points.size, message.size);
  const Call call(request, PointTree::demand(points.size));
  if (points.size == 0) return;
  const Array nodes = call.read(points);
  const PointTree tree(call.engine(), nodes);
  std::ignore = tree.distinct_weights(call);
  call.write(word, tree.evaluate(call.read(message)));
}

std::optional<Positions> erased_rs_decode(const Request& request, Input points, Input received,
                                          std::size_t message_length,
                                          std::span<const std::size_t> erasures,
                                          const Output& message) {
  require_length(request.name, "the received word", received.size, points.size);
  require_code(request, points.size, message_length);
  if (erasures.empty()) return gao_decode(request, points, received, message_length, message);

  const Positions survivors = surviving_positions(request, points.size, erasures);
  const auto kept_points = gather(points, request.field.words, survivors);
  const auto kept_values = gather(received, request.field.words, survivors);
  auto errors = gao_decode(request, {kept_points.data(), survivors.size()},
                           {kept_values.data(), survivors.size()}, message_length, message);
  if (errors) {
    for (std::size_t& position : *errors) position = survivors[position];
  }
  return errors;
}

std::optional<DecodedResidues> decode_residues(Modulus modulus,
                                               std::span<const std::uint32_t> points,
                                               std::span<const std::uint32_t> values,
                                               std::size_t message_length, const Context& context) {
  if (points.size() < message_length) return std::nullopt;
  const std::uint32_t prime = modulus.prime();
  std::vector<std::uint32_t> message;
  auto errors = erased_rs_decode(residue_request("rs_decode", prime, context),
                                 input(point_forms(modulus, points)), input(values), message_length,
                                 {}, output(message));
  if (!errors) return std::nullopt;
  message.resize(message_length);
  return DecodedResidues{std::move(message), std::move(*errors)};
}

}  // namespace camelot::detail
