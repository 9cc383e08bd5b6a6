// Little-endian fields of binary files.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/core/error.hpp"
#include "core/files.hpp"

namespace camelot::detail {

static_assert(std::endian::native == std::endian::little);

template <class T>
  requires std::has_unique_object_representations_v<T>
void append_field(std::string& bytes, const T& field) {
  bytes.append(reinterpret_cast<const char*>(&field), sizeof field);
}

inline void append_word(std::string& bytes, std::size_t word) {
  append_field(bytes, static_cast<std::uint32_t>(word));
}

inline void append_words(std::string& bytes, std::span<const std::uint32_t> words) {
  if (!words.empty()) bytes.append(reinterpret_cast<const char*>(words.data()), words.size_bytes());
}

// The number of words, and then the words.
inline void append_list(std::string& bytes, std::span<const std::uint32_t> words) {
  append_word(bytes, words.size());
  append_words(bytes, words);
}

// Reads untrusted bytes. It throws ParseError, naming the field `what`, rather than read past the
// end, and never allocates more than the bytes that are left.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
    requires std::has_unique_object_representations_v<T>
  [[nodiscard]] T field(const char* what) {
    T value;
    std::memcpy(&value, take(1, sizeof value, what), sizeof value);
    return value;
  }
  [[nodiscard]] std::uint32_t word(const char* what) { return field<std::uint32_t>(what); }
  [[nodiscard]] std::vector<std::uint32_t> words(std::uint64_t count, const char* what);
  [[nodiscard]] std::vector<std::uint32_t> list(const char* what) {
    return words(word(what), what);
  }
  [[nodiscard]] std::string_view rest() const noexcept { return rest_; }

  // Reads a magic number and then a format version, which must be `version`.
  void expect_header(std::string_view magic, std::uint32_t version, const char* kind);
  void expect_end() const;

 private:
  const char* take(std::uint64_t count, std::size_t size, const char* what);

  std::string_view rest_;
};

// Returns parse(), with a broken rule of the parsed type reported as a malformed file.
template <class Parse>
auto parse_untrusted(const Parse& parse) {
  try {
    return parse();
  } catch (const InvalidArgument& error) {
    throw ParseError(error.what());
  }
}

// Returns parse(the file's bytes), with the path put before any ParseError's message.
template <class Parse>
auto parse_file(const std::filesystem::path& path, std::uint64_t max_bytes, const Parse& parse) {
  const std::string bytes = read_file(path, max_bytes);
  try {
    return parse(bytes);
  } catch (const ParseError& error) {
    throw ParseError(path.string() + ": " + error.what());
  }
}

}  // namespace camelot::detail
