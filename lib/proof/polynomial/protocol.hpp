// The parts of proving and verifying that the library's own problems use directly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "camelot/proof/polynomial.hpp"
#include "camelot/proof/shards.hpp"

namespace camelot::detail {

// Throws InvalidArgument unless there are primes, all odd, distinct and at least `length`.
void require_proof_primes(std::span<const std::uint32_t> primes, std::size_t length);

// Throws InvalidArgument unless the degree bound and the primes keep the concept's rules.
void require_valid(const AnyPolynomial& polynomial);

// first, first + 1, ...
[[nodiscard]] std::vector<std::uint32_t> consecutive_points(std::size_t first, std::size_t count);

// Uniform below `bound`, from a generator of 32 or 64 uniform bits. Unlike the standard library's
// distributions, it is the same everywhere.
template <class Generator>
[[nodiscard]] std::uint32_t uniform_below(std::uint32_t bound, Generator& generator) {
  const std::uint32_t surplus = (0U - bound) % bound;
  for (;;) {
    if (const auto word = static_cast<std::uint32_t>(generator()); word >= surplus) {
      return word % bound;
    }
  }
}

// Uniform below `bound`, from the operating system's unpredictable bits.
[[nodiscard]] std::uint32_t unpredictable_below(std::uint32_t bound);

// Evaluates P batch by batch, checks that the values are reduced, and reports all the batches as
// one stage of `total` points.
class EvaluationStage {
 public:
  EvaluationStage(const AnyPolynomial& polynomial, std::string_view stage, std::uint64_t total,
                  const Context& context);
  [[nodiscard]] std::vector<std::uint32_t> evaluate(std::uint32_t prime,
                                                    std::span<const std::uint32_t> points);
  // Counts points that were evaluated elsewhere.
  void skip(std::uint64_t points) { done_ += points; }

 private:
  void report(std::uint64_t done) const;

  const AnyPolynomial& polynomial_;
  const Context& context_;
  std::string_view stage_;
  std::uint64_t total_;
  std::uint64_t done_ = 0;
};

// The points, over all primes, that prove_any() and verify_any() evaluate.
[[nodiscard]] std::size_t proving_points(std::span<const std::uint32_t> primes, std::size_t length);
[[nodiscard]] std::size_t verifying_points(std::span<const std::uint32_t> primes,
                                           std::size_t length, unsigned bits);

// Where to interpolate or decode `size` points for a proof that is evaluated in `context`.
[[nodiscard]] Context algebra_context(const Context& context, std::size_t size);

// Compares the proof with P at `points[i]` modulo prime number i. The verdict's error bound takes
// the points to be uniform and independent, unless N of them are distinct and it is 0.
[[nodiscard]] Verdict test_points(const AnyPolynomial& polynomial, const Proof& proof,
                                  std::span<const std::vector<std::uint32_t>> points,
                                  const Context& context);

// c. Throws InvalidArgument if the sharding breaks its rules.
[[nodiscard]] std::size_t shard_points(std::span<const std::uint32_t> primes, std::size_t length,
                                       Sharding sharding);

// Throws InvalidArgument unless there is such a shard.
void require_shard(Sharding sharding, std::size_t index);

// Whether these could start a shard of `points` points a prime: not too many, and all reduced.
[[nodiscard]] bool is_shard_prefix(std::span<const std::uint32_t> values,
                                   std::span<const std::uint32_t> primes, std::size_t points);

// Appends up to `most` of the values that shard `index` still lacks, all for one prime.
void extend_shard(Shard& shard, std::span<const std::uint32_t> primes, std::size_t points,
                  std::size_t index, std::size_t most, EvaluationStage& stage);

}  // namespace camelot::detail
