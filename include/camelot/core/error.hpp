/// @file
/// @brief The exceptions that Camelot throws.
#pragma once

#include <stdexcept>

/// @brief Everything in Camelot. Names in `camelot::detail` are internal and may change.
///
/// Three of them appear in signatures, where they only help to deduce the field:
/// - `detail::HostInput<F>` takes what `std::span<const F>` does, such as a vector or an array;
/// - `detail::DeviceInput<F>` takes a DeviceSpan of `F` or `const F`;
/// - `detail::ElementRange` is any contiguous range of Zp.
namespace camelot {

/// @brief Root of the exceptions Camelot defines.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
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
