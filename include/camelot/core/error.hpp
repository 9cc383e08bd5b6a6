/// @file
/// @brief The exceptions that Camelot throws.
#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

/// @brief Everything in Camelot. Names in `camelot::detail` are internal and may change.
///
/// Three of them appear in signatures, where they only help to deduce the field:
/// - `detail::HostInput<F>` takes what `std::span<const F>` does, such as a vector or an array;
/// - `detail::DeviceInput<F>` takes a DeviceSpan of `F` or `const F`;
/// - `detail::ElementRange` is any contiguous range of Zp.
namespace camelot {

/// @brief Something that a caller can set, and that an error may ask for.
enum class Setting {
  format,         ///< ReadOptions::format, by its name.
  index,          ///< ReadOptions::index.
  header,         ///< ReadOptions::header, as `yes` or `no`.
  columns,        ///< The two columns that hold an edge's ends, as `A,B`.
  bipartite,      ///< That those columns name different vertices. It takes no value.
  directed,       ///< That arcs are kept. It takes no value.
  colours,        ///< The source of the vertices' colours.
  memory_budget,  ///< Context::memory_budget, such as `8GB`.
  max_seconds,    ///< The limit on a verifier's time, in seconds.
  device,         ///< Context::device, as `auto`, `cpu` or `gpu`.
  levels,         ///< The levels of a polynomial proof.
  separator,      ///< What parts a table's fields: `comma`, `semicolon`, `tab`, `bar` or `blanks`.
  labels,         ///< How vertex labels are read: `text` or `values`.
  zeros,          ///< Whether an entry of weight 0 is an edge: `keep` or `drop`.
  ignore_sizes,   ///< That the sizes which a file declares are not believed. It takes no value.
  force,          ///< That an output may replace any file. It takes no value.
  method,         ///< How to count: `auto`, `eliminate`, `search` or `pivot`.
  weights,        ///< The column or attribute that gives the edges' weights.
  edge_colours,   ///< The column or attribute that gives the edges' colours.
};

/// @brief The setting's name as a keyword, such as `max_seconds`. The memory budget's is `memory`.
[[nodiscard]] const char* to_string(Setting setting) noexcept;

/// @brief A change of setting that would get past an error.
struct Advice {
  Setting setting = Setting::format;  ///< What to change.
  /// @brief The value to give it. Capitals, as in `A,B`, stand for what only the user knows.
  std::string value{};
  /// @brief When that is right, such as `if the first row is an edge`. It may be empty.
  std::string purpose{};
};

/// @brief Root of the exceptions Camelot defines.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
  /// @brief An error that a change of settings would get past.
  Error(const std::string& message, std::vector<Advice> advice)
      : std::runtime_error(message),
        advice_(std::make_shared<const std::vector<Advice>>(std::move(advice))) {}

  /// @brief The ways past the error, if any. Neighbours with the same purpose are to be followed
  /// together, and the others are alternatives. Valid while any copy of the error lives.
  [[nodiscard]] std::span<const Advice> advice() const noexcept {
    return advice_ ? std::span<const Advice>(*advice_) : std::span<const Advice>();
  }

 private:
  std::shared_ptr<const std::vector<Advice>> advice_;  // Shared, so that copying cannot throw.
};

/// @brief An argument breaks a documented precondition.
struct InvalidArgument : Error {
  using Error::Error;
};

/// @brief A file or text is malformed or ambiguous. The message says where and why.
struct ParseError : Error {
  using Error::Error;
};

/// @brief A file cannot be opened, read or written.
struct IoError : Error {
  using Error::Error;
};

/// @brief The work needs more memory, disk space or time than is available or allowed.
struct ResourceError : Error {
  using Error::Error;
};

/// @brief A GPU was asked for and none is usable, or the GPU failed.
struct DeviceError : Error {
  using Error::Error;
};

/// @brief The work was stopped through Context::cancel.
struct Cancelled : Error {
  using Error::Error;
};

}  // namespace camelot
