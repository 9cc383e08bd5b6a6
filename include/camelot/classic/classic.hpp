/// @file
/// @brief The files and operations of Petteri Kaski's `six-subgraph` program.
///
/// Its polynomial P is that of the dense scheme with as many levels as k. With R = 7^k it has
/// N = 3R - 2 coefficients, and the instance's value is P(0) + ... + P(R - 1).
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/core/digest.hpp"
#include "camelot/core/replace.hpp"
#include "camelot/proof/proof.hpp"

/// @brief The original program's files and operations. Numbers in memory are plain residues.
namespace camelot::classic {

/// @brief The largest k.
inline constexpr unsigned kMaxK = 10;
/// @brief The most points in an evaluation file, and the most coefficients in a proof file.
inline constexpr std::size_t kMaxPoints = std::size_t{1} << 28;

/// @brief Fifteen matrices of side n = 2^k over a prime field, one for each pair of a, ..., f.
///
/// Its *value* is the sum, over all (a, b, c, d, e, f), of the product of the fifteen entries.
/// It never changes once built, so copies share their storage and cost O(1).
class Instance {
 public:
  /// @brief Takes the weights and checks them, in time O(n^2).
  /// @param prime An odd prime below 2^31.
  /// @param k At most kMaxK.
  /// @param weights The row-major matrices ab ac ad ae af bc bd be bf cd ce cf de df ef.
  /// @throws InvalidArgument if these are not so, or a weight is not below the prime.
  Instance(std::uint32_t prime, unsigned k, std::vector<std::uint32_t> weights);
  /// @brief Uniform weights, in time O(n^2). A seed gives the same instance everywhere.
  /// @throws InvalidArgument as the constructor does.
  [[nodiscard]] static Instance random(std::uint32_t prime, unsigned k, std::uint64_t seed);

  /// @brief The prime.
  [[nodiscard]] std::uint32_t prime() const noexcept { return prime_; }
  /// @brief k.
  [[nodiscard]] unsigned k() const noexcept { return k_; }
  /// @brief n.
  [[nodiscard]] std::size_t side() const noexcept { return std::size_t{1} << k_; }
  /// @brief The 15 n^2 weights.
  [[nodiscard]] std::span<const std::uint32_t> weights() const noexcept { return *weights_; }
  /// @brief SHA-256 of the instance's file, in time O(n^2).
  [[nodiscard]] Digest digest() const;

