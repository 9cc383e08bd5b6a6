/// @file
/// @brief Arrays in GPU memory, usable from a plain C++ compiler.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "camelot/core/context.hpp"

namespace camelot {
namespace detail {

// Untyped GPU memory, allocated and freed in the order of one stream.
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  DeviceBuffer(std::size_t count, std::size_t element_bytes, const Context& context);
  DeviceBuffer(const DeviceBuffer& other);
  DeviceBuffer(DeviceBuffer&& other) noexcept { swap(other); }
  DeviceBuffer& operator=(DeviceBuffer other) noexcept {
    swap(other);
    return *this;
  }
  ~DeviceBuffer();

  [[nodiscard]] void* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }
  void upload(const void* host);
  void download(void* host) const;

 private:
  void swap(DeviceBuffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    std::swap(threads_, other.threads_);
    std::swap(gpu_, other.gpu_);
    std::swap(stream_, other.stream_);
  }
  [[nodiscard]] Context home() const {
    return {.threads = threads_, .gpu = gpu_, .stream = stream_};
  }

  void* data_ = nullptr;
  std::size_t bytes_ = 0;
  unsigned threads_ = 0;
  int gpu_ = 0;
  Stream stream_ = nullptr;
};

}  // namespace detail

/// @brief A view of consecutive elements in GPU memory, which may be the caller's own.
///
/// Calls that take such views put their work on Context::stream and, unless they say otherwise,
/// return without waiting for it.
template <class T>
class DeviceSpan {
 public:
  /// @brief The empty view.
  DeviceSpan() = default;
  /// @brief Views `size` elements from the device address `data`.
  DeviceSpan(T* data, std::size_t size) noexcept : data_(data), size_(size) {}
  /// @brief A read-only view of the same elements.
  template <class U>
    requires std::is_same_v<const U, T>
  DeviceSpan(DeviceSpan<U> other) noexcept : data_(other.data()), size_(other.size()) {}
  /// @brief The device address of the first element.
  [[nodiscard]] T* data() const noexcept { return data_; }
  /// @brief The number of elements.
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// @brief An array that owns its GPU memory. A copy is a deep copy.
///
/// It is allocated, copied and freed in the order of the stream it was made on, which must outlive
/// it. Its constructors throw DeviceError if no GPU is usable and ResourceError if memory is short.
/// Copies of 6 MB or more to or from the host use up to eight of the context's threads, each with
/// 1 MB of pinned memory that is kept until release_gpu_memory().
/// @snippet snippets_test.cpp device-batch
template <class T>
class DeviceVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  /// @brief The empty array. Needs no GPU.
  DeviceVector() = default;
  /// @brief Allocates `size` elements and leaves them uninitialised.
  explicit DeviceVector(std::size_t size, const Context& context = {})
      : buffer_(size, sizeof(T), context) {}
  /// @brief Copies `host` to the GPU. `host` may be changed as soon as this returns.
  explicit DeviceVector(std::span<const T> host, const Context& context = {})
      : buffer_(host.size(), sizeof(T), context) {
    buffer_.upload(host.data());
  }

  /// @brief The device address of the first element.
  [[nodiscard]] T* data() noexcept { return static_cast<T*>(buffer_.data()); }
  /// @copydoc data()
  [[nodiscard]] const T* data() const noexcept { return static_cast<const T*>(buffer_.data()); }
  /// @brief The number of elements.
  [[nodiscard]] std::size_t size() const noexcept { return buffer_.bytes() / sizeof(T); }
  /// @brief A view of all elements.
  [[nodiscard]] DeviceSpan<T> span() noexcept { return {data(), size()}; }
  /// @copydoc span()
  [[nodiscard]] DeviceSpan<const T> span() const noexcept { return {data(), size()}; }

  /// @brief Waits for the array's stream and copies the elements to the host.
  /// @throws DeviceError if earlier work on the stream failed.
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> host(size());
    buffer_.download(host.data());
    return host;
  }

 private:
  detail::DeviceBuffer buffer_;
};

/// @brief Deduces the element type from a host vector.
template <class T>
DeviceVector(const std::vector<T>&, const Context& = {}) -> DeviceVector<T>;

}  // namespace camelot
