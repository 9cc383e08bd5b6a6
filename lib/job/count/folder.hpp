// The folder of a count's job. docs/formats.md gives its layout.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "camelot/core/digest.hpp"
#include "camelot/field/natural.hpp"
#include "core/files.hpp"

namespace camelot::detail {

using Words64 = std::vector<std::uint64_t>;

// Each is saved as its length and its digits of 32 bits.
void append_naturals(Words64& words, std::span<const Natural> naturals);
// Adds each of those to its sum. False if the words are no such list.
[[nodiscard]] bool add_naturals(std::vector<Natural>& sums, std::span<const std::uint64_t> words);

// What the file `job` holds.
struct CountStatement {
  Digest graph, question;
};

// Empty if the folder holds no job, or one of another kind. Throws ParseError if it is damaged.
[[nodiscard]] std::optional<CountStatement> read_count_job(const std::filesystem::path& folder);

// What one shared pass has given so far, and what was agreed from its start to the next one's.
struct SavedPass {
  Digest before{}, after{};  // Of the count's calls until this pass, and until the next.
  std::uint64_t done = 0;    // Its first so many tasks.
  Words64 agreed{}, sums{};
};

class CountFolder {
 public:
  // Makes the job unless it is there, and locks it. Throws IoError if another is.
  CountFolder(std::filesystem::path folder, const CountStatement& statement);

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }

  // A file that is damaged, or of another job, is as none.
  [[nodiscard]] std::optional<Words64> read_answer() const;
  [[nodiscard]] std::optional<SavedPass> read_pass(std::size_t index) const;
  [[nodiscard]] std::optional<Words64> read_cliques() const;
  // The progress is then removed.
  void save_answer(const Words64& answer) const;
  void save_cliques(const Words64& progress) const;
  void save_pass(std::size_t index, const SavedPass& pass) const;
  void remove_passes_from(std::size_t index) const;
  void clear() const;

 private:
  [[nodiscard]] std::string start_file(std::string_view magic, std::size_t index) const;
  void save_words(const char* name, std::string_view magic, const Words64& words) const;
  void remove_progress() const;
  template <class Parse>
  auto read_file_in(const std::string& name, std::string_view magic, std::size_t index,
                    const Parse& parse) const;

  std::filesystem::path folder_;
  Digest digest_;
  Descriptor lock_;
  UntrustedFolder shards_;
};

// Whether the folder has an answer, which may yet prove damaged.
[[nodiscard]] bool has_count_answer(const std::filesystem::path& folder);

}  // namespace camelot::detail
