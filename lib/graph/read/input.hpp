// The text of a file, of standard input or of bytes in memory, unpacked if it is gzip.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "graph/read/budget.hpp"

struct z_stream_s;

namespace camelot::detail {

[[nodiscard]] inline bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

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

  // Appends to `text` what has arrived, waiting only if nothing has. False at the end.
  bool append_some(std::string& text);
  void append_all(std::string& text);
  // All the text, of which `held` has what was appended so far. If it is long, it is mapped from
  // the file, or from a nameless copy on disk.
  [[nodiscard]] WholeText whole(std::string& held);

 private:
  bool fetch();
  bool spill(std::string& held, int file);
  bool inflate_some(std::string& text);
  void append(std::string& text, std::string_view more);

  ReadBudget& budget_;
  const Context& context_;
  std::string name_;
  int descriptor_ = -1;
  bool owned_ = false, started_ = false, inside_member_ = true;
  std::string block_;
  std::string_view unread_;
  std::uint64_t known_bytes_ = 0, fetched_bytes_ = 0, spilled_bytes_ = 0;
  std::uint64_t offset_ = 0;  // Where standard input stood in its file.
  std::unique_ptr<z_stream_s> zlib_;
};

}  // namespace camelot::detail
