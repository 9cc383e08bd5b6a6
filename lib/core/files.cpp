#include "core/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <random>
#include <system_error>

#include "camelot/core/error.hpp"
#include "core/text.hpp"

namespace camelot::detail {
namespace {

namespace fs = std::filesystem;

constexpr int kFolder = O_PATH | O_DIRECTORY | O_CLOEXEC;

[[noreturn]] void fail(const char* action, const fs::path& path, int code = errno) {
  const auto message =
      text("cannot {} {}: {}", action, path.string(), std::generic_category().message(code));
  if (code == ENOSPC || code == EDQUOT || code == EFBIG) throw ResourceError(message);
  throw IoError(message);
}

std::string read_all(int file, const fs::path& path, std::uint64_t max_bytes) {
  const auto require_fits = [&](std::uint64_t size) {
    if (size <= max_bytes) return;
    throw ParseError(
        text("{}: longer than the {} bytes that such a file can have", path.string(), max_bytes));
  };
  std::string bytes;
  if (struct stat status{}; fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
    require_fits(status.st_size);
    bytes.reserve(status.st_size);
  }
  for (std::array<char, 1 << 16> block;;) {
    const auto got = read(file, block.data(), block.size());
    if (got == 0) return bytes;
    if (got < 0 && errno != EINTR) fail("read", path);
    if (got > 0) bytes.append(block.data(), got);
    require_fits(bytes.size());
  }
}

void write_all(int file, const fs::path& path, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write", path);
    if (written > 0) bytes.remove_prefix(written);
  }
}

using Writer = std::function<void(const PutBytes&)>;

void write_all(int file, const fs::path& path, const Writer& writer) {
  writer([&](std::string_view bytes) { write_all(file, path, bytes); });
}

// A new file in the folder of the one that it may replace. Where the file system allows, it has no
// name until it is whole, so a kill leaves nothing behind. Errors name `shown`.
class Draft {
 public:
  Draft(int folder, std::string target, fs::path shown, mode_t mode = 0666)
      : folder_(folder), target_(std::move(target)), shown_(std::move(shown)), file_(create(mode)) {
    if (file_.number < 0) fail("write", shown_);
  }
  ~Draft() {
    if (!name_.empty()) unlinkat(folder_, name_.c_str(), 0);
  }

  void take_rights_of(const struct stat& old) const {
    const bool same_group = fchown(file_.number, old.st_uid, old.st_gid) == 0 ||
                            fchown(file_.number, -1, old.st_gid) == 0;
    fchmod(file_.number, old.st_mode & (same_group ? 0777 : 0707));
  }

  void commit(const Writer& writer) {
    write_all(file_.number, shown_, writer);
    if (fsync(file_.number) != 0 || !take_place()) fail("write", shown_);
    // Some folders cannot be read, and some file systems cannot sync one.
    const Descriptor folder(openat(folder_, ".", O_RDONLY | O_CLOEXEC));
    if (folder.number >= 0 && fsync(folder.number) != 0 && errno == EIO) fail("write", shown_);
  }

 private:
  const char* fresh_name() {
    constexpr std::size_t kLongestStem = 200;  // A name has at most 255 bytes.
    name_ = text("{}.tmp{}", target_.substr(0, kLongestStem), std::random_device{}());
    return name_.c_str();
  }