 private:
  std::uint32_t prime_;
  unsigned k_;
  std::shared_ptr<const std::vector<std::uint32_t>> weights_;
};

/// @brief Claimed values of P: `y[i]` is P(`x[i]`).
///
/// Functions that take one throw InvalidArgument unless the prime is odd and below 2^31, the
/// lengths are equal and at most kMaxPoints, and every number is below the prime.
struct Evaluations {
  std::uint32_t prime = 0;         ///< The prime.
  std::vector<std::uint32_t> x{};  ///< The points, in any order, possibly repeated.
  std::vector<std::uint32_t> y{};  ///< The values.
};

/// @brief Reads an instance file, in linear time.
/// @throws IoError, or ParseError if the file is short, oversized or unreduced.
[[nodiscard]] Instance read_instance(const std::filesystem::path& path);
/// @brief Reads an evaluation file, in linear time.
/// @throws IoError, or ParseError if the file is short, oversized or unreduced.
[[nodiscard]] Evaluations read_evaluations(const std::filesystem::path& path);
/// @brief Reads a proof file, in linear time.
/// @throws IoError, or ParseError if the file is short, oversized or unreduced.
[[nodiscard]] Proof read_proof(const std::filesystem::path& path);
/// @brief Writes an instance file, whole or not at all, in linear time.
/// @throws IoError, also for a file that `replace` protects, or ResourceError if the disk is full.
void write_instance(const std::filesystem::path& path, const Instance& instance,
                    Replace replace = Replace::own_kind);
/// @brief Writes an evaluation file, whole or not at all, in linear time.
/// @throws IoError, also for a file that `replace` protects, or ResourceError if the disk is full.
void write_evaluations(const std::filesystem::path& path, const Evaluations& evaluations,
                       Replace replace = Replace::own_kind);
/// @brief Writes a proof file, whole or not at all, in linear time.
/// @throws InvalidArgument unless the proof has just one prime, below 2^31.
/// @throws IoError, also for a file that `replace` protects, or ResourceError if the disk is full.
void write_proof(const std::filesystem::path& path, const Proof& proof,
                 Replace replace = Replace::own_kind);

/// @brief The instance's value, summed directly and not through P, in about n^6 products and at
/// most a few hundred megabytes.
[[nodiscard]] std::uint32_t direct_sum(const Instance& instance, const Context& context = {});

/// @brief P at `first`, ..., `first + count - 1`, in O(7^k + n^3) for each point.
/// @param instance The input.
/// @param first,count The points.
/// @param batch The most points to hand to the device at once, which does not change the result.
/// 0 leaves it to the library.
/// @param context Where to compute.
/// @throws InvalidArgument if the prime is less than N, a point is not below it, or `count` exceeds
/// kMaxPoints.
[[nodiscard]] Evaluations evaluate(const Instance& instance, std::uint64_t first,
                                   std::uint64_t count, std::size_t batch = 0,
                                   const Context& context = {});

/// @brief The parts, one after another, in linear time.
/// @throws InvalidArgument if there are none, or their primes differ.
[[nodiscard]] Evaluations join(std::span<const Evaluations> parts);

/// @brief A copy with `count` different entries, chosen by `seed`, given other values, in linear
/// time.
/// @throws InvalidArgument if there are fewer entries.
[[nodiscard]] Evaluations corrupt(Evaluations evaluations, std::size_t count, std::uint64_t seed);

/// @brief P from exactly N distinct points, in time O(N log^2 N).
/// @throws InvalidArgument if N exceeds 2^25, there are not N points, or one is repeated.
[[nodiscard]] Proof interpolate(unsigned k, const Evaluations& evaluations,
                                const Context& context = {});

/// @brief A claimed value that the decoded polynomial does not take.
struct WrongPoint {
  std::uint32_t x = 0;        ///< The point.
  std::uint32_t claimed = 0;  ///< The value given for it.
  std::uint32_t correct = 0;  ///< The decoded polynomial's value.
};

/// @brief The result of decode().
struct Decoding {
  Proof proof;                      ///< P. Only verify() can show that it is the instance's.
  std::vector<WrongPoint> wrong{};  ///< The wrong values, in order of x.
};

/// @brief P from M >= N distinct points of which at most (M - N) / 2 are wrong, in O(M log^2 M).
///
/// A repeated point counts once, and one that is given two different values is not counted.
/// @return Empty if no polynomial is that close to the values.
/// @throws InvalidArgument if k exceeds kMaxK, or the points that count are fewer than N or more
/// than 2^25.
[[nodiscard]] std::optional<Decoding> decode(unsigned k, const Evaluations& evaluations,
                                             const Context& context = {});

/// @brief The value that a proof claims, in time O(N log N).
/// @throws InvalidArgument unless it has one prime, and N coefficients for some k.
[[nodiscard]] std::uint32_t value(const Proof& proof, const Context& context = {});

/// @brief Checks a proof at `points` random points, each at the cost of one of evaluate().
///
/// Each point mixes `seed` with the system's randomness, so a prover who knows the seed gains
/// nothing.
/// @throws InvalidArgument if `points` is 0 or exceeds kMaxProofPoints, or the proof's prime is not
/// the instance's.
[[nodiscard]] Verdict verify(const Instance& instance, const Proof& proof, std::size_t points,
                             std::uint64_t seed, const Context& context = {});

/// @brief One line of self_test().
struct SelfTest {
  std::string name{};    ///< The operation.
  std::size_t size = 0;  ///< Its size.
  double seconds = 0;    ///< Its time on the clock.
  bool passed = false;   ///< Whether its result was right.
};

/// @brief Checks and times the algebra modulo `prime`, at sizes that take under a second in all.
/// @throws InvalidArgument unless `prime` is an odd prime below 2^31.
[[nodiscard]] std::vector<SelfTest> self_test(std::uint32_t prime, const Context& context = {});

}  // namespace camelot::classic
