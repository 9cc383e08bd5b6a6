#include "job/count/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "core/execution.hpp"
#include "core/text.hpp"
#include "counter/statement.hpp"
#include "job/job_file.hpp"
#include "job/shard_files.hpp"

namespace camelot::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kAnswerMagic = "CAMELOTA", kPassMagic = "CAMELOTW",
                           kCliquesMagic = "CAMELOTL";
constexpr const char *kAnswerFile = "0.shard", *kCliquesFile = "cliques.partial";

// What a pass means is up to the release's plans, so no other release looks at it.
std::string pass_file(std::size_t index) { return text("{}-{}.partial", version(), index); }

void append_words64(std::string& bytes, const Words64& words) {
  append_field(bytes, std::uint64_t{words.size()});
  if (!words.empty())
    bytes.append(reinterpret_cast<const char*>(words.data()), std::span(words).size_bytes());
}

Words64 take_words64(ByteReader& reader) {
  const auto size = reader.field<std::uint64_t>("the length");
  if (size > reader.rest().size() / sizeof size) throw ParseError("a list is cut short");
  Words64 words(size);
  for (auto& word : words) word = reader.field<std::uint64_t>("a list");
  return words;
}

Digest make_count_job(const fs::path& folder, const CountStatement& statement) {
  if (const auto found = read_count_job(folder)) {
    const char* const other = found->graph != statement.graph         ? "graph"
                              : found->question != statement.question ? "question"
                                                                      : nullptr;
    if (other != nullptr) {
      throw IoError(text("the folder {} holds a count of another {}; give this one a new folder",
                         folder.string(), other));
    }
  }
  std::string bytes(kCountJob);
  append_word(bytes, JobFolder::kFormatVersion);
  append_field(bytes, statement.graph), append_field(bytes, statement.question);
  seal(bytes);
  write_job(folder, bytes);
  return job_digest(bytes);
}

}  // namespace

void append_naturals(Words64& words, std::span<const Natural> naturals) {
  for (const Natural& natural : naturals) {
    words.push_back(natural.words().size());
    words.insert(words.end(), natural.words().begin(), natural.words().end());
  }
}

bool add_naturals(std::vector<Natural>& sums, std::span<const std::uint64_t> words) {
  for (std::size_t i = 0; !words.empty(); ++i) {
    if (words[0] >= words.size()) return false;
    const auto digits = words.subspan(1, words[0]);
    if (i == sums.size()) sums.emplace_back();
    sums[i] += Natural::from_words(std::vector<std::uint32_t>(digits.begin(), digits.end()));
    words = words.subspan(1 + digits.size());
  }
  return true;
}

std::optional<CountStatement> read_count_job(const fs::path& folder) {
  constexpr std::size_t kMostBytes = 1 << 12;
  std::error_code absent;
  if (fs::file_size(folder / "job", absent) > kMostBytes) return std::nullopt;
  return parse_file(folder / "job", kMostBytes,
                    [](std::string_view bytes) -> std::optional<CountStatement> {
                      if (!bytes.starts_with(kCountJob)) return std::nullopt;
                      ByteReader reader = unseal(bytes, kCountJob, "job");
                      const CountStatement found{reader.field<Digest>("the graph"),
                                                 reader.field<Digest>("the question")};
                      reader.expect_end();
                      return found;
                    });
}

bool has_count_answer(const fs::path& folder) {
  std::error_code absent;
  return fs::is_regular_file(folder / kShardFolder / kAnswerFile, absent);
}

CountFolder::CountFolder(fs::path folder, const CountStatement& statement)
    : folder_(std::move(folder)),
      digest_(make_count_job(folder_, statement)),
      lock_(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
      shards_(folder_, kShardFolder, /*create=*/true) {
  // Where the file system has no locks, two runs still cannot mix their sums.
  if (flock(lock_.number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw IoError(text("another process is counting in the folder {}", folder_.string()));
  if (!has_count_answer(folder_)) shards_.require_writable();
}

std::string CountFolder::start_file(std::string_view magic, std::size_t index) const {
  std::string bytes(magic);
  append_word(bytes, JobFolder::kFormatVersion);
  append_field(bytes, digest_);
  append_word(bytes, index);
  return bytes;
}

template <class Parse>
auto CountFolder::read_file_in(const std::string& name, std::string_view magic, std::size_t index,
                               const Parse& parse) const {
  std::optional<std::invoke_result_t<Parse, ByteReader&>> found;
  std::error_code absent;
  const auto size = fs::file_size(folder_ / kShardFolder / name, absent);
  if (absent) return found;
  require_memory({}, false, 2.0 * size, "reading the count's progress");
  try {
    const auto bytes = shards_.read(name, size).value_or("");
    ByteReader reader = unseal(bytes, magic, "shard");
    if (reader.field<Digest>("the job") != digest_ || reader.word("the index") != index)
      return found;
    found = parse(reader);
    reader.expect_end();
  } catch (const ParseError&) {
    found.reset();
  }
  return found;
}

std::optional<Words64> CountFolder::read_answer() const {
  return read_file_in(kAnswerFile, kAnswerMagic, 0, take_words64);
}

std::optional<SavedPass> CountFolder::read_pass(std::size_t index) const {
  return read_file_in(pass_file(index), kPassMagic, index, [](ByteReader& reader) {
    return SavedPass{reader.field<Digest>("the plan"), reader.field<Digest>("the plan"),
                     reader.field<std::uint64_t>("the tasks"), take_words64(reader),
                     take_words64(reader)};
  });
}

std::optional<Words64> CountFolder::read_cliques() const {
  return read_file_in(kCliquesFile, kCliquesMagic, 0, take_words64);
}

void CountFolder::save_words(const char* name, std::string_view magic, const Words64& words) const {
  auto bytes = start_file(magic, 0);
  append_words64(bytes, words);
  seal(bytes);
  shards_.replace(name, bytes);
}

void CountFolder::save_answer(const Words64& answer) const {
  save_words(kAnswerFile, kAnswerMagic, answer);
  remove_progress();
}

void CountFolder::save_cliques(const Words64& progress) const {
  save_words(kCliquesFile, kCliquesMagic, progress);
}

void CountFolder::save_pass(std::size_t index, const SavedPass& pass) const {
  auto bytes = start_file(kPassMagic, index);
  append_field(bytes, pass.before), append_field(bytes, pass.after), append_field(bytes, pass.done);
  append_words64(bytes, pass.agreed), append_words64(bytes, pass.sums);
  seal(bytes);
  shards_.replace(pass_file(index), bytes);
}

void CountFolder::remove_passes_from(std::size_t index) const {
  for (std::error_code absent; fs::exists(folder_ / kShardFolder / pass_file(index), absent);)
    shards_.remove(pass_file(index++));
}

void CountFolder::remove_progress() const {
  shards_.remove(kCliquesFile);
  remove_passes_from(0);
}

void CountFolder::clear() const {
  shards_.remove(kAnswerFile);
  remove_progress();
}

}  // namespace camelot::detail
