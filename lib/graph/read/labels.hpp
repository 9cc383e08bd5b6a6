// From a file's vertex labels to vertex numbers and names.
//
// Labels are looked up on all threads, and one thread adds and checks each new one. The hash table
// is not a library's because it prefetches for a batch of rows. With tsl::robin_set, 6 million rows
// among a million names took 3.2 s, not 2.4 s, on one thread of an AMD EPYC.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graph/formats/formats.hpp"

namespace camelot::detail {

// Strings, end to end.
struct NameList {
  std::string bytes;
  std::vector<std::size_t> starts{0};

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::string_view operator[](std::size_t i) const {
    return {bytes.data() + starts[i], bytes.data() + starts[i + 1]};
  }
  void add(std::string_view name, ReadBudget& budget) {
    budget.make_room(bytes, name.size());
    budget.push(starts, bytes.append(name).size());
  }
};

[[nodiscard]] VertexNames to_names(NameList list);

// The places of labels in the order of their vertices: numerically if all are integers, else
// bytewise. Equal ones stay in their order.
[[nodiscard]] std::vector<Vertex> label_order(const NameList& labels, const Context& context);

// Gives each distinct label a code while the file is read, and each code a vertex afterwards.
class Labels {
 public:
  // A code is a small plain integer's value, or else kNamed plus a place in spelled().
  using Code = std::uint32_t;
  static constexpr Code kNamed = Code{1} << 31;

  // Memory stays proportional to the text, however large the labels' values are. In a stream, they
  // take at most a tenth of what is free.
  explicit Labels(const Source& source);

  Code add(std::string_view label) {
    const auto code = plain_code(label);
    return code ? add_plain(*code) : add_name(label);
  }
  // For an integer below plain_limit().
  Code add_plain(Code code) {
    if (code / kWordBits >= plain_seen_.size()) make_room_for(code);
    plain_seen_[code / kWordBits] |= std::uint64_t{1} << code % kWordBits;
    return code;
  }
  // The same for the first or the second ends of all the pairs, or for both. None is above `most`.
  void add_plain(const Pairs& pairs, Code most, bool firsts, bool seconds);
  [[nodiscard]] static std::size_t plain_limit(const Source& source);
  // Starts to load what find() will look at.
  void prefetch(std::string_view label) const;
  // Threads may call these two while nothing is added.
  [[nodiscard]] std::optional<Code> find(std::string_view label) const;
  [[nodiscard]] bool contains(std::string_view label) const { return find(label).has_value(); }
  [[nodiscard]] std::string label(Code code) const;
  // The labels that are not small plain integers, in order of appearance.
  [[nodiscard]] const NameList& spelled() const { return names_; }
  [[nodiscard]] std::size_t size() const;

  // The least label, if all are plain integers with no gap between them.
  [[nodiscard]] std::optional<Code> first_of_run() const;

  // Numbers the vertices by label_order(). Appends their names to `names`, and returns how many
  // there are. Only vertex() and label() may follow.
  std::size_t number(NameList& names);
  [[nodiscard]] Vertex vertex(Code code) const {
    return code < kNamed ? plain_vertices_[plain_place(code)] : named_vertices_[code - kNamed];
  }

 private:
  static constexpr unsigned kWordBits = 64;

  struct Slot {
    Code code = 0;  // 0 if the slot is free.
    std::uint32_t hash = 0;
    std::uint64_t start = 0;  // The first bytes, which are all of most labels.
  };

  [[nodiscard]] std::optional<Code> plain_code(std::string_view label) const {
    const auto value = to_natural(label);
    if (!value || *value >= plain_limit_ || (label.size() > 1 && label[0] == '0')) return {};
    return static_cast<Code>(*value);
  }
  [[nodiscard]] bool has_plain(Code code) const {
    return code / kWordBits < plain_seen_.size() &&
           (plain_seen_[code / kWordBits] >> code % kWordBits & 1) != 0;
  }
  [[nodiscard]] std::size_t plain_place(Code code) const {
    if (plain_before_.empty()) return code;
    const auto lesser = (std::uint64_t{1} << code % kWordBits) - 1;
    return plain_before_[code / kWordBits] + std::popcount(plain_seen_[code / kWordBits] & lesser);
  }
  template <class Visit>
  void each_plain(const Visit& visit) const;
  // One more than the greatest plain integer; 0 if there is none.
  [[nodiscard]] std::size_t plain_end() const;
  void make_room_for(Code code);
  [[nodiscard]] std::size_t slot_of(std::string_view label, std::uint32_t hash) const;
  Code add_name(std::string_view label);

  const Context& context_;
  ReadBudget& budget_;
  std::size_t plain_limit_;
  std::vector<std::uint64_t> plain_seen_;  // A bit for each.
  NameList names_;
  Bulk<Slot> slots_;  // Open addressing.
  std::vector<Vertex> plain_vertices_, named_vertices_;
  // If the plain integers lie far apart, how many come before each word of their bits.
  std::vector<Vertex> plain_before_;
};

// Names the vertices by `labels` if there is a distinct one for each, and keeps the ids beside.
bool rename_vertices(const Source& source, Parsed& parsed, const std::vector<std::string>& labels);

// Throws, listing the attributes that there are, if no vertex has the one that gives colours.
void require_colours(const Source& source, const Parsed& parsed);

}  // namespace camelot::detail
