/// @file
/// @brief A count with its proof.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "camelot/core/replace.hpp"
#include "camelot/field/natural.hpp"
#include "camelot/proof/proof.hpp"
#include "camelot/scheme/statement.hpp"

namespace camelot {

namespace detail {
struct SumcheckFile;
}

/// @brief A claimed count and the proof of it. It is always well formed, but nothing in it is known
/// to be true until a verifier accepts it.
///
/// It is of either kind: a sumcheck certificate, from SubgraphCounter::certify(), or a polynomial
/// proof, from SubgraphCounter::prove(). Statement::scheme tells which.
class Certificate {
 public:
  /// @brief The format of polynomial proofs. Statement::version gives each certificate's own, and
  /// every later release reads them all.
  static constexpr std::uint32_t kFormatVersion = 1;

  /// @brief Makes a polynomial proof from its fields and checks them, in time O(1).
  /// @throws InvalidArgument, with the reason, unless these are well formed: the groups partition
  /// the pattern, a dense pattern has six vertices, there are at most 7 levels, the primes are one
  /// to eight distinct primes in (2^30, 2^31) or for weights one odd prime below 2^31, the proof
  /// has those primes and 3 * 7^levels - 2 coefficients, and the count is below 2^256.
  Certificate(Statement statement, Natural count, Proof proof);
  /// @brief Reads any format of docs/formats.md, in time and memory linear in its length.
  /// @throws ParseError, with the reason, if it is malformed or of a later format.
  [[nodiscard]] static Certificate from_bytes(std::string_view bytes);
  /// @brief The certificate's file, in linear time. Equal certificates have equal bytes.
  [[nodiscard]] std::string to_bytes() const;

  /// @brief What it is about.
  [[nodiscard]] const Statement& statement() const noexcept { return statement_; }
  /// @brief The claimed number of copies; for weights, the claimed sum modulo the prime.
  /// @throws InvalidArgument unless has_count(). SubgraphCounter::answer() gives every answer.
  [[nodiscard]] const Natural& count() const;
  /// @brief Whether its answer is one number for the whole graph, and is not negative.
  [[nodiscard]] bool has_count() const noexcept { return count_.has_value(); }
  /// @brief The claimed polynomial. A sumcheck certificate has none, and gives `Proof()`.
  [[nodiscard]] const Proof& proof() const noexcept { return proof_; }

  /// @brief Whether the two have equal bytes.
  friend bool operator==(const Certificate& a, const Certificate& b);

 private:
  friend class SubgraphCounter;

  Certificate() = default;

  Statement statement_;
  std::optional<Natural> count_;
  Proof proof_;
  std::shared_ptr<const detail::SumcheckFile> sumcheck_;  // If it is of that kind.
};

/// @brief Whether `path` is a regular file that starts as a certificate of either kind does. It
/// reads a few bytes, or all of what looks like a job's shard, and is false for a file that cannot
/// be read.
[[nodiscard]] bool is_certificate_file(const std::filesystem::path& path);

/// @brief Reads a certificate's file, in linear time. A polynomial proof, or what a pipe gives,
/// may have about 80 MB, and a sumcheck certificate 2 GiB.
/// @throws IoError if it cannot be read, and ParseError as Certificate::from_bytes() does.
[[nodiscard]] Certificate read_certificate(const std::filesystem::path& path);

/// @brief Writes a certificate's file, whole or not at all, in linear time.
/// @throws IoError, also for a file that `replace` protects, or ResourceError if the disk is full.
void write_certificate(const std::filesystem::path& path, const Certificate& certificate,
                       Replace replace = Replace::own_kind);

}  // namespace camelot