  int create(mode_t mode) {
    const bool can_link = access("/proc/self/fd", X_OK) == 0;
    const int file = can_link ? openat(folder_, ".", O_WRONLY | O_TMPFILE | O_CLOEXEC, mode) : -1;
    if (file >= 0) return file;
    return openat(folder_, fresh_name(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  }

  // A link replaces nothing, so a file that is there already needs a name to be renamed from.
  bool take_place() {
    const auto link_as = [&](const char* name) {
      const auto self = text("/proc/self/fd/{}", file_.number);
      return linkat(AT_FDCWD, self.c_str(), folder_, name, AT_SYMLINK_FOLLOW) == 0;
    };
    if (name_.empty()) {
      if (link_as(target_.c_str())) return true;
      if (errno != EEXIST || !link_as(fresh_name())) return false;
    }
    return renameat(folder_, name_.c_str(), folder_, target_.c_str()) == 0;
  }

  int folder_;
  std::string target_;
  std::string name_;  // Empty while it has none.
  fs::path shown_;
  Descriptor file_;
};

void replace_in(int folder, const std::string& name, const fs::path& shown, const Writer& writer,
                bool trusted) {
  struct stat old{};
  const bool inherits = fstatat(folder, name.c_str(), &old, AT_SYMLINK_NOFOLLOW) == 0 &&
                        S_ISREG(old.st_mode) && (trusted || old.st_uid == geteuid());
  Draft draft(folder, name, shown, inherits ? 0600 : 0666);
  if (inherits) draft.take_rights_of(old);
  draft.commit(writer);
}

// Where a path leads: to one of this process's descriptors, or else to a name in a folder.
struct Destination {
  explicit Destination(const fs::path& path) {
    constexpr int kMostLinks = 40;  // As in Linux.
    std::error_code error;
    fs::path at = fs::absolute(path, error);
    for (int links = 0; links < kMostLinks; ++links) {
      folder = at.parent_path();
      name = at.filename();
      if (fs::equivalent(folder, "/proc/self/fd", error)) {
        std::from_chars(name.data(), name.data() + name.size(), descriptor);
        return;
      }
      const auto status = fs::symlink_status(at, error);
      if (status.type() == fs::file_type::none) fail("write", path, error.value());
      if (fs::is_directory(status)) fail("write", path, EISDIR);
      if (!fs::is_symlink(status)) return;
      at = folder / fs::read_symlink(at, error);
    }
    fail("write", path, ELOOP);
  }

  [[nodiscard]] int open_folder(const fs::path& shown) const {
    const int opened = open(folder.c_str(), kFolder);
    if (opened < 0) fail("write", shown);
    return opened;
  }

  int descriptor = -1;
  fs::path folder;
  std::string name;
};

int open_inside(const fs::path& parent, const std::string& name, bool create) {
  const Descriptor outer(open(parent.c_str(), kFolder));
  if (outer.number < 0) fail("open", parent);
  if (create && mkdirat(outer.number, name.c_str(), 0777) != 0 && errno != EEXIST) {
    fail("create the folder", parent / name);
  }
  const int inner = openat(outer.number, name.c_str(), kFolder | O_NOFOLLOW);
  if (inner >= 0 || (errno == ENOENT && !create)) return inner;
  if (errno != ENOTDIR) fail("open", parent / name);
  throw IoError(text("{} must be a folder, and not a link to one", (parent / name).string()));
}

}  // namespace

Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

std::string read_file(const fs::path& path, std::uint64_t max_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.number < 0) fail("open", path);
  return read_all(file.number, path, max_bytes);
}

void write_file(const fs::path& path, std::string_view bytes) {
  write_file_in_parts(path, [&](const PutBytes& put) { put(bytes); });
}

void write_file_in_parts(const fs::path& path, const Writer& write) {
  const Destination to(path);
  if (to.descriptor >= 0) return write_all(to.descriptor, path, write);
  if (std::error_code absent; fs::is_other(path, absent)) {
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (file.number < 0) fail("write", path);
    return write_all(file.number, path, write);
  }
  replace_in(Descriptor(to.open_folder(path)).number, to.name, path, write, /*trusted=*/true);
}

void FileKind::require_replaceable(const fs::path& path, Replace replace) const {
  std::error_code absent;
  if (replace == Replace::anything || Destination(path).descriptor >= 0 ||
      !fs::is_regular_file(path, absent) || fs::is_empty(path, absent) || holds(path)) {
    return;
  }
  throw IoError(text("cannot write {}: a file is there that is not {}", path.string(), name),
                {{Setting::force, "", "to replace it"}});
}

std::string start_of_file(const fs::path& path, std::size_t size) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return {};
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string start(size, '\0');
  const auto got = read(file.number, start.data(), size);
  start.resize(got < 0 ? 0 : got);
  return start;
}

void require_writable_file(const fs::path& path) {
  const Destination to(path);
  if (to.descriptor >= 0) {
    const int flags = fcntl(to.descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) fail("write", path, EBADF);
  } else if (std::error_code absent; fs::is_other(path, absent)) {
    if (access(path.c_str(), W_OK) != 0) fail("write", path);
  } else {
    const Descriptor folder(to.open_folder(path));
    const Draft probe(folder.number, to.name, path);
  }
}

UntrustedFolder::UntrustedFolder(const fs::path& parent, const std::string& name, bool create)
    : path_(name == "." ? parent : parent / name), folder_(open_inside(parent, name, create)) {}

std::optional<std::string> UntrustedFolder::read(const std::string& name,
                                                 std::uint64_t max_bytes) const {
  if (folder_.number < 0) return std::nullopt;
  const fs::path path = path_ / name;
  const Descriptor file(openat(folder_.number, name.c_str(),
                               O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (file.number < 0 && errno == ENOENT) return std::nullopt;
  if (file.number < 0 && errno != ELOOP && errno != ENXIO) fail("open", path);  // Link, socket.
  if (struct stat status{};
      file.number < 0 || fstat(file.number, &status) != 0 || !S_ISREG(status.st_mode)) {
    throw ParseError(path.string() + ": not a regular file");
  }
  return read_all(file.number, path, max_bytes);
}

void UntrustedFolder::replace(const std::string& name, std::string_view bytes) const {
  if (folder_.number < 0) fail("write", path_ / name, ENOENT);
  // No file can take a folder's place, and what it holds is not ours to delete.
  if (struct stat old{}; fstatat(folder_.number, name.c_str(), &old, AT_SYMLINK_NOFOLLOW) == 0 &&
                         S_ISDIR(old.st_mode)) {
    const auto aside = text("{}.aside{}", name, std::random_device{}());
    renameat(folder_.number, name.c_str(), folder_.number, aside.c_str());
  }
  replace_in(
      folder_.number, name, path_ / name, [&](const PutBytes& put) { put(bytes); },
      /*trusted=*/false);
}

void UntrustedFolder::remove(const std::string& name) const noexcept {
  unlinkat(folder_.number, name.c_str(), 0);
}

void UntrustedFolder::require_writable() const {
  if (folder_.number < 0) fail("write", path_, ENOENT);
  const Draft probe(folder_.number, "probe", path_);
}

}  // namespace camelot::detail
