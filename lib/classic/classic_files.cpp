#include "classic/classic_files.hpp"

#include <random>
#include <utility>

#include "core/bytes.hpp"
#include "core/sha256.hpp"
#include "core/text.hpp"
#include "poly/plain_points.hpp"
#include "proof/polynomial/protocol.hpp"
#include "scheme/dense/dense.hpp"

namespace camelot {
namespace {

// Every classic file starts with a prime and one size, and goes on in Montgomery forms.
constexpr std::uint64_t file_bytes(std::uint64_t elements) {
  return sizeof(std::uint32_t) + sizeof(std::int64_t) + elements * sizeof(std::uint32_t);
}

constexpr std::size_t weight_count(std::size_t k) { return detail::kWeightMatrices << 2 * k; }

void require_point_count(std::int64_t count) {
  if (count >= 0 && count <= std::int64_t{classic::kMaxPoints}) return;
  throw InvalidArgument(
      detail::text("the count must be from 0 to {}, got {}", classic::kMaxPoints, count));
}

// Returns body(prime, size, read), where read(count, what) gives the file's next array.
template <class Body>
auto parse_classic(std::string_view bytes, const Body& body) {
  return detail::parse_untrusted([&] {
    detail::ByteReader reader(bytes);
    const auto prime = reader.word("the modulus");
    const auto size = reader.field<std::int64_t>("the size");
    detail::require_classic_prime(prime);
    auto result = body(prime, size, [&](std::uint64_t count, const char* what) {
      auto elements = reader.words(count, what);
      detail::require_reduced(elements, prime, "element");
      const Modulus field(prime);
      for (auto& element : elements) element = field.from_form(element);
      return elements;
    });
    reader.expect_end();
    return result;
  });
}

std::string file_of(std::uint32_t prime, std::int64_t size,
                    std::initializer_list<std::span<const std::uint32_t>> arrays) {
  std::string bytes;
  detail::append_field(bytes, prime);
  detail::append_field(bytes, size);
  for (const auto array : arrays) {
    detail::append_words(bytes, detail::point_forms(Modulus(prime), array));
  }
  return bytes;
}

// The files have no magic number, but each kind's length follows from its size in its own way.
template <class Elements>
bool has_layout(const std::filesystem::path& path, std::uint64_t most, const Elements& elements) {
  const std::string start = detail::start_of_file(path, file_bytes(0));
  if (start.size() != file_bytes(0)) return false;
  detail::ByteReader reader(start);
  const auto prime = reader.word("the modulus");
  const auto size = reader.field<std::uint64_t>("the size");
  std::error_code absent;
  return is_prime(prime) && size <= most &&
         std::filesystem::file_size(path, absent) == file_bytes(elements(size));
}

}  // namespace

namespace detail {

const FileKind kInstanceFile{"an instance", [](const std::filesystem::path& path) {
                               return has_layout(path, classic::kMaxK, weight_count);
                             }};
const FileKind kEvaluationFile{"an evaluation file", [](const std::filesystem::path& path) {
                                 return has_layout(path, classic::kMaxPoints,
                                                   [](auto count) { return 2 * count; });
                               }};
const FileKind kProofFile{"a classic proof", [](const std::filesystem::path& path) {
                            return has_layout(path, classic::kMaxPoints,
                                              [](auto count) { return count; });
                          }};

void require_classic_prime(std::uint32_t prime) {
  if (prime > 2 && prime < 1U << 31 && is_prime(prime)) return;
  throw InvalidArgument(detail::text("the modulus must be an odd prime below 2^31, got {}", prime));
}

void require_classic_k(std::int64_t k) {
  if (k >= 0 && k <= classic::kMaxK) return;
  throw InvalidArgument(detail::text("k must be from 0 to {}, got {}", classic::kMaxK, k));
}

void require_valid(const classic::Evaluations& evaluations) {
  const auto& [prime, x, y] = evaluations;
  require_classic_prime(prime);
  if (x.size() != y.size()) {
    throw InvalidArgument(detail::text("got {} values for {} points", y.size(), x.size()));
  }
  require_point_count(std::ssize(x));
  require_reduced(x, prime, "point");
  require_reduced(y, prime, "value");
}

std::string instance_bytes(const classic::Instance& instance) {
  return file_of(instance.prime(), instance.k(), {instance.weights()});
}

classic::Instance parse_instance(std::string_view bytes) {
  return parse_classic(bytes, [](std::uint32_t prime, std::int64_t k, const auto& read) {
    require_classic_k(k);
    return classic::Instance(prime, k, read(weight_count(k), "the weights"));
  });
}

classic::Evaluations parse_evaluations(std::string_view bytes) {
  return parse_classic(bytes, [](std::uint32_t prime, std::int64_t count, const auto& read) {
    require_point_count(count);
    return classic::Evaluations{prime, read(count, "the points"), read(count, "the values")};
  });
}

Proof parse_classic_proof(std::string_view bytes) {
  return parse_classic(bytes, [](std::uint32_t prime, std::int64_t count, const auto& read) {
    require_point_count(count);
    return Proof({prime}, read(count, "the coefficients"));
  });
}

}  // namespace detail

namespace classic {

Instance::Instance(std::uint32_t prime, unsigned k, std::vector<std::uint32_t> weights)
    : prime_(prime),
      k_(k),
      weights_(std::make_shared<const std::vector<std::uint32_t>>(std::move(weights))) {
  detail::require_classic_prime(prime);
  detail::require_classic_k(k);
  if (weights_->size() != weight_count(k)) {
    throw InvalidArgument(detail::text("an instance with k = {} has {} weights, got {}", k,
                                       weight_count(k), weights_->size()));
  }
  detail::require_reduced(*weights_, prime, "weight");
}

Instance Instance::random(std::uint32_t prime, unsigned k, std::uint64_t seed) {
  detail::require_classic_prime(prime);
  detail::require_classic_k(k);
  std::mt19937_64 generator(seed);
  std::vector<std::uint32_t> weights(weight_count(k));
  for (auto& weight : weights) weight = detail::uniform_below(prime, generator);
  return {prime, k, std::move(weights)};
}

Digest Instance::digest() const {
  const std::string bytes = detail::instance_bytes(*this);
  return detail::sha256(std::as_bytes(std::span(bytes)));
}

Instance read_instance(const std::filesystem::path& path) {
  return detail::parse_file(path, file_bytes(weight_count(kMaxK)), detail::parse_instance);
}

Evaluations read_evaluations(const std::filesystem::path& path) {
  return detail::parse_file(path, file_bytes(2 * kMaxPoints), detail::parse_evaluations);
}

Proof read_proof(const std::filesystem::path& path) {
  return detail::parse_file(path, file_bytes(kMaxPoints), detail::parse_classic_proof);
}

void write_instance(const std::filesystem::path& path, const Instance& instance, Replace replace) {
  detail::kInstanceFile.write(path, detail::instance_bytes(instance), replace);
}

void write_evaluations(const std::filesystem::path& path, const Evaluations& evaluations,
                       Replace replace) {
  detail::require_valid(evaluations);
  const auto& [prime, x, y] = evaluations;
  detail::kEvaluationFile.write(path, file_of(prime, std::ssize(x), {x, y}), replace);
}

void write_proof(const std::filesystem::path& path, const Proof& proof, Replace replace) {
  if (proof.primes().size() != 1) {
    throw InvalidArgument(
        detail::text("a classic proof has one prime, got {}", proof.primes().size()));
  }
  detail::require_classic_prime(proof.primes()[0]);
  const auto& coefficients = proof.coefficients();
  detail::kProofFile.write(
      path, file_of(proof.primes()[0], std::ssize(coefficients), {coefficients}), replace);
}

}  // namespace classic
}  // namespace camelot
