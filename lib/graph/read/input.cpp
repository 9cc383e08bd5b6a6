#include "graph/read/input.hpp"

#define ZLIB_CONST
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <new>
#include <optional>
#include <system_error>
#include <utility>

#include "graph/formats/formats.hpp"

namespace camelot::detail {
namespace {

constexpr std::size_t kBlockBytes = 1 << 16;
constexpr int kPipeBytes = 1 << 20;
// Graph files shrink by 3 to 50 times, and deflate can reach 1,032.
constexpr std::uint64_t kMaxGzipRatio = 200;
constexpr std::uint64_t kGzipAllowance = 16 << 20;

[[noreturn]] void fail_to(const char* action, const std::string& name) {
  const auto cause = std::generic_category().message(errno);
  throw IoError(text("cannot {} {}: {}", action, name, cause));
}

}  // namespace

void require_text(std::string_view text, const Context& context) {
  constexpr std::size_t kTaskBytes = 1 << 22;
  std::atomic<bool> has_zero{false};
  parallel_ranges(context, text.size(), kTaskBytes, [&](std::size_t begin, std::size_t end) {
    if (!has_zero && text.substr(begin, end - begin).find('\0') != text.npos) has_zero = true;
  });
  if (!has_zero) return;
  if (is_cgraph(text)) throw LineError(0, "this is a binary graph, in the format cgraph");
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw LineError(0, "this is UTF-16 or UTF-32 text; save it as UTF-8");
  }
  if (text.starts_with("PK\3\4")) {
    throw LineError(0, "this is a zip archive or a spreadsheet; unpack it, or save it as CSV");
  }
  throw LineError(0, "this is not UTF-8 text: it has a zero byte. Only gzip is unpacked here");
}

