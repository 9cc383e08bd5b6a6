/// @file
/// @brief Systematic Reed-Solomon codes that are built once, for one word or for many.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "camelot/matrix/matrix.hpp"
#include "camelot/poly/detail/erased.hpp"

namespace camelot {
namespace detail {

// Words are the columns of row-major matrices. With an empty Output, whole words are completed in
// place.
class ErasedCode {
 public:
  // With no `points`, at 0 .. length - 1.
  ErasedCode(const Request& request, std::size_t length, std::size_t message_length,
             const std::uint32_t* points);
  ErasedCode(const ErasedCode&) = default;  // So that a move leaves a code behind.
  ErasedCode& operator=(const ErasedCode&) = default;

  [[nodiscard]] std::size_t length() const noexcept;
  [[nodiscard]] std::size_t message_length() const noexcept;
  void encode(const Request& request, const std::uint32_t* messages, std::size_t rows,
              std::size_t cols, const Output& words) const;
  // The positions of the errors.
  [[nodiscard]] std::optional<std::vector<std::size_t>> decode(
      const Request& request, const std::uint32_t* words, std::size_t rows, std::size_t cols,
      std::span<const std::size_t> erasures, const Output& messages) const;

  struct State;

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace detail

/// @brief What ReedSolomon::decode() found.
/// @tparam Message A vector for one word, and a matrix for many.
template <class Message>
struct Recovered {
  Message message;  ///< Of the full message length, zeros at its end included.
  /// @brief The positions that were wrong in any word, ascending. Erasures are not listed.
  std::vector<std::size_t> errors;
};

/// @brief A code whose words, of length n, start with their message, of length k.
///
/// A word is the values at n points of the polynomial of degree below k that takes the message's
/// values at the first k. Decoding corrects any damage with 2 * errors + erasures <= n - k. A word
/// with more can decode to a wrong message, so check that by other means where it matters.
///
/// A word takes O(k (n - k)) operations in a matrix product, or O(n log^2 n) where the code is too
/// long for that to pay. Copies of a code share its tables, and threads may share a code.
///
/// complete() and repair() are the faster on large data, since they touch no fresh memory. A
/// damaged piece costs little more than a lost one.
/// @snippet error_correction.cpp reed-solomon
template <PrimeField F>
class ReedSolomon {
 public:
  /// @brief The code at the points 0, 1, ..., n - 1. Takes O(n + min(k n, 2^20)) operations.
  /// @throws InvalidArgument unless 1 <= k <= n, and n is at most 2^25 and at most the prime.
  ReedSolomon(std::size_t length, std::size_t message_length)
      : code_(detail::host_request<F>("ReedSolomon", {}), length, message_length, nullptr) {}
  /// @brief The code at the caller's points, in a vector, array or span.
  /// @throws InvalidArgument also if a point is repeated.
  ReedSolomon(std::span<const F> points, std::size_t message_length)
      : code_(detail::host_request<F>("ReedSolomon", {}), points.size(), message_length,
              detail::words_of(points.data())) {}

  /// @brief n.
  [[nodiscard]] std::size_t length() const noexcept { return code_.length(); }
  /// @brief k.
  [[nodiscard]] std::size_t message_length() const noexcept { return code_.message_length(); }

  /// @brief The word of one message.
  /// @throws InvalidArgument unless it has k elements.
  [[nodiscard]] std::vector<F> encode(std::span<const F> message,
                                      const Context& context = {}) const {
    return encode_columns(message, message.size(), 1, context);
  }
  /// @brief The words of the messages in the columns of a matrix, in the columns of another. So
  /// each row is a piece to store or send apart.
  /// @throws InvalidArgument unless there are k rows.
  [[nodiscard]] Matrix<F> encode_many(const Matrix<F>& messages,
                                      const Context& context = {}) const {
    return {length(), messages.cols(),
            encode_columns(messages.entries(), messages.rows(), messages.cols(), context)};
  }

  /// @brief The message whose word is within (n - erasures - k) / 2 errors of `word`, or nothing.
  /// @param word The n elements received.
  /// @param erasures Positions to ignore, in any order.
  /// @param context Where to compute.
  /// @throws InvalidArgument unless the word has n elements, and the erasures lie inside it.
  [[nodiscard]] std::optional<Recovered<std::vector<F>>> decode(
      std::span<const F> word, const std::vector<std::size_t>& erasures = {},
      const Context& context = {}) const {
    return decode_columns(word, word.size(), 1, erasures, context);
  }
  /// @brief decode() of every column, with the same erasures; nothing unless all of them decode.
  ///
  /// Words with errors in the same rows share the work of locating them.
  /// @throws InvalidArgument unless there are n rows, and the erasures are among them.
  [[nodiscard]] std::optional<Recovered<Matrix<F>>> decode_many(
      const Matrix<F>& words, const std::vector<std::size_t>& erasures = {},
      const Context& context = {}) const {
    auto found = decode_columns(words.entries(), words.rows(), words.cols(), erasures, context);
    if (!found) return std::nullopt;
    return Recovered<Matrix<F>>{{message_length(), words.cols(), std::move(found->message)},
                                std::move(found->errors)};
  }

  /// @brief encode_many() in place: fills the last n - k rows from the first k.
  /// @throws InvalidArgument unless there are n rows.
  void complete(Matrix<F>& words, const Context& context = {}) const {
    code_.encode(detail::host_request<F>("complete", context),
                 detail::words_of(words.entries().data()), words.rows(), words.cols(), {});
  }
  /// @brief decode_many() in place, with the same errors: restores all n rows.
  /// @return The rows that had errors, as Recovered::errors. If it is nothing, some word does not
  ///   decode, and each word is either repaired or as it was.
  [[nodiscard]] std::optional<std::vector<std::size_t>> repair(
      Matrix<F>& words, const std::vector<std::size_t>& erasures = {},
      const Context& context = {}) const {
    return code_.decode(detail::host_request<F>("repair", context),
                        detail::words_of(words.entries().data()), words.rows(), words.cols(),
                        erasures, {});
  }

 private:
  [[nodiscard]] std::vector<F> encode_columns(std::span<const F> messages, std::size_t rows,
                                              std::size_t cols, const Context& context) const {
    std::vector<F> words;
    code_.encode(detail::host_request<F>("encode", context), detail::words_of(messages.data()),
                 rows, cols, detail::output(words));
    return words;
  }

  [[nodiscard]] std::optional<Recovered<std::vector<F>>> decode_columns(
      std::span<const F> words, std::size_t rows, std::size_t cols,
      std::span<const std::size_t> erasures, const Context& context) const {
    std::vector<F> messages;
    auto errors =
        code_.decode(detail::host_request<F>("decode", context), detail::words_of(words.data()),
                     rows, cols, erasures, detail::output(messages));
    if (!errors) return std::nullopt;
    return Recovered<std::vector<F>>{std::move(messages), std::move(*errors)};
  }

  detail::ErasedCode code_;
};

}  // namespace camelot
