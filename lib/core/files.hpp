// Reading and writing whole files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "camelot/core/replace.hpp"

namespace camelot::detail {

// Throws IoError, or ParseError if the file is longer than `max_bytes`.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes);

// Writes the file whole or not at all, even if the process is killed, the power fails or another
// process writes the same path. A file that is replaced keeps its mode, and a link stays a link. A
// pipe, a device or one of the process's descriptors, such as /dev/stdout, is written where it
// stands. Throws ResourceError if the disk is full, and IoError otherwise.
void write_file(const std::filesystem::path& path, std::string_view bytes);
// The same for a file too long to hold. `write` gives its parts in turn to the function it is
// passed.
using PutBytes = std::function<void(std::string_view)>;
void write_file_in_parts(const std::filesystem::path& path,
                         const std::function<void(const PutBytes&)>& write);

// A kind of output, and how to tell a regular file of it.
struct FileKind {
  const char* name;  // Such as "a certificate".
  bool (*holds)(const std::filesystem::path&);

  // Throws IoError if write() would lose a file that `replace` protects.
  void require_replaceable(const std::filesystem::path& path, Replace replace) const;
  void write(const std::filesystem::path& path, std::string_view bytes, Replace replace) const {
    require_replaceable(path, replace);
    write_file(path, bytes);
  }
};

// The first `size` bytes of a regular file, or fewer; none if it is not one or cannot be read.
[[nodiscard]] std::string start_of_file(const std::filesystem::path& path, std::size_t size);

// Throws what write_file() would, as far as that can be known without changing the file.
void require_writable_file(const std::filesystem::path& path);

// Owns a file descriptor, or none if that is negative.
struct Descriptor {
  explicit Descriptor(int opened) : number(opened) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();
  int number;
};

// A folder that others may write to. No link in it is followed, and no pipe is waited for. Names
// must hold no slash.
class UntrustedFolder {
 public:
  // Opens `name`, which may be ".", in a folder that the user named. If it is absent it is created,
  // or else taken as empty. Throws IoError if it is a link or no folder.
  UntrustedFolder(const std::filesystem::path& parent, const std::string& name, bool create);

  // Nothing if the file is absent. Throws ParseError if it is too long or is no regular file, and
  // IoError if it cannot be read, as for its permissions.
  [[nodiscard]] std::optional<std::string> read(const std::string& name,
                                                std::uint64_t max_bytes) const;
  // As write_file(), but whatever has that name is itself replaced.
  void replace(const std::string& name, std::string_view bytes) const;
  // Does nothing if it cannot.
  void remove(const std::string& name) const noexcept;
  // Throws as replace() would if no file can be made here.
  void require_writable() const;

 private:
  std::filesystem::path path_;
  Descriptor folder_;
};

}  // namespace camelot::detail