TextInput::TextInput(const File& file, ReadBudget& budget, const Context& context)
    : budget_(budget),
      context_(context),
      name_(file.path == "-" ? "standard input" : file.path),
      owned_(file.path != "-"),
      block_(kBlockBytes) {
  descriptor_ = owned_ ? open(file.path.c_str(), O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
  if (descriptor_ < 0) fail_to("open", name_);
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return;
  offset_ = std::clamp<off_t>(lseek(descriptor_, 0, SEEK_CUR), 0, status.st_size);
  known_bytes_ = status.st_size - offset_;
}

TextInput::TextInput(std::string_view bytes, ReadBudget& budget, const Context& context)
    : budget_(budget),
      context_(context),
      given_(bytes),
      unread_(bytes),
      known_bytes_(bytes.size()) {}

TextInput::~TextInput() {
  if (zlib_) inflateEnd(zlib_.get());
  if (owned_) close(descriptor_);
}

std::size_t TextInput::fetch(std::span<char> room) {
  while (descriptor_ >= 0) {
    check_cancelled(context_);
    const auto got = read(descriptor_, room.data(), room.size());
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail_to("read", name_);
    // A longer pipe wakes its two ends less often. Anything else ignores the wish.
    if (fetched_bytes_ < kPipeBytes && fetched_bytes_ + got >= kPipeBytes)
      fcntl(descriptor_, F_SETPIPE_SZ, kPipeBytes);
    fetched_bytes_ += got;
    return got;
  }
  return 0;
}

// Adds to the unread bytes, of which there is at most one.
bool TextInput::fetch() {
  if (descriptor_ < 0) return false;
  const std::size_t kept = unread_.size();
  if (kept != 0) block_[0] = unread_[0];
  unread_ = {block_.data(), kept + fetch(std::span(block_).subspan(kept))};
  return unread_.size() != kept;
}

void TextInput::start() {
  if (std::exchange(started_, true)) return;
  while (unread_.size() < 2 && fetch()) continue;
  if (!is_gzip(unread_)) return;
  constexpr int kGzipWrapper = 16;
  auto stream = std::make_unique<z_stream>();
  if (inflateInit2(stream.get(), MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  zlib_ = std::move(stream);
}

std::size_t TextInput::inflate_some(std::span<char> room) {
  room = room.first(std::min<std::size_t>(room.size(), kPipeBytes));
  zlib_->next_out = reinterpret_cast<Bytef*>(room.data());
  zlib_->avail_out = room.size();
  while (zlib_->avail_out == room.size()) {
    check_cancelled(context_);
    while (!inside_member_) {  // Members may follow each other, and zeros may pad the last.
      unread_.remove_prefix(std::min(unread_.find_first_not_of('\0'), unread_.size()));
      inside_member_ = !unread_.empty();
      if (!inside_member_ && !fetch()) return 0;
    }
    const auto input = unread_.substr(0, kBlockBytes);
    zlib_->next_in = reinterpret_cast<const Bytef*>(input.data());
    zlib_->avail_in = input.size();
    const int status = inflate(zlib_.get(), Z_NO_FLUSH);
    if (status == Z_BUF_ERROR && fetch()) continue;
    if (status != Z_OK && status != Z_STREAM_END) {
      throw LineError(0, text("the gzip data is damaged: {}",
                              zlib_->msg != nullptr ? zlib_->msg : "it is cut short"));
    }
    unread_.remove_prefix(input.size() - zlib_->avail_in);
    inside_member_ = status != Z_STREAM_END;
    if (!inside_member_) inflateReset(zlib_.get());
  }
  unpacked_bytes_ += room.size() - zlib_->avail_out;
  const auto most = kGzipAllowance + kMaxGzipRatio * std::max(known_bytes_, fetched_bytes_);
  if (unpacked_bytes_ > most) {
    throw LineError(0, text("the gzip data grows past the limit of {} for a file of its size; "
                            "unpack it first",
                            format_bytes(most)));
  }
  return room.size() - zlib_->avail_out;
}

std::size_t TextInput::read_some(std::span<char> room) {
  start();
  if (zlib_) return inflate_some(room);
  if (unread_.empty()) return fetch(room);
  const std::size_t size = unread_.copy(room.data(), room.size());
  unread_.remove_prefix(size);
  return size;
}

bool TextInput::append_some(std::string& text) {
  std::array<char, kBlockBytes> block;
  const std::size_t size = read_some(block);
  budget_.make_room(text, size);
  text.append(block.data(), size);
  return size != 0;
}

bool TextInput::append_until(std::string& text, std::size_t size) {
  start();
  if (!zlib_) budget_.reserve(text, std::min<std::uint64_t>(known_bytes_, size));
  while (text.size() < size) {
    if (!append_some(text)) return false;
  }
  return true;
}

void TextInput::append_all(std::string& text) { append_until(text, text.max_size()); }

WholeText TextInput::map() {
  start();
  if (zlib_ || descriptor_ < 0 || known_bytes_ <= budget_.sizes().mapped) return {};
  const std::size_t length = offset_ + known_bytes_;
  void* const bytes = mmap(nullptr, length, PROT_READ, MAP_SHARED, descriptor_, 0);
  if (bytes == MAP_FAILED) return {};
  lseek(descriptor_, 0, SEEK_END);
  return {{static_cast<const char*>(bytes) + offset_, known_bytes_},
          {bytes, [length](void* mapped) { munmap(mapped, length); }}};
}

bool TextInput::rewind() {
  if (known_bytes_ == 0) return false;
  if (descriptor_ >= 0 && lseek(descriptor_, offset_, SEEK_SET) < 0) return false;
  unread_ = given_;
  fetched_bytes_ = unpacked_bytes_ = 0;
  inside_member_ = true;
  if (zlib_) inflateReset(zlib_.get());
  return true;
}

std::optional<double> TextInput::share_read() const {
  if (known_bytes_ == 0) return std::nullopt;
  return std::min(1.0, 1.0 * (given_.size() + fetched_bytes_ - unread_.size()) / known_bytes_);
}

}  // namespace camelot::detail
