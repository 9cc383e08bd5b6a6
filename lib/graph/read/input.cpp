#include "graph/read/input.hpp"

#define ZLIB_CONST
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <new>
#include <optional>
#include <system_error>
#include <utility>

#include "core/files.hpp"
#include "graph/read/lines.hpp"

namespace camelot::detail {
namespace {

constexpr std::size_t kBlockBytes = 1 << 16;
// Graph files shrink by 3 to 50 times, and deflate can reach 1,032.
constexpr std::uint64_t kMaxGzipRatio = 200;
constexpr std::uint64_t kGzipAllowance = 16 << 20;

[[noreturn]] void fail_to(const char* action, const std::string& name) {
  const auto cause = std::generic_category().message(errno);
  throw IoError(text("cannot {} {}: {}", action, name, cause));
}

// The mapping is null if it cannot be made.
WholeText map_file(int file, std::uint64_t offset, std::uint64_t size) {
  const std::size_t length = offset + size;
  void* const start = mmap(nullptr, length, PROT_READ, MAP_SHARED, file, 0);
  if (start == MAP_FAILED) return {};
  return {{static_cast<const char*>(start) + offset, size},
          {start, [length](void* mapped) { munmap(mapped, length); }}};
}

std::string temporary_folder() {
  std::error_code absent;
  return std::filesystem::temp_directory_path(absent).string();
}

// Negative if there can be none.
int open_nameless_file() {
  auto path = temporary_folder();
  if (path.empty()) return -1;
  const int file = mkostemp(path.append("/camelot-XXXXXX").data(), O_CLOEXEC);
  if (file >= 0) unlink(path.c_str());
  return file;
}

}  // namespace

TextInput::TextInput(const File& file, ReadBudget& budget, const Context& context)
    : budget_(budget),
      context_(context),
      name_(file.path == "-" ? "standard input" : file.path),
      owned_(file.path != "-"),
      block_(kBlockBytes, '\0') {
  descriptor_ = owned_ ? open(file.path.c_str(), O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
  if (descriptor_ < 0) fail_to("open", name_);
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return;
  offset_ = std::clamp<off_t>(lseek(descriptor_, 0, SEEK_CUR), 0, status.st_size);
  known_bytes_ = status.st_size - offset_;
}

TextInput::TextInput(std::string_view bytes, ReadBudget& budget, const Context& context)
    : budget_(budget), context_(context), unread_(bytes), known_bytes_(bytes.size()) {}

TextInput::~TextInput() {
  if (zlib_) inflateEnd(zlib_.get());
  if (owned_) close(descriptor_);
}

// Adds to the unread bytes, of which there is at most one.
bool TextInput::fetch() {
  if (descriptor_ < 0) return false;
  const auto kept = unread_.copy(block_.data(), 1);
  while (true) {
    check_cancelled(context_);
    const auto got = read(descriptor_, block_.data() + kept, block_.size() - kept);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail_to("read", name_);
    unread_ = {block_.data(), kept + got};
    fetched_bytes_ += got;
    return got != 0;
  }
}

void TextInput::append(std::string& text, std::string_view more) {
  budget_.make_room(text, more.size());
  text += more;
}

bool TextInput::inflate_some(std::string& text) {
  check_cancelled(context_);
  while (!inside_member_) {  // Members may follow each other, and zeros may pad the last.
    unread_.remove_prefix(std::min(unread_.find_first_not_of('\0'), unread_.size()));
    inside_member_ = !unread_.empty();
    if (!inside_member_ && !fetch()) return false;
  }
  std::array<char, kBlockBytes> block;
  const auto input = unread_.substr(0, kBlockBytes);
  zlib_->next_in = reinterpret_cast<const Bytef*>(input.data());
  zlib_->avail_in = input.size();
  zlib_->next_out = reinterpret_cast<Bytef*>(block.data());
  zlib_->avail_out = block.size();
  const int status = inflate(zlib_.get(), Z_NO_FLUSH);
  if (status == Z_BUF_ERROR && fetch()) return true;
  if (status != Z_OK && status != Z_STREAM_END) {
    throw LineError(0, detail::text("the gzip data is damaged: {}",
                                    zlib_->msg != nullptr ? zlib_->msg : "it is cut short"));
  }
  unread_.remove_prefix(input.size() - zlib_->avail_in);
  append(text, {block.data(), block.size() - zlib_->avail_out});
  const auto most = kGzipAllowance + kMaxGzipRatio * std::max(known_bytes_, fetched_bytes_);
  if (spilled_bytes_ + text.size() > most) {
    throw LineError(0, detail::text("the gzip data grows past the limit of {} for a file of its "
                                    "size; unpack it first",
                                    format_bytes(most)));
  }
  inside_member_ = status != Z_STREAM_END;
  if (!inside_member_) inflateReset(zlib_.get());
  return true;
}

bool TextInput::append_some(std::string& text) {
  if (!std::exchange(started_, true)) {
    while (unread_.size() < 2 && fetch()) continue;
    if (is_gzip(unread_)) {
      constexpr int kGzipWrapper = 16;
      auto stream = std::make_unique<z_stream>();
      if (inflateInit2(stream.get(), MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
      zlib_ = std::move(stream);
    }
  }
  if (zlib_) return inflate_some(text);
  if (unread_.empty() && !fetch()) return false;
  append(text, std::exchange(unread_, {}));
  return true;
}

void TextInput::append_all(std::string& text) {
  if (!append_some(text)) return;
  if (!zlib_) budget_.reserve(text, known_bytes_);
  while (append_some(text)) continue;
}

// Moves the text that is held to the file. False if the disk takes no more.
bool TextInput::spill(std::string& held, int file) {
  for (std::string_view rest = held; !rest.empty();) {
    const auto written = write(file, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) rest.remove_prefix(written);
  }
  spilled_bytes_ += held.size();
  held.clear();
  return true;
}

WholeText TextInput::whole(std::string& held) {
  if (!append_some(held)) return {held};
  const ReadSizes& sizes = budget_.sizes();
  if (!zlib_ && known_bytes_ > sizes.mapped) {
    if (auto text = map_file(descriptor_, offset_, known_bytes_); text.mapping) {
      lseek(descriptor_, 0, SEEK_END);
      budget_.release(held);
      return text;
    }
  }
  if (!zlib_) budget_.reserve(held, std::min<std::uint64_t>(known_bytes_, sizes.mapped));
  std::optional<ProgressMeter> meter;
  if (known_bytes_ > sizes.mapped) meter.emplace(context_, "unpacking", known_bytes_);
  std::uint64_t reported = 0;
  const auto more = [&] {
    if (meter) meter->advance(fetched_bytes_ - reported);
    reported = fetched_bytes_;
    return append_some(held);
  };
  const auto reaches = [&](std::size_t size) {
    while (held.size() < size) {
      if (!more()) return false;
    }
    return true;
  };
  constexpr std::size_t kShareHeld = 8;
  if (sizes.held != 0
          ? !reaches(sizes.held)
          : !reaches(sizes.mapped) || !reaches(available_memory(context_, false) / kShareHeld)) {
    return {held};
  }
  const Descriptor file(open_nameless_file());
  if (file.number < 0) {
    while (more()) continue;
    return {held};
  }
  bool written = spill(held, file.number);
  budget_.release(held);
  while (written && more()) written = spill(held, file.number);
  auto mapped = written ? map_file(file.number, 0, spilled_bytes_) : WholeText();
  if (mapped.mapping) return mapped;
  const auto cause = std::generic_category().message(errno);
  throw ResourceError(
      text("the text of {} is too long for memory, and cannot be kept in {}: {}; set "
           "TMPDIR to a folder with room for it",
           name_, temporary_folder(), cause));
}

}  // namespace camelot::detail
