// The text of a file, of standard input or of bytes in memory, unpacked if it is gzip.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "graph/bulk.hpp"
#include "graph/read/budget.hpp"

struct z_stream_s;

namespace camelot::detail {

[[nodiscard]] inline bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

// Throws LineError, saying what they may be instead, if the bytes are no text.
void require_text(std::string_view text, const Context& context);

struct WholeText {
  std::string_view bytes;
  std::shared_ptr<const void> mapping{};  // Null if they are in the caller's string.
};

// Throws IoError, or LineError if the gzip data is damaged or the text grows too much.
class TextInput {
 public:
  struct File {
    std::string path;  // Or "-".
  };
  TextInput(const File& file, ReadBudget& budget, const Context& context);
  TextInput(std::string_view bytes, ReadBudget& budget, const Context& context);
  TextInput(const TextInput&) = delete;
  TextInput& operator=(const TextInput&) = delete;
  ~TextInput();

  // Gives the size of what has arrived, waiting only if nothing has. 0 at the end.
  std::size_t read_some(std::span<char> room);
  // The same, onto the end of `text`. False at the end.
  bool append_some(std::string& text);
  // Until `text` has at least that size. False if the end comes first.
  bool append_until(std::string& text, std::size_t size);
  void append_all(std::string& text);
  // All the text of a long plain file. Otherwise the mapping is null.
  [[nodiscard]] WholeText map();
  // Starts again. False for a pipe.
  bool rewind();

  [[nodiscard]] bool is_packed() const { return zlib_ != nullptr; }
  // How much of the file has been read, from 0 to 1. Empty for a pipe.
  [[nodiscard]] std::optional<double> share_read() const;

 private:
  void start();
  std::size_t fetch(std::span<char> room);
  bool fetch();
  std::size_t inflate_some(std::span<char> room);

  ReadBudget& budget_;
  const Context& context_;
  std::string name_;
  int descriptor_ = -1;
  bool owned_ = false, started_ = false, inside_member_ = true;
  Bulk<char> block_;
  std::string_view given_, unread_;
  std::uint64_t known_bytes_ = 0, fetched_bytes_ = 0, unpacked_bytes_ = 0;
  std::uint64_t offset_ = 0;  // Where standard input stood in its file.
  std::unique_ptr<z_stream_s> zlib_;
};

}  // namespace camelot::detail
