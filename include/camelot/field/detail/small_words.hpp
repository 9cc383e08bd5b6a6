// The digits of a Natural: an array of words whose first four need no allocation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace camelot::detail {

class SmallWords {
 public:
  static constexpr std::size_t kInPlace = 4;

  SmallWords() = default;
  SmallWords(const std::uint32_t* words, std::size_t size) {
    resize(size);
    for (std::size_t i = 0; i < size; ++i) data()[i] = words[i];
  }
  SmallWords(const SmallWords& other) : SmallWords(other.data(), other.size()) {}
  SmallWords(SmallWords&& other) noexcept { swap(other); }
  SmallWords& operator=(SmallWords other) noexcept {
    swap(other);
    return *this;
  }
  ~SmallWords() {
    if (capacity_ > kInPlace) release(store_.heap);
  }

  // The digits of a non-negative integer of 64 or 128 bits.
  template <class Number>
  [[nodiscard]] static SmallWords of(Number number) noexcept {
    SmallWords words;
    for (; words.size_ < kInPlace && number != 0; number >>= 32) {
      words.store_.here[words.size_++] = static_cast<std::uint32_t>(number);
    }
    return words;
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] const std::uint32_t* data() const noexcept {
    return capacity_ > kInPlace ? store_.heap : store_.here;
  }
  [[nodiscard]] std::uint32_t* data() noexcept {
    return capacity_ > kInPlace ? store_.heap : store_.here;
  }

  // New words are 0.
  void resize(std::size_t size) {
    if (size > capacity_) reserve(size);
    for (std::size_t i = size_; i < size; ++i) data()[i] = 0;
    size_ = static_cast<std::uint32_t>(size);
  }
  // Drops the zeros at the end.
  void trim() noexcept {
    while (size_ != 0 && data()[size_ - 1] == 0) --size_;
  }

 private:
  union Store {
    std::uint32_t here[kInPlace];
    std::uint32_t* heap;
  };

  void swap(SmallWords& other) noexcept {
    std::swap(store_, other.store_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }
  void reserve(std::size_t size);
  static void release(const std::uint32_t* heap) noexcept;

  Store store_{};
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = kInPlace;
};

}  // namespace camelot::detail
